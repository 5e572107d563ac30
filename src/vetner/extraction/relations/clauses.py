"""A document as the rules see it: clauses in outline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vetner.document import Document, Entity
from vetner.labels import STANDARD_LABELS
from vetner.text.fold import fold

_NUMERAL = "[一二三四五六七八九十百]"
_ENUMERATOR = (
    rf"(?:第(?:{_NUMERAL}|\d){{1,5}}[章节]|其?{_NUMERAL}{{1,3}}[、.是要忌 ]|\(?(?:{_NUMERAL}|\d){{1,3}}\)"
    r"|\d{1,3}(?:\.\d{1,2}){0,3}(?:[、. ](?!\d)|(?=[D【])))"
)
_CLAUSE = re.compile(
    rf"(?=\S)[#*\- ]{{0,8}}(?P<number>{_ENUMERATOR})?[ *]{{0,4}}"
    rf"(?P<body>【?(?:[^。!?;\n【:]+|:(?! ?{_ENUMERATOR}))*+)(?P<end>[。!?;\n:]*)[”\")]*"
)
_DIGITS = re.compile(r"\d+")
_NUMERALS = re.compile(f"{_NUMERAL}+")


@dataclass(slots=True)
class Clause:
    """What lies between two of 。！？； and line breaks.

    In `outline` each outer entity is its label's code, as in `病A出现S和S`; folded text has no other capitals.
    """

    outline: str
    entities: dict[int, Entity]  # by their place in the outline
    numbering: str  # the style of the number before it, such as `一、` or `(1)`, or empty
    opens_sentence: bool
    stands_alone: bool  # it is a whole sentence or line


def clauses(document: Document) -> Iterator[Clause]:
    folded = fold(document.text)
    pieces: list[str] = []
    placed: list[tuple[int, Entity]] = []
    covered = length = 0
    for entity in document.entities:
        if entity.start >= covered:
            label = STANDARD_LABELS.get(entity.label)
            pieces += folded[covered : entity.start], label.code if label and not entity.negated else "X"
            length += entity.start - covered + 1
            placed.append((length - 1, entity))
            covered = entity.end
    placed.reverse()
    opens = True
    for match in _CLAUSE.finditer("".join(pieces) + folded[covered:]):
        start, end = match.span("body")
        entities = {}
        while placed and placed[-1][0] < end:
            place, entity = placed.pop()
            entities[place - start] = entity
        numbering = match["number"] and _NUMERALS.sub("一", _DIGITS.sub("1", match["number"]))
        closes = match["end"][:1] != ";"
        yield Clause(match["body"].rstrip(), entities, numbering or "", opens, opens and closes)
        opens = closes
