"""Inline marks, the format of the project's corpus: a line `# id`, text like `{{肺|B}炎|D}`, and relation lines."""

import re
from collections.abc import Iterator

from vetner.document import Document, Entity, Relation
from vetner.errors import VetnerError, located
from vetner.files import numbered_lines
from vetner.labels import LIVESTOCK_LABELS

_NAMES = {label.code: label.name for label in LIVESTOCK_LABELS}
_PIECE = re.compile(
    r"\\(?P<escaped>.)|(?P<open>\{)|\|(?P<label>[^{}|\\\s]+?)(?P<flag>[-?]?)\}|(?P<plain>[^{}|\\]+)|(?P<stray>.)"
)
_RELATION = re.compile(r"R ([^{}|]+) \| (\S+) \| ([^{}|]+)")


def recognises(content: str) -> bool:
    return re.match(r"\s*# ", content) is not None


def read(content: str, name: str) -> Iterator[Document]:
    blocks: list[list[tuple[int, str]]] = []
    for number, line in numbered_lines(content):
        if line.startswith("# "):
            blocks.append([(number, line[2:].strip())])
        elif blocks:
            blocks[-1].append((number, line))
        elif line.strip():
            raise VetnerError(f"{name}:{number}: this text belongs to no document. Put a line '# id' above it.")
    for (number, identifier), *lines in blocks:
        text, entities, relations = _body(lines, name)
        yield Document(text, tuple(entities), tuple(relations), identifier, origin=f"{name}:{number}")


def _body(lines: list[tuple[int, str]], name: str) -> tuple[str, list[Entity], list[Relation]]:
    texts: list[str] = []
    entities: list[Entity] = []
    relations: list[Relation] = []
    offset = 0
    for number, line in lines:
        if match := _RELATION.fullmatch(line):
            relations += [Relation(match[1].strip(), match[2], tail.strip()) for tail in match[3].split(" / ")]
            continue
        with located(f"{name}:{number}"):
            text, found = _parse(line, offset)
        texts.append(text)
        entities += found
        offset += len(text) + 1
    while texts and not texts[-1].strip():
        texts.pop()
    return "\n".join(texts), entities, relations


def _parse(line: str, offset: int) -> tuple[str, list[Entity]]:
    text = ""
    opened: list[int] = []
    entities = []
    for piece in _PIECE.finditer(line):
        if piece["open"]:
            opened.append(len(text))
        elif piece["label"] and opened and opened[-1] < len(text):
            start = opened.pop()
            label, flag = _NAMES.get(piece["label"], piece["label"]), piece["flag"]
            span = (offset + start, offset + len(text), label, text[start:])
            entities.append(Entity(*span, negated=flag == "-", hypothetical=flag == "?"))
        elif piece["label"] or piece["stray"]:
            raise VetnerError(
                f"{piece[0]!r} at column {piece.start() + 1} closes no mark. "
                "Write a mark as {text|D}, and put a backslash before a brace, bar or backslash that is text."
            )
        else:
            text += piece["escaped"] or piece["plain"]
    if opened:
        raise VetnerError(f"the mark that opens before {text[opened[-1] :][:10]!r} is not closed. End it like |D}}.")
    return text, entities[::-1]  # of two marks on one span, the outer closes last
