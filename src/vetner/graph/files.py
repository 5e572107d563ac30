"""Adding files as sources: all go through the model in one stream, and finished ones are committed now and then."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats import ReadOptions, read_texts
from vetner.formats.sources import list_files
from vetner.graph import database, storing
from vetner.graph.records import Source

_COMMIT_SECONDS = 2


class _UnreadableError(Exception):
    """A file's own fault, which spares the other files."""


class _End(dict[str, None]):
    """The extra fields of the empty document that follows each file through the model."""

    error: str | None = None


def source_name(file: Path) -> str:
    """The same from any working folder, so that adding a file again replaces it."""
    return str(file.resolve())


def add_files(
    graph: Path, paths: Iterable[Path], options: ReadOptions, pipe: Callable[[Iterable[Document]], Iterator[Document]]
) -> list[Source]:
    files = {source_name(file): file for path in paths for file in list_files(path)}
    for own in database.files_of(graph):
        files.pop(str(own), None)
    if not files:
        raise VetnerError(f"There is nothing to read but the graph {graph} itself. Give files to add to it.")
    documents = pipe(document for file in files.values() for document in _read(file, options))
    sources, errors = [], []
    with database.writing(graph, create=True) as connection:
        waiting = deque(files)
        while waiting:
            with storing.batch(connection) as batch:
                due = time.monotonic() + _COMMIT_SECONDS
                while waiting and time.monotonic() < due:
                    try:
                        sources.append(batch.add(waiting.popleft(), _one_file(documents)))
                    except _UnreadableError as error:
                        errors.append(str(error))
    if errors and len(files) > 1:
        errors.append(f"{len(errors)} of {len(files)} files could not be read. The others are in the graph.")
    if errors:
        raise VetnerError("\n".join(errors))
    return sources


def _read(file: Path, options: ReadOptions) -> Iterator[Document]:
    end = _End()
    try:
        yield from read_texts(file, options)
    except VetnerError as error:
        end.error = str(error)
    yield Document("", extra=end)


def _one_file(documents: Iterator[Document]) -> Iterator[Document]:
    while not isinstance((document := next(documents)).extra, _End):
        yield document
    if document.extra.error:
        raise _UnreadableError(document.extra.error)
