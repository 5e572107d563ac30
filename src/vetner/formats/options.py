"""What a caller can choose about how files are read."""

from collections.abc import Sequence
from typing import NamedTuple


class ReadOptions(NamedTuple):
    # The columns of a table, or fields of JSON Lines, that hold the text. Default: those that the headings point to.
    columns: Sequence[str] = ()
    # The sheets of a workbook. Default: all that are visible.
    sheets: Sequence[str] = ()
    # The most cores that OCR uses. Default: all.
    threads: int | None = None
    # The most that a workbook or a Word file may hold once unpacked, pictures aside.
    unpacked_bytes: int = 500_000_000
