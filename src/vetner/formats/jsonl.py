"""JSON Lines, the native format: one document a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from vetner.document import Document, Entity, Relation
from vetner.errors import VetnerError, located
from vetner.files import numbered_lines
from vetner.formats.offsets import resolve_offsets

_FIELDS = ("id", "text", "entities", "relations")


def recognises(content: str) -> bool:
    return re.match(r'\s*\{\s*"', content) is not None


def read(content: str, name: str, *, labelled: bool = True) -> Iterator[Document]:
    """Read each record. Unless `labelled`, its entities and relations are left out, and need not be there."""
    for number, line in numbered_lines(content):
        if line.strip():
            origin = f"{name}:{number}"
            with located(origin):
                document = _document(_record(line), origin, labelled)
            yield document


def write(document: Document) -> str:
    """Return the document as one line, without the line break."""
    positions = {entity: position for position, entity in enumerate(document.entities)} if document.relations else {}
    record = {
        "id": document.id,
        "text": document.text,
        "entities": [{name: getattr(entity, name) for name in Entity.__slots__} for entity in document.entities],
        "relations": [_relation_record(relation, positions) for relation in document.relations],
        **document.extra,
    }
    # Escaped, because some readers break lines at the first three and UTF-8 cannot hold the rest.
    return re.sub(
        "[\x85\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", json.dumps(record, ensure_ascii=False)
    )


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise VetnerError(f"this line is not JSON ({cause}). Write one whole object on each line.") from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise VetnerError('this line has no "text" string. Write one object on each line, like {"text": "病猪发热"}.')
    return record


def _document(record: dict[str, Any], origin: str, labelled: bool) -> Document:
    entities: list[Entity] = []
    relations: list[Relation] = []
    if labelled:
        if not isinstance(record.get("entities"), list):
            raise VetnerError('this record has no "entities" list. Add one, empty if the text has no entities.')
        if not isinstance(record.get("relations") or [], list):
            raise VetnerError('"relations" is not a list. Make it one, or leave it out.')
        entities = resolve_offsets(record["text"], [_entity(item) for item in record["entities"]])
        relations = [_relation(item, entities) for item in record.get("relations") or []]
    extra = {key: value for key, value in record.items() if key not in _FIELDS}
    return Document(record["text"], tuple(entities), tuple(relations), record.get("id", origin), extra, origin)


def _entity(item: Any) -> Entity:
    match item:
        case [start, end, label]:
            return _entity({"start": start, "end": end, "label": label})
        case {"start": start, "end": end, "label": str(label)} if label.strip() and all(map(_is_offset, (start, end))):
            start, end = int(float(start)), int(float(end))
            negated, hypothetical = item.get("negated") or False, item.get("hypothetical") or False
            if negated not in (True, False) or hypothetical not in (True, False):
                raise VetnerError(f'in {_shown(item)}, write "negated" and "hypothetical" as true or false, unquoted.')
            text, score, concept = str(item.get("text") or ""), item.get("score"), item.get("concept")
            return Entity(start, end, label.strip(), text, score, concept, bool(negated), bool(hypothetical))
    raise VetnerError(f'{_shown(item)} is not an entity. Write it like {{"start": 0, "end": 2, "label": "disease"}}.')


def _is_offset(value: Any) -> bool:
    """A whole number, also as data frames and spreadsheets write it: 2, 2.0 or "2"."""
    return re.fullmatch(r"-?[0-9]{1,15}(\.0*)?", str(value)) is not None


def _relation(item: Any, entities: list[Entity]) -> Relation:
    match item:
        case {"head_index": int(head), "relation": str(name), "tail_index": int(tail)}:
            if 0 <= head < len(entities) and 0 <= tail < len(entities):
                return Relation(entities[head], name, entities[tail])
        case {"head": str(head), "relation": str(name), "tail": str(tail)}:
            return Relation(head, name, tail)
    raise VetnerError(
        f'{_shown(item)} is not a relation. Give its "relation", and either the "head" and "tail" texts '
        'or their "head_index" and "tail_index" in "entities".'
    )


def _relation_record(relation: Relation, positions: dict[Entity, int]) -> dict[str, Any]:
    record: dict[str, Any] = {"head": relation.head, "relation": relation.relation, "tail": relation.tail}
    for side, value in (("head", relation.head), ("tail", relation.tail)):
        if isinstance(value, Entity):
            record |= {side: value.text, f"{side}_index": positions[value]}
    return record


def _shown(item: Any) -> str:
    return json.dumps(item, ensure_ascii=False)[:200]
