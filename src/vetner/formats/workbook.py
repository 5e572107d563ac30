"""Excel workbooks, old and new. Cells come as the user sees them, and a merged cell counts for each of its rows."""

import logging
from collections.abc import Iterator
from typing import BinaryIO

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import damaged
from vetner.formats import delimited
from vetner.formats.cells import Sheet
from vetner.formats.headings import filled, key
from vetner.formats.options import ReadOptions
from vetner.formats.tables import Rows, Table, read_tables
from vetner.formats.xls import Xls
from vetner.formats.xlsx import Xlsx

log = logging.getLogger(__name__)


def read(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document]:
    # Farm software often gives the name .xls to something else.
    start = stream.read(64)
    stream.seek(0)
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"<", b"MIME-")):
        raise VetnerError(f"{name}: this is a web page or XML, not a workbook. Open it in Excel, and save it as .xlsx.")
    if name.lower().endswith(".xls") and start and not start.startswith((b"PK", b"\xd0\xcf")):
        return delimited.read(stream, name, options)

    with located(name), damaged("a workbook"):
        book = (Xls if start.startswith(b"\xd0\xcf") else Xlsx)(stream, options.unpacked_bytes)
        sheets = {sheet: book.sheet(sheet) for sheet in _chosen(book.visible, name, options)}
    tables = [Table(_rows(cells), name, sheet, options.columns) for sheet, cells in sheets.items()]
    return read_tables(tables, options.columns)


def _chosen(visible: dict[str, bool], name: str, options: ReadOptions) -> list[str]:
    if options.sheets:
        for wanted in options.sheets:
            if key(wanted) not in map(key, visible):
                raise VetnerError(f"it has no sheet {wanted}. Choose among {', '.join(visible)} with --sheet.")
        return [sheet for sheet in visible if key(sheet) in map(key, options.sheets)]
    if hidden := [sheet for sheet in visible if not visible[sheet]]:
        log.warning("%s: hidden sheets are read only with --sheet: %s.", name, ", ".join(hidden))
    return [sheet for sheet in visible if visible[sheet]]


def _rows(sheet: Sheet) -> Rows:
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged:
        if bottom > top:
            starts.setdefault(top, []).append((left, bottom))
    running: dict[int, tuple[int, object]] = {}  # for each column, the last row and the value of a merged cell
    for index, cells in enumerate(sheet.rows):
        # A row with nothing of its own is only the lower part of a tall one.
        if running and filled(cells):
            running = {column: cell for column, cell in running.items() if cell[0] >= index}
            for column, (_, value) in running.items():
                cells[column] = value
        for column, bottom in starts.get(index, ()):
            if column < len(cells):
                running[column] = bottom, cells[column]
        yield index + 1, cells
