import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import openpyxl
import pytest
from samples import ROOT

from vetner import Document, VetnerError
from vetner.cli import workers

ARTICLE = (ROOT / "examples" / "swine-erysipelas.txt").read_text("utf-8")
DOCUMENTS = [
    Document(""),
    Document(ARTICLE * 9, id="long"),
    *map(Document, ARTICLE.split("，")),
    Document("猪\ud83d瘟"),
]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_CHARACTERS", 100)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)


def extract_all(documents, threads, **options):
    return workers.extract_all(documents, options, threads, lambda characters: None)


def test_workers_give_what_the_library_gives(small_batches, extractor):
    one = list(extract_all(DOCUMENTS, 1))
    running = extract_all(DOCUMENTS, None)
    two = [next(running)]
    assert len(multiprocessing.active_children()) == 2
    two += running
    assert one == two == list(extractor.pipe(DOCUMENTS))
    assert [e.score for d in one for e in d.entities] == [e.score for d in two for e in d.entities]
    assert not multiprocessing.active_children()


def test_one_text_gives_the_same_with_and_without_other_options(cli):
    assert cli("extract", "--text", "病猪腹泻") == cli("extract", "--text", "病猪腹泻", "--format", "JSONL") != ""


def test_small_input_starts_no_worker():
    running = extract_all(DOCUMENTS, None)
    assert next(running) == DOCUMENTS[0] and not multiprocessing.active_children()


def test_a_killed_worker_or_one_that_cannot_load_ends_in_a_message(small_batches):
    running = extract_all(DOCUMENTS * 20, 2)
    next(running)
    multiprocessing.active_children()[0].kill()
    with pytest.raises(VetnerError, match="worker process was stopped"):
        list(running)
    with pytest.raises(VetnerError, match="no such model folder"):
        list(extract_all(DOCUMENTS, 2, model="absent"))
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_no_traceback_and_no_file(tmp_path):
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": ARTICLE}) + "\n") * 20_000, "utf-8")
    command = [sys.executable, "-m", "vetner", "extract", tmp_path / "a.jsonl", "--output", tmp_path / "out.jsonl"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and not any(file.stat().st_size for file in tmp_path.glob(".out*")):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [tmp_path / "a.jsonl"])


def test_one_corrupt_file_is_named_and_the_rest_are_read(cli, tmp_path, capsys):
    (folder := tmp_path / "in").mkdir()
    for name in ("a.txt", "b.xlsx", "c.md"):
        (folder / name).write_text("病猪腹泻", "utf-8")
    with pytest.raises(SystemExit, match="1 of 3 files"):
        cli("extract", folder, "--output", tmp_path / "out.jsonl")
    assert "b.xlsx: this is not a workbook" in capsys.readouterr().err
    before = (tmp_path / "out.jsonl").read_text("utf-8")
    assert [json.loads(line)["source"]["file"][-4:] for line in before.splitlines()] == [".txt", "c.md"]
    with pytest.raises(SystemExit, match="2 of 2 files"):
        cli("extract", folder / "b.xlsx", folder / "b.xlsx", "--output", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text("utf-8") == before


def test_the_chinese_guide_goes_from_a_sheet_to_its_counts(cli, tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "excel.zh-CN.md").read_text("utf-8")
    records, counts = (
        [[cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines() if "---" not in line]
        for block in guide.split("\n\n")
        if block.startswith(("| 耳号", "| 类型"))
    )
    book = openpyxl.Workbook()
    book.active.title = "一月"
    for row in records:
        book.active.append(row)
    monkeypatch.chdir(tmp_path)
    book.save("病历.xlsx")
    for line in reversed(guide.splitlines()):
        if line.startswith("vetner extract"):
            cli(*line.split()[1:])
    written = [list(map(str, row[:5])) for row in openpyxl.load_workbook("结果.xlsx")["统计"].values]
    assert len(counts) > 3 and all(row in written for row in counts)
