"""The documents that a command line names. A file that cannot be read is reported, and does not stop the others."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from vetner.cli.progress import Progress
from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats import ReadOptions, read_stream, read_texts
from vetner.formats.sources import list_files

STDIN = Path("-")


@dataclass
class Inputs:
    texts: list[str]
    files: list[Path]
    options: ReadOptions
    progress: Progress
    count: int = 0
    failed: int = 0

    def __iter__(self) -> Iterator[Document]:
        self.count = len(self.texts)
        yield from map(Document, self.texts)
        for number, file in enumerate(self.files, 1):
            before = self.count
            try:
                for document in self._read(file):
                    self.count += 1
                    self.progress.reading(number, document)
                    yield document
            except VetnerError as error:
                if len(self.files) == 1:
                    raise
                self.failed += 1
                kept = f" Only its first {self.count - before:,} records are in the results." * (self.count > before)
                print(f"Error: {error}{kept}", file=sys.stderr, flush=True)
        if not self.count:
            self.check()  # before an empty result takes the place of an earlier one

    def _read(self, file: Path) -> Iterator[Document]:
        return read_stream(sys.stdin.buffer, "stdin", self.options) if file == STDIN else read_texts(file, self.options)

    def check(self) -> None:
        if self.failed:
            raise VetnerError(f"{self.failed} of {len(self.files)} files could not be read, for the reasons above.")


def expanded(path: Path) -> list[Path]:
    return [path] if path == STDIN else list_files(path)
