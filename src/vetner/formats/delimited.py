"""CSV and TSV, with any of the separators that spreadsheets and people use."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from statistics import median_high
from typing import BinaryIO

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.files import as_text
from vetner.formats.headings import filled, recognised
from vetner.formats.options import ReadOptions
from vetner.formats.tables import Rows, Table, read_tables

_SEPARATORS = "\t,;|"
# Ordinary punctuation too, so they separate only where the headings show it.
_CHINESE_SEPARATORS = "，；"
_ONE_COLUMN = "\x1f"


def read(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document]:
    with as_text(stream, name) as text:
        yield from read_lines(text, name, options)


def read_lines(lines: Iterable[str], name: str, options: ReadOptions) -> Iterator[Document]:
    csv.field_size_limit(2**31 - 1)
    lines = iter(lines)
    head = list(islice(lines, 100))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.IGNORECASE)):
        separator, head[0] = declared[1], "\n"
    else:
        separator = _separator(head, options.columns)
    table = Table(_rows(chain(head, lines), separator, name), name, None, options.columns)
    return read_tables([table], options.columns)


def _separator(head: list[str], wanted: Sequence[str]) -> str:
    """The one that sets most headings apart or, failing that, divides most rows."""

    def merit(separator: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += (row for row in csv.reader(head, delimiter=separator) if filled(row))
        headings = max((recognised(row, wanted) for row in rows[:30] if len(row) > 1), default=0)
        if headings or (rows and separator in _SEPARATORS and median_high(map(len, rows)) > 1):
            return headings, median_high(map(len, rows)) * (separator in _SEPARATORS)
        return 0, 0

    best = max(_ONE_COLUMN + _SEPARATORS + _CHINESE_SEPARATORS, key=merit)
    # Under a single heading, a comma is part of the text.
    lone = not merit(best)[0] and best not in "".join(head[:1]) and recognised(head[:1], wanted)
    return _ONE_COLUMN if lone and not any(recognised(line.split(best)[:1], wanted) for line in head[1:3]) else best


def _rows(lines: Iterable[str], separator: str, name: str) -> Rows:
    """Rows as a spreadsheet numbers them, where a cell with line breaks is still in one row."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    for number, cells in enumerate(reader, 1):
        # A quotation mark that is never closed swallows the rows after it. Within one line, it does no harm.
        if len(taken) > 1:
            try:
                list(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                raise VetnerError(
                    f"{name}:{reader.line_num - len(taken) + 1}: a quotation mark here is not closed. "
                    'Close it, or write the cell as "the ""quoted"" text".'
                ) from None
        taken.clear()
        yield number, cells
