"""Reading a file that was sent. Its name only labels the results and tells the format: it is never a path."""

import logging
from contextvars import ContextVar
from pathlib import PureWindowsPath
from typing import BinaryIO

from vetner.document import Document
from vetner.formats import ReadOptions, read_stream
from vetner.server.limits import Limits

_LONGEST_NAME = 255
_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class _Notes(logging.Handler):
    """What readers log about an upload quotes it, and so goes to its sender in place of the log."""

    def emit(self, record: logging.LogRecord) -> None:
        if (notes := _notes.get()) is not None:
            notes.append(record.getMessage())
        elif (parent := logging.getLogger("vetner")).isEnabledFor(record.levelno):
            parent.handle(record)


_HANDLER = _Notes()


def read_upload(stream: BinaryIO, name: str, options: ReadOptions, limits: Limits) -> tuple[list[Document], list[str]]:
    """The documents, and notes on what was read and what was not."""
    readers = logging.getLogger("vetner.formats")
    readers.addHandler(_HANDLER)
    readers.setLevel(logging.INFO)
    readers.propagate = False
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name))[-_LONGEST_NAME:] or "upload"
    documents: list[Document] = []
    notes: list[str] = []
    characters = 0
    with _notes.set(notes):
        for document in read_stream(stream, name, options._replace(unpacked_bytes=limits.held_bytes)):
            documents.append(document)
            characters += len(document.text)
            limits.check(len(documents), characters)
    return documents, notes
