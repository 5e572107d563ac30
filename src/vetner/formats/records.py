"""What the labelling tools' formats share: JSON records in any layout, and the native record as a go-between."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from vetner.document import Document, Entity
from vetner.errors import VetnerError
from vetner.formats import jsonl

type Record = dict[str, Any]

UNREAD = "unread"  # the field that keeps what a tool stored beside entities and relations, such as notes
FLAGS = ("negated", "hypothetical")
_FLAG_NAMES = dict.fromkeys(("negated", "negation", "否定"), "negated") | dict.fromkeys(
    ("hypothetical", "speculation", "待定"), "hypothetical"
)
_NEXT_VALUE = re.compile(r"[^\s,\[\]]")


def recognises(content: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"', content) is not None


def parse(content: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each value with its `file:line`, whether values stand one on a line, run over several, or are in an array."""
    decoder = json.JSONDecoder(strict=False)
    line_end = "\n" if "\n" in content else "\r"
    line, start, end = 1, 0, 0
    while found := _NEXT_VALUE.search(content, end):
        line += content.count(line_end, start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(content, start)
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}: line {error.lineno}" if isinstance(error, json.JSONDecodeError) else error
            raise VetnerError(f"{name}:{line}: this is not JSON ({cause}). Mend it, or export it again.") from None
        yield f"{name}:{line}", value
    if content.lstrip().startswith("[") and "]" not in content[end:]:
        raise VetnerError(f"{name}:{line}: the file ends before its list of records does. Export it again.")


def dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def native(record: Any, origin: str) -> Document:
    """Check and read a record of the native format."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise VetnerError('this record has no "text" string. Give each record one, like {"text": "病猪发热"}.')
    return replace(jsonl.document_of({"id": origin} | record, origin, 0, labelled=True), origin=origin)


def translated(record: Record, origin: str, extra: Mapping[str, Any]) -> Document:
    """Read a tool's record that was put in native form. An entity that was marked twice counts once."""
    document = native(record, origin)
    return replace(document, entities=tuple(dict.fromkeys(document.entities)), extra=extra)


def link(positions: Mapping[str, int], head: object, name: object, tail: object) -> Record:
    """A native relation from the ids that a tool gave to two entities."""
    for end in (head, tail):
        if str(end) not in positions:
            raise VetnerError(f"the relation {name} links {end}, which is no entity here. Mend or remove it.")
    return {"head_index": positions[str(head)], "relation": name, "tail_index": positions[str(tail)]}


def links(document: Document) -> list[tuple[int, str, int]]:
    """The relations between entities, with those as positions."""
    at: dict[Entity | str, int] = {entity: position for position, entity in enumerate(document.entities)}
    return [(at[relation.head], relation.relation, at[relation.tail]) for relation in document.relations]


def flag_named(name: object) -> str | None:
    return _FLAG_NAMES.get(str(name).casefold())


def listed(record: Record, key: str) -> list[Record]:
    items = record.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise VetnerError(f'"{key}" is not a list of objects. Export the file again, or mend it.')
    return items
