"""The values of a workbook's cells, as the person who typed them sees them."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple


class Sheet(NamedTuple):
    rows: Iterable[list[Any]]  # from the first row and column on, all equally long
    merged: Iterable[tuple[tuple[int, int], tuple[int, int]]]  # the first and last row and column of each, from 0


_LITERAL = r'"[^"]*"|\\.|[-/ ]'


def plain(value: Any) -> Any:
    """A value that JSON can hold: whole numbers lose their .0, and dates are written year first."""
    match value:
        case str():
            return value
        case float():
            return int(value) if value.is_integer() and abs(value) < 1e15 else float(f"{value:.15g}")
        case datetime():
            return str(value.date() if value.time() == time() else value)
        case date() | time() | timedelta():
            return str(value)
    return value


@lru_cache(256)
def number_format(code: str) -> Callable[[float], Any] | None:
    """What shows a number in this format, if the format carries meaning: 0012, A-012 or 15%. It never rounds."""
    code = re.sub(r"\[[^]]*]|_.", "", code.split(";")[0])
    if re.fullmatch(r"0(\.0+)?%", code):
        return lambda value: f"{Decimal(f'{value:.15g}').scaleb(2):f}%"
    parts = re.findall(f"{_LITERAL}|.", code)
    if not all(re.fullmatch(f"{_LITERAL}|0", part) for part in parts) or code.strip() == "0" or "0" not in parts:
        return None
    places = parts.count("0")

    def show(value: float) -> Any:
        if value < 0 or not value.is_integer():
            return plain(value)
        digits = f"{value:0{places}.0f}"
        # The first place takes the digits for which the format has no room.
        pieces = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
        return "".join(next(pieces) if part == "0" else part.strip('"').removeprefix("\\") for part in parts)

    return show


PERCENT_FORMATS = {9: "0%", 10: "0.00%"}  # built in, so files give only their numbers
