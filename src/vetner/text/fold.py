"""Folding of width, case and traditional forms, one character for one, so that offsets stay valid."""

import unicodedata

from opencc import OpenCC


def is_chinese(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U000323af"


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills itself as characters are met."""

    def __init__(self) -> None:
        self._simplifier: OpenCC | None = None

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = self._step(character)
        self[code] = character if folded == character else self[ord(folded)]
        return self[code]

    def _step(self, character: str) -> str:
        if character in "\n\r\v\f\x85\u2028\u2029":
            return "\n"
        category = unicodedata.category(character)
        if category in ("Zs", "Cc", "Cf"):
            return " "
        if category == "Cs":  # half of a surrogate pair, which no native library accepts
            return "\ufffd"
        if is_chinese(character):
            self._simplifier = self._simplifier or OpenCC("t2s")
            forms = [self._simplifier.convert(character)]
        else:
            forms = [unicodedata.normalize("NFKC", character), character.lower()]
        return next((form for form in forms if len(form) == 1 and form != character), character)


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Return the form that models read. Line breaks become `\\n`, and other blanks and controls a space."""
    return text.translate(_FOLDS)
