"""Extraction on all cores: the text goes in batches to worker processes, and the results come back in order.

Batches are cut the same way however many workers there are, so that not even the last digit of a score depends on it.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import vetner
from vetner.document import Document, Entity, Relation

if TYPE_CHECKING:
    from vetner.extraction import Extractor

type Batch = list[tuple[str, int]]  # pieces of text, each with its offset in its document
type Found = list[tuple[tuple[Entity, ...], tuple[Relation, ...]]]

_BATCH_CHARACTERS = 50_000
_BATCH_PIECES = 2_000
_BATCHES_A_WORKER = 3  # with fewer, starting it costs more than it saves


class _Piece(NamedTuple):
    document: Document
    start: int
    end: int


def extract_all(
    documents: Iterable[Document], options: Mapping[str, Any], threads: int | None, advance: Callable[[int], None]
) -> Generator[Document]:
    """What `vetner.load(**options).pipe(documents)` gives. `advance` is told of the characters as they are done."""
    return _extracted(documents, options, partial(_results, options=options, threads=threads), advance)


def extract_here(documents: Iterable[Document], options: Mapping[str, Any], extractor: Extractor) -> Iterator[Document]:
    """As `extract_all`, with the extractor that `options` gave."""
    return _extracted(documents, options, lambda batches: (_find(extractor, b) for b in batches), lambda _: None)


def in_groups(documents: Iterable[Document], options: Mapping[str, Any], batches: int) -> Iterator[list[Document]]:
    """Groups of about this many batches. They end where a batch does, so that each gives the same results alone."""
    group: list[Document] = []
    count = 0
    for pieces in _batched(documents, options):
        group += [document for document, start, _ in pieces if not start]
        count += 1
        if count >= batches and pieces[-1].end == len(pieces[-1].document.text):
            yield group
            group, count = [], 0
    if group:
        yield group


def _extracted(
    documents: Iterable[Document],
    options: Mapping[str, Any],
    find: Callable[[Iterator[Batch]], Generator[Found]],
    advance: Callable[[int], None],
) -> Generator[Document]:
    waiting: deque[list[_Piece]] = deque()

    def batches() -> Iterator[Batch]:
        for pieces in _batched(documents, options):
            waiting.append(pieces)
            yield [(document.text[start:end], start) for document, start, end in pieces]

    entities: list[Entity] = []
    with closing(find(batches())) as results:
        for found in results:
            advance(sum(end - start for _, start, end in waiting[0]))
            for (d, _, end), (more, relations) in zip(waiting.popleft(), found, strict=True):
                entities += more
                if end == len(d.text):
                    yield Document(d.text, tuple(entities), relations, d.id, d.extra, d.origin, d.source)
                    entities = []


def _loaded(options: Mapping[str, Any], threads: int | None = 1) -> Callable[[Batch], Found]:
    return partial(_find, vetner.load(**options, threads=threads))


def _find(extractor: Extractor, batch: Batch) -> Found:
    documents = extractor.pipe([text for text, _ in batch])
    return [
        (_shifted(document.entities, offset) if offset else document.entities, document.relations)
        for document, (_, offset) in zip(documents, batch, strict=True)
    ]


def _shifted(entities: tuple[Entity, ...], by: int) -> tuple[Entity, ...]:
    return tuple(
        [
            Entity(e.start + by, e.end + by, e.label, e.text, e.score, e.concept, e.negated, e.hypothetical)
            for e in entities
        ]
    )


def _results(batches: Iterator[Batch], options: Mapping[str, Any], threads: int | None) -> Generator[Found]:
    available = os.process_cpu_count() or 1
    cores = min(threads or available, available)
    ahead = list(islice(batches, cores * _BATCHES_A_WORKER))
    workers = len(ahead) // _BATCHES_A_WORKER
    if workers < 2:
        yield from map(_loaded(options, threads), chain(ahead, batches))
    else:
        from vetner.cli.pool import in_processes

        yield from in_processes(partial(_loaded, options), chain(ahead, batches), Found, workers)


def _batched(documents: Iterable[Document], options: Mapping[str, Any]) -> Iterator[list[_Piece]]:
    """A long document is cut at line breaks, across which nothing is read but relations."""
    split = not options.get("relations")
    batch: list[_Piece] = []
    size = 0
    for document in documents:
        start, length = 0, len(document.text)
        while True:
            end = (split and document.text.find("\n", start + _BATCH_CHARACTERS) + 1) or length
            batch.append(_Piece(document, start, end))
            size += end - start
            if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_PIECES:
                yield batch
                batch, size = [], 0
            if (start := end) == length:
                break
    if batch:
        yield batch
