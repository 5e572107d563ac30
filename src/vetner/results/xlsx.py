"""Grids as a workbook, which holds no formulas.

The XML is written here because XlsxWriter and openpyxl take about as long over a row as the model does.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import chain, islice
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any, BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from vetner.errors import VetnerError
from vetner.formats.tables import column_letters
from vetner.results.grids import Grid

_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_SAMPLE_ROWS = 200  # that set the columns' widths
_DAY_ZERO = date(1899, 12, 30)
_DATE = re.compile("(19[1-9]|2[0-9][0-9])[0-9]-[0-9][0-9]-[0-9][0-9]")
# Markup, what XML cannot hold, and what would read as Excel's escape for that.
_SPECIAL = re.compile("[&<>\r\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_HEADING, _DAY, _PERCENT = ' s="1"', ' s="2"', ' s="3"'  # positions in cellXfs
_STYLES = f"""<styleSheet {_MAIN}>
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="0.0%"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="宋体"/></font><font><b/><sz val="11"/><name val="宋体"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFE8EEF4"/></patternFill></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="2" borderId="0" xfId="0" applyFont="1" applyFill="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


def write_xlsx(grids: Sequence[Grid], stream: BinaryIO) -> None:
    names: list[str] = []
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for grid in grids:
            if len(grid.headings) > _MOST_COLUMNS:
                raise VetnerError(f"The result has more than Excel's {_MOST_COLUMNS:,} columns. Write JSON Lines.")
            rows, part = iter(grid.rows), 1
            while (sample := list(islice(rows, _SAMPLE_ROWS))) or part == 1:
                names.append(f"{grid.name}{part if part > 1 else ''}")
                with TemporaryFile() as sheet:
                    size = _sheet(sheet, grid, sample, islice(rows, _MOST_ROWS - 1 - len(sample)))
                    # Excel takes the large kind of zip file only where the size calls for it.
                    with archive.open(
                        f"xl/worksheets/sheet{len(names)}.xml", "w", force_zip64=size > ZIP64_LIMIT
                    ) as to:
                        copyfileobj(sheet, to)
                part += 1
        for path, content in _frame(names).items():
            archive.writestr(path, _PROLOGUE + content)


def _sheet(file: BinaryIO, grid: Grid, sample: list[list[Any]], rest: Iterable[list[Any]]) -> int:
    """Write a sheet, rewind the file and return its size."""
    headings = grid.headings
    letters = [column_letters(index) for index in range(len(headings))]
    widths = [
        min(50, 4 + max(len(str(cell or "").encode("gb18030", "replace")) for cell in column))
        for column in zip(headings, *sample, strict=True)
    ]
    columns = "".join(f'<col min="{n}" max="{n}" width="{w}" customWidth="1"/>' for n, w in enumerate(widths, 1))
    file.write(
        f'{_PROLOGUE}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"{columns and f'<cols>{columns}</cols>'}<sheetData>".encode()
    )
    styles = [_HEADING] * len(headings)
    content: Callable[[Any], str] = _text
    below = [_PERCENT * (heading in grid.shares) for heading in headings]
    for number, row in enumerate(chain([headings], sample, rest), 1):
        line = str(number)
        cells = [
            f'<c r="{letter}{line}"{style}{content(value)}</c>'
            for letter, style, value in zip(letters, styles, row, strict=True)
            if value is not None and value != ""
        ]
        file.write(f'<row r="{line}">{"".join(cells)}</row>'.encode())
        styles, content = below, _cell
    filters = f'<autoFilter ref="A1:{letters[-1]}{number}"/>' if letters else ""
    file.write(f"</sheetData>{filters}</worksheet>".encode())
    size = file.tell()
    file.seek(0)
    return size


@lru_cache(4096, typed=True)
def _cell(value: Any) -> str:
    """The rest of a cell's opening tag, and its content."""
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    if isinstance(value, int | float) and abs(value) < 1e11:  # Excel shows longer ones as 1.2E+11
        return f"><v>{value}</v>"
    if len(text := str(value)) == 10 and _DATE.fullmatch(text):
        with suppress(ValueError):
            return f"{_DAY}><v>{(date.fromisoformat(text) - _DAY_ZERO).days}</v>"
    return _text(text)


def _text(text: str) -> str:
    return f' t="inlineStr"><is><t xml:space="preserve">{_SPECIAL.sub(_escape, text)}</t></is>'


def _escape(match: re.Match[str]) -> str:
    return "\ufffd" if match[0] >= "\ud800" else _ENTITIES.get(match[0]) or f"_x{ord(match[0]):04X}_"


def _frame(names: list[str]) -> dict[str, str]:
    """The parts that tie the sheets together."""
    parts = [*((f"worksheets/sheet{n}.xml", "worksheet") for n in range(1, len(names) + 1)), ("styles.xml", "styles")]
    types = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in [("workbook.xml", "sheet.main"), *parts]
    )
    sheets = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1))
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships([("xl/workbook.xml", "officeDocument")]),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{path}"/>' for n, (path, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
