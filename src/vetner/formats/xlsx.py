"""The workbooks of Excel 2007 on.

Calamine reads the values, several times as fast as openpyxl. It drops number formats and formulas that were never
calculated, and reserves memory for the whole rectangle that a sheet spans, so one pass over the sheet goes before it.
"""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from vetner.errors import TooLarge
from vetner.files import check_size
from vetner.formats.archive import open_archive
from vetner.formats.cells import PERCENT_FORMATS, Sheet, number_format, plain
from vetner.formats.tables import column_letters

_MOST_CELLS = 30_000_000
_BYTES_A_CELL = 16  # under a lower limit on size, a sheet may span fewer
_DIGITS = "0123456789"

type Repair = Callable[[Any], Any]


class Xlsx:
    def __init__(self, stream: BinaryIO, limit: int) -> None:
        self._archive, self._limit = open_archive(stream, limit), limit
        links = {link.get("Id"): link.get("Target", "") for link in self._all("xl/_rels/workbook.xml.rels", "*")}
        self._parts = {
            sheet.get("name"): "xl/" + links[link].removeprefix("/").removeprefix("xl/")
            for sheet in self._all("xl/workbook.xml", "{*}sheets/*")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link in links
        }
        self._formats: dict[str | None, Repair] = {}
        if "xl/styles.xml" in self._archive.namelist():
            codes = PERCENT_FORMATS | {
                int(item.get("numFmtId", 0)): item.get("formatCode", "")
                for item in self._all("xl/styles.xml", "{*}numFmts/*")
            }
            for index, style in enumerate(self._all("xl/styles.xml", "{*}cellXfs/*")):
                if show := number_format(codes.get(int(style.get("numFmtId", 0)), "")):
                    self._formats[str(index)] = show
        stream.seek(0)
        self._book = CalamineWorkbook.from_filelike(stream)
        self.visible = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def _all(self, part: str, path: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(self._archive.read(part)).findall(path)

    def sheet(self, name: str) -> Sheet:
        survey = _Survey(self._formats)
        check_size(self._archive.getinfo(self._parts[name]).file_size, self._limit, "unpacks to")  # under any name
        with self._archive.open(self._parts[name]) as part:
            survey.parser.ParseFile(part)
        if survey.height * survey.width > (most := min(_MOST_CELLS, self._limit // _BYTES_A_CELL)):
            raise TooLarge(
                f"sheet {name} reaches to row {survey.height:,} and column {column_letters(survey.width - 1)}, and the "
                f"limit is {most:,} cells. Delete any stray cell far from the table, or save it as CSV."
            )
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        return Sheet(survey.repaired(sheet.to_python(False, preserve_errors=True)), sheet.merged_cell_ranges)


class _Survey:
    """A sheet's extent, and its cells that have a telling format or a formula."""

    def __init__(self, formats: dict[str | None, Repair]) -> None:
        self.height = self.width = 0
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self._formats = formats
        self._row = self._column = -1
        self._columns = {column_letters(index): index for index in range(16_384)}
        self._formatted: dict[int, dict[int, Repair]] = {}
        self._formulas: dict[int, dict[int, list[str]]] = {}
        self._cell: dict[str, str] = {}

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            self._cell = attributes
            self._column = self._columns[attributes["r"].rstrip(_DIGITS)] if "r" in attributes else self._column + 1
        elif tag in ("v", "is", "f"):
            self.height = self._row + 1
            if self._column >= self.width:
                self.width = self._column + 1
            if tag == "v" and (show := self._formats.get(self._cell.get("s"))):
                self._formatted.setdefault(self._row, {})[self._column] = show
            elif tag == "f" and self._cell.get("t") != "str":  # with that type, an empty result is a result
                formula = self._formulas.setdefault(self._row, {})[self._column] = ["="]
                self.parser.CharacterDataHandler, self.parser.EndElementHandler = formula.append, self._end_formula
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif ":" in tag:
            self._start(tag.partition(":")[2], attributes)

    def _end_formula(self, _: str) -> None:
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None

    def repaired(self, rows: list[list[Any]]) -> Iterator[list[Any]]:
        for index in range(max(self.height, len(rows))):
            values = rows[index] if index < len(rows) else []
            cells = [v if type(v) is str else v.value if type(v) is CellError else plain(v) for v in values]
            cells += [""] * (self.width - len(cells))
            for column, show in self._formatted.get(index, {}).items():
                if type(cells[column]) in (int, float):
                    cells[column] = show(float(cells[column]))
            for column, formula in self._formulas.get(index, {}).items():
                if cells[column] == "":
                    cells[column] = "".join(formula)
            yield cells
