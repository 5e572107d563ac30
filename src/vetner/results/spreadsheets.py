"""Grids as CSV and xlsx, in which a user's text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, islice
from typing import Any, BinaryIO

from vetner.errors import VetnerError
from vetner.results.grids import SHARE, Grid

_FORMULA = re.compile(r"\s*(?![-+]?[\d.]*%?$)[=+\-@＝＋－＠]")
_DATE = re.compile(r"(19[1-9]|2[0-9][0-9])[0-9]-[0-9][0-9]-[0-9][0-9]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384


def write_csv(grid: Grid, stream: BinaryIO, separator: str) -> None:
    # Without the BOM, Chinese Excel reads it as GBK.
    stream.write("\ufeff".encode())
    text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
    try:
        csv.writer(text, delimiter=separator).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in chain([grid.headings], grid.rows)
        )
    finally:
        text.detach()


def write_xlsx(grids: Sequence[Grid], stream: BinaryIO) -> None:
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        for grid in grids:
            if len(grid.headings) > _MOST_COLUMNS:
                raise VetnerError(f"The result has more than Excel's {_MOST_COLUMNS:,} columns. Write JSON Lines.")
            rows = iter(grid.rows)
            sample, name, part = list(islice(rows, 200)), grid.name, 1
            while sample or part == 1:
                _sheet(book, name, grid.headings, sample, islice(rows, _MOST_ROWS - 1 - len(sample)))
                sample, name = list(islice(rows, 200)), f"{grid.name}{(part := part + 1)}"
        book.close()


def _sheet(book: Any, name: str, headings: list[str], sample: list[list[Any]], rest: Iterable[list[Any]]) -> None:
    sheet = book.add_worksheet(name)
    bold = book.add_format({"bold": True, "bg_color": "#E8EEF4"})
    day, share = book.add_format({"num_format": "yyyy-mm-dd"}), book.add_format({"num_format": "0.0%"})
    for column, heading in enumerate(headings):
        widest = max(len(str(row[column] or "").encode("gb18030", "replace")) for row in [headings, *sample])
        sheet.set_column(column, column, min(widest + 4, 50), share if heading == SHARE else None)
    sheet.freeze_panes(1, 0)
    number = 0
    for number, row in enumerate(chain([headings], sample, rest)):
        for column, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, int | float) and abs(cell) < 1e11:  # Excel shows longer ones as 1.2E+11
                sheet.write_number(number, column, cell)
            elif len(text := str(cell)) == 10 and (moment := _date(text)):
                sheet.write_datetime(number, column, moment, day)
            elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
                sheet.write_rich_string(number, column, text[:1], text[1:2], _SURROGATES.sub("\ufffd", text[2:]))
            else:
                sheet.write_string(number, column, _SURROGATES.sub("\ufffd", text), None if number else bold)
    if headings:
        sheet.autofilter(0, 0, number, len(headings) - 1)


def _date(text: str) -> date | None:
    if _DATE.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    return None
