"""Printed lines made into running text, so that a name that a line or a page cuts in two is whole again."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from vetner.document import Document, Source


class Line(NamedTuple):
    """In any one unit. A tab in the text stands for a wide gap, as between the cells of a table."""

    text: str
    right: float
    size: float  # of its characters


_SHORTEST_FULL_LINE = 8
_ENDING = re.compile("[。！？!?：:][”’」』）)]*$")
_ITEM = re.compile(
    r"[（(][\d一二三四五六七八九十]+[)）]|[\d一二三四五六七八九十]+[、)）]|\d+[.．](?!\d)|\d+(\.\d+)+\s|[①-⑳•●■◆【]"
    r"|第[\d一二三四五六七八九十]+[章节条]"
)
# Two lines that both start like this are fields of a form.
_FIELD = re.compile("[\u3400-\u9fff]{2,4}[：:]")
_PAGE_NUMBER = re.compile(r"[-—–·\s第共页/\d]+|[IVXivx]+")
_SENTENCE = re.compile(".*?(?:[。！？][”’」』）)]*|$)", re.MULTILINE)


def documents(pages: Iterable[list[Line]], name: str) -> Iterator[Document]:
    """A document for each page with text. A sentence that runs on belongs to the page on which it starts."""
    previous: list[Line] = []
    taken = 0
    for number, (lines, following) in enumerate(pairwise(chain(pages, [[]])), 1):
        head, body, foot = _parts(lines, previous + following)
        text, runs_on = _flow(body)
        text, taken = text[taken:].lstrip("\n"), 0
        next_body = _parts(following, lines)[1]
        if text and runs_on and next_body and _continues(body[-1], next_body[0]):
            rest = _SENTENCE.findall(_flow(next_body)[0])[0]
            text, taken = text + _glue(text, rest) + rest, len(rest)
        if text := "\n".join(filter(None, [*(line.text for line in head), text, *(line.text for line in foot)])):
            source = Source(name, page=number)
            yield Document(text, id=str(source), origin=str(source), source=source)
        previous = lines


def _parts(lines: list[Line], neighbours: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """The running head, the body and the foot. Head and foot are page numbers, or recur on a neighbouring page."""
    recurring = {re.sub(r"[\d\s]", "", line.text) for line in neighbours}

    def margin(edge: list[Line]) -> int:
        flags = [_PAGE_NUMBER.fullmatch(line.text) or re.sub(r"[\d\s]", "", line.text) in recurring for line in edge]
        count = next((index for index, flag in enumerate(flags) if not flag), len(flags))
        return count if count <= 2 else 0  # more than that is repeated text

    start = margin(lines[:3])
    end = len(lines) - margin(lines[start:][:-4:-1])
    return lines[:start], lines[start:end], lines[end:]


def _flow(lines: list[Line]) -> tuple[str, bool]:
    """The text, and whether its last line is full. A full line ends at a margin: the page's, or a column's."""
    long = [line for line in lines if len(line.text) >= _SHORTEST_FULL_LINE]
    edges = sorted(line.right for line in long)
    lengths = Counter(len(line.text) for line in long)

    def is_full(line: Line) -> bool:
        if len(line.text) < _SHORTEST_FULL_LINE or "\t" in line.text:
            return False
        level = bisect_right(edges, line.right + 1.2 * line.size) - bisect_left(edges, line.right - 1.2 * line.size)
        is_usual = max(level, lengths[len(line.text)]) >= max(3, len(long) / 5)
        return is_usual or line.right >= edges[-1] - 2.5 * line.size

    pieces = [line.text for line in lines[:1]]
    for line, following in pairwise(lines):
        wraps = is_full(line) and _continues(line, following)
        pieces += _glue(line.text, following.text) if wraps else "\n", following.text
    return "".join(pieces), bool(lines) and is_full(lines[-1])


def _continues(line: Line, following: Line) -> bool:
    return (
        0.7 < following.size / line.size < 1.4
        and "\t" not in following.text
        and not _ENDING.search(line.text)
        and not _ITEM.match(following.text)
        and not (_FIELD.match(following.text) and _FIELD.match(line.text))
    )


def _glue(before: str, after: str) -> str:
    """Latin words wrap at a space, and Chinese ones anywhere."""
    return " " if re.fullmatch("[a-z,.;][A-Za-z]", before[-1:] + after[:1]) else ""
