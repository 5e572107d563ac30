"""Running a program on given cores, for its time and memory; and, as such a program, timing one recogniser."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

import psutil
from peers import OUTER, PEERS, as_documents

import vetner
from vetner.evaluation import score
from vetner.formats import read_labelled

_LEAST_SECONDS = 2.5


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak, over the process and its children
    output: str


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def python(*arguments: object, cores: int = 1) -> Run:
    this, peak = psutil.Process(), 0
    every = this.cpu_affinity()
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1") if cores == 1 else {}
    this.cpu_affinity(every[:cores])
    started = time.perf_counter()
    child = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, env=os.environ | threads)
    this.cpu_affinity(every)
    while True:
        try:
            output = child.communicate(timeout=0.5)[0]
            break
        except subprocess.TimeoutExpired:
            with suppress(psutil.Error):
                peak = max(peak, sum(part.memory_info().rss for part in (child, *child.children(recursive=True))))
    if child.returncode:
        sys.exit(f"{arguments} failed.")
    return Run(time.perf_counter() - started, peak / 1e6, output.decode("utf-8"))


def news(data: Path) -> list[str]:
    return [document.text for document in read_labelled(data / "livestock-news" / "train.jsonl")]


def shuffled(texts: Sequence[str]) -> Iterator[str]:
    """Endless distinct documents, made of the clauses of `texts` in random order."""
    clauses, rng = re.findall("[^，。]+[，。]", "".join(texts)), random.Random(0)
    while True:
        yield "".join(rng.choices(clauses, k=40))


def main(name: str, folder: str, data: str, task: str) -> None:
    read: Callable[[Sequence[str]], object]
    if name in PEERS:
        read = partial(as_documents, PEERS[name].load(Path(folder)))
    else:
        read = vetner.load(folder, threads=1).pipe
    articles = news(Path(data))
    if task == "score":
        gold = read_labelled(Path(data, "livestock-prose", "dev.jsonl"))
        found = list(read([document.text for document in gold]))
        figures = {"f1": score(gold, found).overall.f1, "outer": score(gold, found, OUTER).overall.f1}
    else:
        texts, count, spent = shuffled(articles), 1, 0.0
        while spent < _LEAST_SECONDS:  # the shorter tries warm it up
            timed = list(islice(texts, count))
            spent = seconds(lambda part: sum(1 for _ in read(part)), timed)
            count = ceil(count * min(8, 1.3 * _LEAST_SECONDS / spent))
        sentences = [text[20:60] for text in articles if len(text) >= 60][: max(25, len(timed))]
        latency = statistics.median(seconds(lambda text: list(read([text])), text) for text in sentences)
        figures = {"speed": sum(map(len, timed)) / spent, "latency": latency}
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
