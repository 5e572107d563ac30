"""Sharing the model among requests. Each size of request has a thread, so that a large one holds up no small one."""

import asyncio
from bisect import bisect
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

from vetner.document import Document
from vetner.extraction import Extractor

type Render = Callable[[list[Document]], bytes]

_LANE_SIZES = (5_000, 100_000)  # in characters: where the second and third lanes begin
_BATCH = 30_000  # requests that are waiting are read together up to this size, which is faster than one by one
_A_TEXT = 10  # what each text costs beside its characters


class _Job(NamedTuple):
    documents: list[Document]
    size: int
    render: Render
    result: Future[bytes]


class Lanes:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor
        self._lanes = [(deque[_Job](), ThreadPoolExecutor(1, "vetner")) for _ in range(len(_LANE_SIZES) + 1)]

    async def extract(self, documents: list[Document], render: Render) -> bytes:
        """What `render` makes of the documents, once they have their entities."""
        job = _Job(documents, sum(len(document.text) + _A_TEXT for document in documents), render, Future())
        waiting, thread = self._lanes[bisect(_LANE_SIZES, job.size)]
        job.result.set_running_or_notify_cancel()
        waiting.append(job)
        thread.submit(self._take, waiting)
        return await asyncio.wrap_future(job.result)

    def _take(self, waiting: deque[_Job]) -> None:
        jobs, size = [], 0
        while waiting and size < _BATCH:
            jobs.append(waiting.popleft())
            size += jobs[-1].size
        try:
            found = iter(list(self._extractor.pipe([document for job in jobs for document in job.documents])))
        except Exception as error:
            for job in jobs:
                job.result.set_exception(error)
            return
        for job in jobs:
            try:
                job.result.set_result(job.render(list(islice(found, len(job.documents)))))
            except Exception as error:
                job.result.set_exception(error)
