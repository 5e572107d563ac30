"""`vetner serve` under load, on loopback: errors, memory, speed against `pipe`, and waits beside a huge request.

    python benchmarks/server.py TEXTS [--seconds 60] [--clients 32] [--batch 32]

TEXTS is any file or folder that `vetner extract` reads; its sentences are sent. The server and `pipe` have one thread.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import batched, cycle, islice

import psutil

import vetner
from vetner.formats import read_texts


def body(texts: object) -> bytes:
    return json.dumps({"texts": texts}, ensure_ascii=False).encode()


def ask(connection: HTTPConnection, content: bytes | None) -> tuple[int, float]:
    """The status, which is 0 for a broken connection, and the seconds taken. With no content, a health check."""
    started = time.perf_counter()
    try:
        connection.request(*(("POST", "/v1/extract", content) if content else ("GET", "/health")))
        with connection.getresponse() as response:
            response.read()
    except OSError, HTTPException:
        connection.close()
        return 0, time.perf_counter() - started
    return response.status, time.perf_counter() - started


def pipe_speed(sentences: list[str]) -> tuple[float, float]:
    """Characters for each second of wall time, and of CPU time."""
    extractor = vetner.load(threads=1)
    list(extractor.pipe(sentences))  # to fill its caches
    wall, cpu = time.perf_counter(), time.process_time()
    characters = sum(len(document.text) for document in extractor.pipe(sentences))
    return characters / (time.perf_counter() - wall), characters / (time.process_time() - cpu)


def load(server: psutil.Process, port: int, sentences: list[str], options: argparse.Namespace) -> None:
    requests = [(body(batch), sum(map(len, batch))) for batch in batched(sentences, options.batch, strict=False)]

    def client(number: int) -> list[tuple[int, float, int]]:
        answers, turns = [], islice(cycle(requests), number * len(requests) // options.clients, None)
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            while time.perf_counter() < started + options.seconds:
                content, characters = next(turns)
                answers.append((*ask(connection, content), characters))
        return answers

    wall_speed, cpu_speed = pipe_speed(sentences)
    started, used, memory = time.perf_counter(), sum(server.cpu_times()[:2]), []
    with ThreadPoolExecutor(options.clients) as pool:
        clients = pool.map(client, range(options.clients))
        for _ in range(6):
            time.sleep(options.seconds / 6)
            memory.append(f"{server.memory_info().rss / 1e6:.0f}")
        answers = [answer for answers in clients for answer in answers]
    characters = sum(characters for status, _, characters in answers if status == 200)
    wall, cpu = characters / (time.perf_counter() - started), characters / (sum(server.cpu_times()[:2]) - used)
    print(f"{options.clients} clients, {options.batch} sentences a request, {options.seconds} s")
    print(f"  {summary([answer[:2] for answer in answers])}")
    print(f"  {wall:,.0f} characters/s: {wall / wall_speed:.0%} of pipe's, and {cpu / cpu_speed:.0%} by CPU time")
    print(f"  MB after each sixth: {', '.join(memory)}")


def beside_huge(port: int, sentences: list[str], characters: int) -> None:
    text = "".join(sentences)
    huge, small = body([(text * (characters // len(text) + 1))[:characters]]), cycle(sentences)
    connection, health, extractions = HTTPConnection("127.0.0.1", port), [], []
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, HTTPConnection("127.0.0.1", port), huge)
        while not answer.done():
            health.append(ask(connection, None))
            extractions.append(ask(connection, body([next(small)])))
            time.sleep(0.02)
    print(f"One text of {characters:,} characters: status {answer.result()[0]} in {answer.result()[1]:.1f} s")
    print(f"  health checks beside it: {summary(health)}\n  sentences beside it: {summary(extractions)}")


def summary(answers: list[tuple[int, float]]) -> str:
    statuses, seconds = zip(*answers, strict=True)
    waits = f"median {statistics.median(seconds) * 1000:.0f} ms, longest {max(seconds) * 1000:.0f} ms"
    return f"statuses {dict(Counter(statuses))}, {waits}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--batch", type=int, default=32, help="sentences in a request")
    parser.add_argument("--huge", type=int, default=2_000_000, help="characters in the huge request")
    options = parser.parse_args()
    sentences = [part for document in read_texts(options.texts) for part in re.findall("[^。\n]+。?", document.text)]

    command = [sys.executable, "-m", "vetner", "serve", "--port", "0", "--threads", "1"]
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            if not (address := re.search(r":(\d+)/", line := server.stderr.readline())):
                sys.exit(line)
            load(server, int(address[1]), sentences, options)
            beside_huge(int(address[1]), sentences, options.huge)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
