"""Worker processes, each on a pipe of its own, so that the death of either end shows at once at the other.

`ProcessPoolExecutor` shares one pipe, and waits for ever on a worker that is killed halfway through a reply.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

import msgspec

from vetner.errors import VetnerError


def in_processes[T, R](
    start: Callable[[], Callable[[T], R]], items: Iterable[T], shape: Any, count: int
) -> Generator[R]:
    """Map, in order, the function that `start` returns in each process. `shape` is the type of its results."""
    context = multiprocessing.get_context("spawn")
    decoder = msgspec.msgpack.Decoder(shape)  # several times as fast as pickle, for dataclasses
    idle: SimpleQueue[Any] = SimpleQueue()

    def ask(item: T) -> Any:
        pipe = idle.get()
        try:
            pipe.send(item)
            return pipe.recv()
        except EOFError, OSError:
            return VetnerError(
                "A worker process was stopped, perhaps for lack of memory. Run again with a lower --threads."
            )
        finally:
            idle.put(pipe)

    def answer(future: Future[Any]) -> R:
        # In steps, since Windows lets no Ctrl-C through an endless wait.
        while not wait([future], 0.2).done:
            pass
        if isinstance(reply := future.result(), Exception):
            raise reply
        return decoder.decode(reply) if isinstance(reply, bytes) else reply

    processes = []
    threads = ThreadPoolExecutor(count)
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(start, theirs), daemon=True)
            with _deaf_children(), theirs:
                process.start()
            processes.append(process)
            idle.put(ours)
        pending: deque[Future[Any]] = deque()
        for item in items:
            pending.append(threads.submit(ask, item))
            if len(pending) > 4 * count:
                yield answer(pending.popleft())
        while pending:
            yield answer(pending.popleft())
    finally:
        for process in processes:
            process.kill()
            process.join()
        threads.shutdown(cancel_futures=True)


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Ctrl-C reaches every process. Children inherit this, and so print no traceback while they are starting."""
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _serve(start: Callable[[], Callable[[Any], Any]], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    work = cache(start)
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            item = pipe.recv()
            try:
                reply = work()(item)
                with suppress(UnicodeEncodeError):  # half of a surrogate pair, which pickle can carry
                    reply = msgspec.msgpack.encode(reply)
            except (VetnerError, OSError) as error:
                reply = error
            pipe.send(reply)
