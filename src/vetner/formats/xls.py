"""The workbooks of Excel 97 to 2003."""

import io
from typing import Any, BinaryIO

from vetner.files import check_size
from vetner.formats.cells import Sheet, number_format, plain


class Xls:
    def __init__(self, stream: BinaryIO, limit: int) -> None:
        import xlrd

        check_size(stream.seek(0, io.SEEK_END), limit)
        stream.seek(0)
        self._book = xlrd.open_workbook(file_contents=stream.read(), formatting_info=True, logfile=io.StringIO())
        self.visible = {sheet.name: not sheet.visibility for sheet in self._book.sheets()}

    def sheet(self, name: str) -> Sheet:
        sheet = self._book.sheet_by_name(name)
        merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in sheet.merged_cells]
        return Sheet([list(map(self._value, row)) for row in sheet.get_rows()], merged)

    def _value(self, cell: Any) -> Any:
        import xlrd

        match cell.ctype:
            case xlrd.XL_CELL_DATE if 0 <= cell.value < 2_958_466:  # up to the year 9999
                moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
                return plain(moment.time() if cell.value < 1 else moment)
            case xlrd.XL_CELL_NUMBER:
                style = self._book.format_map.get(self._book.xf_list[cell.xf_index].format_key)
                return (number_format((style and style.format_str) or "") or plain)(cell.value)
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
        return plain(cell.value)
