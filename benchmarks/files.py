"""The speed of `vetner extract` on a large workbook, as a share of `pipe`'s on the same text. Both get one core."""

import argparse
import os
import random
import re
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

import vetner
from vetner.formats import read_labelled, read_texts

CORPUS = Path(__file__).parent.parent / "corpus" / "train"


def write_workbook(path: Path, rows: int) -> None:
    """Seven columns, three of them text: clauses of the corpus in random order, so that no two rows are alike."""
    clauses = [clause for document in read_labelled(CORPUS) for clause in re.findall(r"\w{2,}", document.text)]
    chance = random.Random(0)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("病历")
        tag, day = book.add_format({"num_format": "000000"}), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_row(0, 0, ["耳号", "日期", "栋舍", "体温", "症状", "诊断", "用药"])
        for row in range(1, rows + 1):
            sheet.write(row, 0, row, tag)
            sheet.write(row, 1, date(2026, 1, 1) + timedelta(row % 365), day)
            texts = ["，".join(chance.sample(clauses, count)) for count in (3, 1, 1)]
            sheet.write_row(row, 2, [f"{row % 20}号舍", chance.randint(380, 415) / 10, *texts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with TemporaryDirectory() as folder:
        write_workbook(book := Path(folder, "records.xlsx"), rows)
        texts = [document.text for document in read_texts(book)]
        extractor = vetner.load(threads=1)
        extractor(texts[0])
        started, cpu = time.perf_counter(), time.process_time()
        for _ in extractor.pipe(texts):
            pass
        pipe, pipe_cpu = time.perf_counter() - started, time.process_time() - cpu
        print(f"{rows:,} rows, {sum(map(len, texts)):,} characters; pipe takes {pipe:.1f} s\n")
        print("| Output | Seconds | Share of pipe's speed | By CPU time |\n| --- | --- | --- | --- |")
        for form in ("jsonl", "csv", "xlsx", "html"):
            options = ["--threads", "1", "--output", Path(folder, f"out.{form}")]
            started, cpu = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run([sys.executable, "-m", "vetner", "extract", book, *options], check=True, capture_output=True)
            seconds, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - cpu
            # Windows does not report the CPU time of a child.
            print(f"| {form} | {seconds:.1f} | {pipe / seconds:.0%} | {pipe_cpu / (cpu or seconds):.0%} |", flush=True)


if __name__ == "__main__":
    main()
