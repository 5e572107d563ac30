"""A grid as CSV that Chinese Excel opens, and in which a user's text never becomes a formula."""

import csv
import io
import re
from itertools import chain
from typing import BinaryIO

from vetner.results.grids import Grid

_FORMULA = re.compile(r"\s*(?=[=+\-@＝＋－＠])(?![-+][\d.]*%?\Z)")


def write_csv(grid: Grid, stream: BinaryIO, separator: str) -> None:
    stream.write("\ufeff".encode())  # without it, Chinese Excel reads GBK
    text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
    try:
        csv.writer(text, delimiter=separator).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in chain([grid.headings], grid.rows)
        )
    finally:
        text.detach()
