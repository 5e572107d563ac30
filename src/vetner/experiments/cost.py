"""Measuring memory, and the speed of an exported model. Like a user's program, this imports no PyTorch."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

import vetner

LEAST_SECONDS = 2.0


@contextmanager
def watching_memory() -> Iterator[list[float]]:
    """Yield a list whose one item is this process's peak of resident megabytes within the block."""
    process, done, peak = psutil.Process(), threading.Event(), [0.0]

    def watch() -> None:
        while True:
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)
            if done.wait(0.02):
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def extraction_cost(model: Path, texts: Sequence[str]) -> tuple[float, float]:
    """Characters a second on one core, and peak megabytes. A first pass, which warms up, is not timed."""
    with watching_memory() as peak:
        extractor = vetner.load(model, threads=1)
        list(extractor.pipe(texts))
        started, characters = time.perf_counter(), 0
        while (seconds := time.perf_counter() - started) < LEAST_SECONDS:
            characters += sum(len(document.text) for document in extractor.pipe(texts))
    return characters / seconds, peak[0]
