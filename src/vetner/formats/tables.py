"""Rows of any kind of table, made into documents: one for each row, with each text cell on a line of its own."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from vetner.document import Document, Source
from vetner.errors import VetnerError
from vetner.formats.headings import Cells, filled, find_headings, is_text_heading, key, text_columns

log = logging.getLogger(__name__)

type Rows = Iterable[tuple[int, Cells]]  # each with its number; an empty cell is ""

_SAMPLE_ROWS = 1000
_NOTES_SHEET = re.compile("说明|目录|封面|统计|汇总|字典|readme|notes")


class Table:
    """A sheet or a CSV file, whose first rows have been read to find its headings and its text."""

    def __init__(self, rows: Rows, file: str, sheet: str | None, wanted: Sequence[str]) -> None:
        self.place = Source(file, sheet)
        rest = (row for row in rows if any(str(cell).strip() for cell in row[1]))
        sample = list(islice(rest, _SAMPLE_ROWS))
        self.is_empty = not sample
        skipped, headings = find_headings([cells for _, cells in sample], wanted) if sample else (0, [])
        self._heading_row, self._heading_cells = sample[skipped - 1] if skipped else (0, ())
        self._rows = chain(sample[skipped:], rest)
        self._sample = [cells for _, cells in sample[skipped:]]
        self._headings = headings
        width = max(map(len, [headings, *self._sample]))
        self.names = _unique(headings + [""] * (width - len(headings)))
        if wanted:
            keys = set(map(key, wanted))
            self.text = [i for i, name in enumerate(self.names) if key(name) in keys or self._heading(i) in keys]
            self.is_clear = True
        else:
            self.text, self.is_clear = text_columns(self.names, self._sample)

    def _heading(self, index: int) -> str:
        return key("".join(self._headings[index : index + 1]))

    def listing(self) -> str:
        """The columns, each with the start of its first value."""
        firsts = (filled([cells[i] for cells in self._sample if i < len(cells)])[:1] for i in range(len(self.names)))
        return ", ".join(
            name + "".join(f" ({' '.join(value.split())[:12]})" for value in first)
            for index, (name, first) in enumerate(zip(self.names, firsts, strict=True))
            if first or self._heading(index)
        )

    def documents(self) -> Iterator[Document]:
        file, sheet, names = self.place.file, self.place.sheet, self.names
        chosen = ", ".join(names[index] for index in self.text)
        log.info("%s: reading %s%s.", self.place, chosen, f" below row {self._heading_row}" * bool(self._heading_row))
        names = [_unreserved(name, self.text == [index]) for index, name in enumerate(names)]
        columns = [names[index] for index in self.text]
        unnamed = [name for index, name in enumerate(names) if not self._heading(index) and name not in columns]
        # In a CSV file, a cell past the last heading means that a separator has cut a text in two.
        width = len(self._heading_cells) if sheet is None and self._heading_row else len(names)
        for number, cells in self._rows:
            if cells == self._heading_cells:  # repeated for printing, or where two files were joined
                continue
            if len(cells) > width and filled(cells[width:]):
                raise VetnerError(
                    f"{file}:{number}: this row has {len(cells)} cells, and the table has {width} columns. "
                    "Put quotation marks around a cell that holds the separator."
                )
            record = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            for name in unnamed:
                if record[name] == "":
                    del record[name]
            yield _document(record, columns, file, sheet, number)


def read_tables(tables: Sequence[Table], wanted: Sequence[str]) -> Iterator[Document]:
    """Read the sheets of one file, once it is clear for all of them where the text is."""
    if tables and all(table.is_empty for table in tables):
        log.warning("%s: it has no rows.", tables[0].place.file)
    tables = [table for table in tables if not table.is_empty]
    readable = [table for table in tables if table.text and (wanted or not _is_notes(table))]
    readable = readable or [table for table in tables if table.text]
    found = {key(name) for table in tables for name in table.names}
    if tables and (missing := [name for name in wanted if key(name) not in found]):
        columns = "; ".join(f"{table.place.sheet}: " * (len(tables) > 1) + table.listing() for table in tables)
        raise VetnerError(f"{tables[0].place.file}: it has no column {missing[0]}. Its columns are {columns}.")
    for table in readable or tables:
        if not table.is_clear:
            example = " ".join(f"--column {_quoted(table.names[index])}" for index in table.text) or "--column"
            raise VetnerError(
                f"{table.place}: it is not clear which columns hold the text. "
                f"They are {table.listing()}. Choose with {example}{', or with --sheet' * (len(tables) > 1)}."
            )
    for table in tables:
        if table in readable:
            yield from table.documents()
        else:
            log.warning("%s: not read, as it has no column of text. Choose it with --sheet and --column.", table.place)


def read_objects(records: Iterable[tuple[int, dict[str, Any]]], file: str, wanted: Sequence[str]) -> Iterator[Document]:
    """Read JSON objects whose text is in the fields `wanted`. Some may lack a field, but not all."""
    unseen = list(wanted)
    for number, record in records:
        columns = [name for name in dict.fromkeys(wanted) if name in record]
        if not columns or any(isinstance(record[name], dict | list) for name in columns):
            raise VetnerError(
                f"{file}:{number}: this record has no text in {' or '.join(wanted)}. "
                f"Its fields are {', '.join(record)}. Choose among them with --column."
            )
        unseen = [name for name in unseen if name not in record]
        names = {name: _unreserved(name, columns == [name]) for name in record}
        fields = {names[name]: value for name, value in record.items() if name not in ("entities", "relations")}
        yield _document(fields, [names[name] for name in columns], file, None, number)
    if unseen:
        raise VetnerError(f"{file}: no record has the field {unseen[0]}. Check its spelling in --column.")


def _document(record: Mapping[str, Any], columns: list[str], file: str, sheet: str | None, row: int) -> Document:
    pieces, spans, start = [], {}, 0
    for name in columns:
        if (cell := record.get(name)) is not None and (text := str(cell)):
            pieces.append(text)
            spans[name] = (start, start + len(text))
            start += len(text) + 1
    source = Source(file, sheet, row, None, spans)
    origin = str(source)
    return Document("\n".join(pieces), (), (), record.get("id", origin), record, origin, source)


def _is_notes(table: Table) -> bool:
    return bool(_NOTES_SHEET.search(key(table.place.sheet or ""))) and not any(map(is_text_heading, table.names))


def _unreserved(name: str, is_whole_text: bool) -> str:
    """Keep a column from taking the place of a result's own field."""
    return f"{name}_column" if name in ("entities", "relations") or (name == "text" and not is_whole_text) else name


def _unique(headings: list[str]) -> list[str]:
    """A column with no heading is named by its letter, and a second 症状 becomes 症状2."""
    names: dict[str, None] = {}
    for index, heading in enumerate(headings):
        name = stem = heading or column_letters(index)
        copy = 1
        while name in names:
            name = f"{stem}{(copy := copy + 1)}"
        names[name] = None
    return list(names)


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _quoted(name: str) -> str:
    return name if name.isalnum() else f'"{name}"'
