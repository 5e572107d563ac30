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
# 猪瘟表现便秘，猪丹毒表现疹块
_TURN = re.compile(",(?=[而但]?(?:[前后]者|(?:治疗|防治|预防|患)?A?D[^、和及或与等,(D]{0,9}[SMPT]))")
_DISEASE = re.compile("D|[前后]者")
_DIGITS = re.compile(r"\d+")
_NUMERALS = re.compile(f"{_NUMERAL}+")


@dataclass(slots=True)
class Clause:
    """What lies between two of 。！？； and line breaks, or up to a comma at which the text turns to another disease.

    In `outline` each outer entity is its label's code, as in `病A出现S和S`; folded text has no other capitals.
    """

    outline: str
    entities: dict[int, Entity]  # by their place in the outline
    numbering: str  # the style of the number before it, such as `一、` or `(1)`, or empty
    is_first_item: bool  # that number is one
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
    outline = "".join(pieces) + folded[covered:]
    for match in _CLAUSE.finditer(outline):
        number = match["number"] or ""
        numbering = number and _NUMERALS.sub("一", _DIGITS.sub("1", number))
        start, stop = match.span("body")
        first = _DISEASE.search(outline, start, stop)
        turns = [turn.end() for turn in _TURN.finditer(outline, first.end(), stop)] if first else []
        for end in (*turns, stop):
            entities = {}
            while placed and placed[-1][0] < end:
                place, entity = placed.pop()
                entities[place - start] = entity
            closes = end == stop and match["end"][:1] != ";"
            yield Clause(outline[start:end].rstrip(), entities, numbering, number == numbering, opens, opens and closes)
            start, opens, numbering = end, closes, ""
