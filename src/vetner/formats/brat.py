"""brat's standoff format: each text in a `.txt` file, and its labels in an `.ann` file beside it."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import PurePath

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import numbered_lines
from vetner.formats.records import UNREAD, Record, flag_named, link, links, translated

_ENTITY = re.compile(r"(T\S+)[ \t]+(\S+)[ \t]+([0-9]{1,15} [0-9]{1,15}(?:;[0-9]{1,15} [0-9]{1,15})*)(?:[ \t](.*))?")
_ATTRIBUTES = {"negated": "Negation", "hypothetical": "Speculation"}
_RESERVED = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]|readme|licen[cs]e|", re.IGNORECASE)


def read(annotations: str, text: str, name: str) -> Document:
    """Read an `.ann` file with its text. Events, notes and other attributes are kept as lines, in `unread`."""
    entities: dict[str, Record] = {}
    others: list[tuple[str, str]] = []
    for number, line in numbered_lines(annotations):
        if match := _ENTITY.fullmatch(line.lstrip()):
            with located(f"{name}:{number}"):
                if match[1] in entities:
                    raise VetnerError(f"the id {match[1]} is used twice. Give this entity another.")
                entities[match[1]] = _entity(match, text)
        elif line.strip():
            others.append((f"{name}:{number}", line))

    positions = {identifier: position for position, identifier in enumerate(entities)}
    events = {line.split()[0] for _, line in others if line.startswith("E")}
    relations: list[Record] = []
    unread: list[str] = []
    for place, line in others:
        identifier, *fields = line.split()
        with located(place):
            match identifier[0], fields:
                case ("R" | "*", [kind, *arguments]) if len(arguments) >= 2:
                    if identifier[0] == "R" and arguments[0].startswith("Arg2:"):
                        arguments.reverse()
                    ends = [argument.rpartition(":")[2] for argument in arguments]
                    if events.intersection(ends):
                        unread.append(line)
                    elif identifier[0] == "R":
                        relations.append(link(positions, ends[0], kind, ends[1]))
                    else:  # a set of equals, which a chain of relations holds whole
                        relations += [link(positions, head, kind, tail) for head, tail in pairwise(ends)]
                case ("A" | "M", [kind, target, *value]) if target in entities and (flag := _flag(kind, value)):
                    entities[target][flag] = True
                case ("A" | "M" | "E" | "N" | "#", [_, *_]):
                    unread.append(line)
                case _:
                    raise VetnerError(f"{line[:40]!r} is not a brat line, like 'T1<tab>disease 0 2<tab>猪瘟'. Mend it.")
    record = {"id": PurePath(name).stem, "text": text, "entities": list(entities.values()), "relations": relations}
    with located(name):
        return translated(record, name, {UNREAD: unread} if unread else {})


def write(documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
    """Each file's name and content. Names come from ids, made safe for Windows and distinct."""
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        stem = re.sub(r"[^\w-]", "_", "" if document.id is None else str(document.id))[-60:]
        while _RESERVED.fullmatch(stem) or stem.casefold() in taken:
            stem = f"{stem}_{number}"
        taken.add(stem.casefold())
        yield f"{stem}.txt", document.text
        yield f"{stem}.ann", "".join(f"{line}\n" for line in _lines(document))
    labels = sorted({entity.label for document in documents for entity in document.entities})
    relations = sorted({relation.relation for document in documents for relation in document.relations})
    sections = {
        "entities": labels,
        "relations": [
            *(f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in relations),
            "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        ],
        "events": [],
        "attributes": [f"{name}\tArg:<ENTITY>" for name in _ATTRIBUTES.values()],
    }
    yield "annotation.conf", "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())


def _entity(match: re.Match[str], text: str) -> Record:
    pieces = sorted([int(offset) for offset in piece.split()] for piece in match[3].split(";"))
    if any(text[before[1] : after[0]].strip() for before, after in pairwise(pieces)):
        raise VetnerError(
            f"{match[1]} is discontinuous ({match[3]}), and an entity here is one stretch of text. "
            "Mark the whole stretch, or each piece alone."
        )
    return {"start": pieces[0][0], "end": pieces[-1][1], "label": match[2], "text": match[4]}


def _flag(kind: str, value: list[str]) -> str | None:
    """`Negation T1`, `Negation T1 true` and `Status T1 negated` all set a flag."""
    return flag_named(kind if not value or value[0].casefold() in ("true", "yes") else value[0])


def _lines(document: Document) -> Iterator[str]:
    attributes = 0
    for number, entity in enumerate(document.entities, 1):
        # brat takes an entity that runs over a line end as pieces.
        pieces = re.split(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", entity.text)
        starts = accumulate((len(piece) + 1 for piece in pieces), initial=entity.start)
        offsets = ";".join(f"{start} {start + len(piece)}" for start, piece in zip(starts, pieces, strict=False))
        yield f"T{number}\t{entity.label} {offsets}\t{' '.join(pieces)}"
        for flag, name in _ATTRIBUTES.items():
            if getattr(entity, flag):
                attributes += 1
                yield f"A{attributes}\t{name} T{number}"
    for number, (head, name, tail) in enumerate(links(document), 1):
        yield f"R{number}\t{name} Arg1:T{head + 1} Arg2:T{tail + 1}"
