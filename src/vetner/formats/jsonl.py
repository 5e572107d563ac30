"""JSON Lines, the native format: one document a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from vetner.document import Document, Entity, Relation, Source
from vetner.errors import VetnerError
from vetner.files import numbered_lines
from vetner.formats.offsets import resolve_offsets

_FIELDS = ("id", "text", "entities", "relations")
_PARSER = json.JSONDecoder(strict=False)


def recognises(content: str) -> bool:
    return re.match(r'\s*\{\s*"', content) is not None


def read(content: str, name: str, *, labelled: bool = True) -> Iterator[Document]:
    """Read each record. Unless `labelled`, its entities and relations are left out, and need not be there."""
    return read_lines((line for _, line in numbered_lines(content)), name, labelled=labelled)


def read_lines(lines: Iterable[str], name: str, *, labelled: bool = True) -> Iterator[Document]:
    """As `read`, with only one line in memory at a time."""
    for number, record in records(lines, name):
        try:
            document = document_of(record, name, number, labelled)
        except VetnerError as error:
            raise VetnerError(f"{name}:{number}: {error}") from None
        yield document


def records(lines: Iterable[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and its object."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                record = _PARSER.decode(line)
            except (ValueError, RecursionError) as error:
                cause = f"{error.msg} at column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
                raise VetnerError(
                    f"{name}:{number}: this line is not JSON ({cause}). Write one whole object on each line."
                ) from None
            yield number, record if isinstance(record, dict) else {}


def write(document: Document, *, mark_unlabelled: bool = False) -> str:
    """Return the document as one line, without the line break. Relations that nobody labelled may be marked `null`."""
    positions = {entity: position for position, entity in enumerate(document.entities)} if document.relations else {}
    record = {
        "id": document.id,
        "text": document.text,
        "entities": document.entities,
        "relations": [_relation_record(relation, positions) for relation in document.relations],
        **document.extra,
    }
    if mark_unlabelled and not (document.relations or document.lists_relations):
        record["relations"] = None
    if document.source:
        place = {name: value for name in Source.__slots__ if (value := getattr(document.source, name)) is not None}
        record["vetner_source" if "source" in record else "source"] = place
    try:
        line = msgspec.json.format(msgspec.json.encode(record), indent=0).decode()
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can hold
        return json.dumps(msgspec.to_builtins(record))
    # Some readers break lines at these.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def document_of(record: dict[str, Any], name: str, number: int, labelled: bool) -> Document:
    if not isinstance(record.get("text"), str):
        raise VetnerError('this line has no "text" string. Write one object on each line, like {"text": "病猪发热"}.')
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
    origin, source = f"{name}:{number}", _take_source(extra) or (None if labelled else Source(name, row=number))
    identifier, listed = record.get("id", origin), labelled and record.get("relations") is not None
    return Document(record["text"], tuple(entities), tuple(relations), identifier, extra, origin, source, listed)


def _take_source(extra: dict[str, Any]) -> Source | None:
    """Take out the source that `write` put in. A user's own field of that name stays."""
    key = "vetner_source" if "vetner_source" in extra else "source"
    if not isinstance(place := extra.get(key), dict) or place.keys() - Source.__slots__:
        return None
    try:
        source = msgspec.convert(place, Source)
    except msgspec.ValidationError:
        return None
    del extra[key]
    return source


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
