"""Inline marks, the format of the project's corpus: a line `# id`, text like `{{肺|B}炎|D}`, and relation lines."""

import re
from collections.abc import Iterator

from vetner.document import Document, Entity, Relation
from vetner.errors import VetnerError, located
from vetner.files import numbered_lines
from vetner.labels import LIVESTOCK_LABELS

_NAMES = {label.code: label.name for label in LIVESTOCK_LABELS}
_CODES = {label.name: label.code for label in LIVESTOCK_LABELS}
_CODED = r"\\u\{(?:10|0?[0-9a-f]?)[0-9a-f]{1,4}\}"
_ESCAPE = rf"{_CODED}|\\."
_PIECE = re.compile(
    rf"(?P<escaped>{_ESCAPE})|(?P<open>\{{)|\|(?P<label>(?:{_ESCAPE}|[^{{}}|\\\s])+?)(?P<flag>-?\??)\}}"
    r"|(?P<plain>[^{}|\\]+)|(?P<stray>.)"
)
_NAME = rf"((?:{_CODED}|[^{{}}|])+)"
_RELATION = re.compile(rf"R {_NAME} \| (\S+) \| {_NAME}")
_UNSEEN = "\0\r\ud800-\udfff\ufeff"  # what a text file does not keep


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


def write(document: Document, number: int) -> str:
    """The document's lines, under its id or else `number`. No entities cross, and relations are written by name."""
    pieces: list[str] = []
    around: list[Entity] = []
    position = 0

    def copy(end: int) -> None:
        nonlocal position
        text = _escaped(document.text[position:end])
        pieces.append(_coded("\n", text) if around else text)
        position = end

    for entity in (*document.entities, None):
        while around and (entity is None or around[-1].end <= entity.start):
            copy(around[-1].end)
            pieces.append(_closing(around.pop()))
        copy(len(document.text) if entity is None else entity.start)
        if entity is not None:
            pieces.append("{")
            around.append(entity)
    text = re.sub("(?m)^# ", r"\\# ", "".join(pieces))
    if not text.rpartition("\n")[2].strip():  # empty lines at the end would be taken for the gap between documents
        text = _coded(r"(?s).\Z", text)
    identifier = " ".join(("" if document.id is None else str(document.id)).split()) or number
    return "\n".join([f"# {identifier}", text, *_relation_lines(document), "\n"])


def _closing(entity: Entity) -> str:
    label = _CODES.get(entity.label) or _coded(r"[{}|\\\s]|[-?]\Z", entity.label)
    literal = "\\" if entity.label in _NAMES else ""
    return f"|{literal}{label}{'-' * entity.negated}{'?' * entity.hypothetical}}}"


def _relation_lines(document: Document) -> Iterator[str]:
    tails: dict[tuple[str, str], dict[str, None]] = {}
    for relation in document.relations:
        head, tail = (
            _coded(rf"[{{}}|\n{_UNSEEN}]|\A\s|\s\Z|(?<![^ ])/|/\Z", end if isinstance(end, str) else end.text)
            for end in (relation.head, relation.tail)
        )
        tails.setdefault((head, _coded(r"\s|[{}]", relation.relation)), {})[tail] = None
    for (head, name), ends in tails.items():
        yield f"R {head} | {name} | {' / '.join(ends)}"


def _escaped(text: str) -> str:
    return _coded(f"[{_UNSEEN}]", re.sub(r"[{}|\\]", r"\\\g<0>", text))


def _coded(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda match: f"\\u{{{ord(match[0]):x}}}", text)


def _unescaped(text: str, pattern: str = _ESCAPE) -> str:
    return re.sub(pattern, lambda match: chr(int(match[0][3:-1], 16)) if match[0][2:] else match[0][1], text)


def _body(lines: list[tuple[int, str]], name: str) -> tuple[str, list[Entity], list[Relation]]:
    texts: list[str] = []
    entities: list[Entity] = []
    relations: list[Relation] = []
    offset = filled = 0
    for number, line in lines:
        if match := _RELATION.fullmatch(line):
            head, kind, *tails = (_unescaped(n.strip(), _CODED) for n in (match[1], match[2], *match[3].split(" / ")))
            relations += [Relation(head, kind, tail) for tail in tails]
            continue
        with located(f"{name}:{number}"):
            text, found = _parse(line, offset)
        texts.append(text)
        entities += found
        offset += len(text) + 1
        filled = len(texts) if line.strip() else filled
    return "\n".join(texts[:filled]), entities, relations


def _parse(line: str, offset: int) -> tuple[str, list[Entity]]:
    text = ""
    opened: list[int] = []
    entities = []
    for piece in _PIECE.finditer(line):
        if piece["open"]:
            opened.append(len(text))
        elif piece["label"] and opened and opened[-1] < len(text):
            start = opened.pop()
            label, flag = _NAMES.get(piece["label"]) or _unescaped(piece["label"]), piece["flag"]
            span = (offset + start, offset + len(text), label, text[start:])
            entities.append(Entity(*span, negated="-" in flag, hypothetical="?" in flag))
        elif piece["label"] or piece["stray"]:
            raise VetnerError(
                f"{piece[0]!r} at column {piece.start() + 1} closes no mark. "
                "Write a mark as {text|D}, and put a backslash before a brace, bar or backslash that is text."
            )
        else:
            text += piece["plain"] or _unescaped(piece["escaped"])
    if opened:
        raise VetnerError(f"the mark that opens before {text[opened[-1] :][:10]!r} is not closed. End it like |D}}.")
    return text, entities[::-1]  # of two marks on one span, the outer closes last
