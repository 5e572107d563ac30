"""CoNLL: a token and its tag on each line, in BIO, BIOES, BMES, BIEO or BILOU, and an empty line between texts."""

import logging
import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from vetner.document import Document, Entity
from vetner.errors import VetnerError
from vetner.files import numbered_lines

log = logging.getLogger(__name__)

# A line that starts with a blank and holds only a tag has that blank as its token.
_LINE = re.compile(
    r"(?:[ \t]*(?P<token>[^ \t]+)(?:[ \t]+[^ \t]+)*?[ \t]+|[ \t]+)(?:O|(?P<role>[BIMESLU])[-_](?P<label>\S+))\s*",
    re.IGNORECASE,
)
_ROLES = {"M": "I", "L": "E", "U": "S"}


class TagScheme(StrEnum):
    BIO = "bio"
    BIOES = "bioes"
    BMES = "bmes"
    BIEO = "bieo"


# The roles of an entity's first, middle and last characters, and of one that stands alone.
_WRITTEN = {TagScheme.BIO: "BIIB", TagScheme.BIOES: "BIES", TagScheme.BMES: "BMES", TagScheme.BIEO: "BIEB"}


class _Row(NamedTuple):
    number: int
    token: str
    role: str
    label: str


def recognises(content: str) -> bool:
    lines = [line for _, line in islice(numbered_lines(content[:10_000]), 20) if line.strip()]
    return sum(_LINE.fullmatch(line) is not None for line in lines) * 2 > len(lines)


def read(content: str, name: str) -> Iterator[Document]:
    blocks = [
        rows
        for filled, lines in groupby(numbered_lines(content), key=lambda line: bool(line[1].strip()))
        if filled and (rows := list(_rows(lines, name)))
    ]
    # The Weibo set writes each character with its place in the word: 科0 技1.
    if all(re.fullmatch(r"(?:.|\ufffd+)[0-9]+", row.token) for rows in blocks for row in rows):
        blocks = [[row._replace(token=row.token[0]) for row in rows] for rows in blocks]
    strays: list[int] = []
    for rows in blocks:
        yield _document(rows, f"{name}:{rows[0].number}", strays)
    if strays:
        log.warning("%s:%d: a tag continues no entity, so it starts one (%d such tags).", name, strays[0], len(strays))


def write(document: Document, scheme: TagScheme = TagScheme.BIO) -> str:
    """A line for each character, and an empty one. The text is one line, and no entities overlap."""
    first, middle, last, alone = list(_WRITTEN[scheme])
    tags = ["O"] * len(document.text)
    for entity in document.entities:
        roles = alone if len(entity.text) == 1 else first + middle * (len(entity.text) - 2) + last
        tags[entity.start : entity.end] = [f"{role}-{entity.label}" for role in roles]
    return "".join(f"{character} {tag}\n" for character, tag in zip(document.text, tags, strict=True)) + "\n"


def _rows(lines: Iterator[tuple[int, str]], name: str) -> Iterator[_Row]:
    for number, line in lines:
        if line.startswith("-DOCSTART-") or re.match(r"# ?[\w.]+ ?= ", line):
            continue
        match = _LINE.fullmatch(line)
        if match is None:
            raise VetnerError(
                f"{name}:{number}: {line[:40]!r} is not a token and a tag, like '猪 B-animal' or '的 O'. "
                "Labelled data is CoNLL, JSON Lines, Label Studio, doccano, brat, or inline marks under a line '# id'."
            )
        role = (match["role"] or "O").upper()
        yield _Row(number, match["token"] or " ", _ROLES.get(role, role), match["label"] or "")


def _document(rows: list[_Row], origin: str, strays: list[int]) -> Document:
    # Words of an alphabet are set apart by a space; single characters and Chinese words are not.
    pieces = [rows[0].token]
    for row in rows[1:]:
        before = pieces[-1].lstrip()
        apart = len(before + row.token) > 2 and re.fullmatch("[A-Za-z0-9]{2}", before[-1:] + row.token[0])
        pieces.append(" " + row.token if apart else row.token)
    text = "".join(pieces)

    spans: list[tuple[int, int, str]] = []
    open_label = ""
    for row, end in zip(rows, accumulate(map(len, pieces)), strict=True):
        continues = row.role in "IE"
        if continues and row.label == open_label:
            spans[-1] = (spans[-1][0], end, row.label)
        elif row.role != "O":
            spans.append((end - len(row.token), end, row.label))
            if continues:
                strays.append(row.number)
        open_label = row.label if row.role in "BI" else ""
    entities = tuple(Entity(start, end, label, text[start:end]) for start, end, label in spans)
    return Document(text, entities, id=origin, origin=origin)
