"""Looking up a number for each character of a text at once."""

import numpy as np
from numpy.typing import NDArray

PADDING, UNKNOWN, FIRST_ID = 0, 1, 2
PADDING_CHARACTER = "\0"  # folded text never holds it

Ids = NDArray[np.int64]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")


class CharacterTable:
    """Maps each of `characters` to its id, padding to `PADDING`, and all others to `UNKNOWN`."""

    def __init__(self, characters: str, ids: Ids) -> None:
        codes = code_points(characters)
        self._table = np.full(int(codes.max(initial=0)) + 2, UNKNOWN)
        self._table[codes] = ids
        self._table[ord(PADDING_CHARACTER)] = PADDING

    def __call__(self, text: str) -> Ids:
        return self._table.take(code_points(text), mode="clip")
