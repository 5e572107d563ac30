"""doccano's JSON Lines: `label` triples in a plain project, or `entities` and `relations` in one with relations."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats.offsets import utf16_offsets
from vetner.formats.records import Record, dumps, link, links, listed, translated

_SPAN_FIELDS = ("entities", "label", "labels", "annotations")


class Offsets(StrEnum):
    UTF16 = "utf-16"
    CODE_POINTS = "code-points"


def recognises(record: Record) -> bool:
    if "entities" not in record:
        return any(isinstance(record.get(key), list) for key in _SPAN_FIELDS)
    spans = record["entities"]
    if spans == []:
        return "Comments" in record or record.get("offsets") == Offsets.UTF16
    return isinstance(spans, list) and isinstance(spans[0], dict) and "start_offset" in spans[0]


def read(record: Record, origin: str, offsets: Offsets | None = None) -> Document:
    text_field = "data" if "data" in record and "text" not in record else "text"
    span_field = next(key for key in _SPAN_FIELDS if isinstance(record.get(key), list))
    text, entities = record.get(text_field), [_entity(item) for item in record[span_field]]
    if isinstance(text, str) and max(text, default="") > "\uffff" and not all(item.get("text") for item in entities):
        entities = _in_code_points(text, entities, Offsets.UTF16 if record.get("offsets") == Offsets.UTF16 else offsets)
    positions = {str(entity.get("id")): position for position, entity in enumerate(entities)}
    relations = [
        link(positions, item.get("from_id"), item.get("type"), item.get("to_id"))
        for item in listed(record, "relations")
    ]
    known = (text_field, span_field, "id", "text", "relations")
    spent: tuple[object, ...] = (("Comments", []), ("offsets", Offsets.UTF16))
    extra = {key: value for key, value in record.items() if key not in known and (key, value) not in spent}
    native = {"id": record.get("id", origin), "text": text, "entities": entities, "relations": relations}
    return translated(native, origin, extra)


def write(documents: Sequence[Document]) -> Iterator[str]:
    with_relations = any(document.relations for document in documents)
    for document in documents:
        record = {"id": document.id, "text": document.text}
        record |= {key: value for key, value in document.extra.items() if key not in record}
        units: Sequence[int] = range(len(document.text) + 1)
        if max(document.text, default="") > "\uffff":  # doccano keeps this field, and so its export says how it counts
            units, record["offsets"] = utf16_offsets(document.text), Offsets.UTF16
        spans = [(units[entity.start], units[entity.end], entity.label) for entity in document.entities]
        labels: Record = {"label": spans}
        if with_relations:
            labels = {
                "entities": [
                    {"id": number, "start_offset": start, "end_offset": end, "label": label}
                    for number, (start, end, label) in enumerate(spans)
                ],
                "relations": [
                    {"id": number, "from_id": head, "to_id": tail, "type": name}
                    for number, (head, name, tail) in enumerate(links(document))
                ],
            }
        if clashes := document.extra.keys() & labels.keys():
            raise VetnerError(f'doccano has its own use for the field "{min(clashes)}". Rename that field.')
        yield dumps(record | labels) + "\n"


def _entity(item: Any) -> Record:
    match item:
        case [start, end, label]:
            return {"start": start, "end": end, "label": label}
        case {"label": int(number), "start_offset": _}:
            raise VetnerError(f'the label {number} is a number, not a name. Export as "JSONL (Text-Labels)" instead.')
        case {"start_offset": start, "end_offset": end}:
            return {**item, "start": start, "end": end}
        case {"start": _, "end": _}:
            return dict(item)
    raise VetnerError(f'{dumps(item)[:200]} is not a span. Write it like [0, 2, "disease"].')


def _in_code_points(text: str, entities: list[Record], counted: Offsets | None) -> list[Record]:
    """doccano counts an emoji or a rare character as two, and scripts that write its format mostly as one."""
    positions = {unit: position for position, unit in enumerate(utf16_offsets(text))}
    edges = [entity[side] for entity in entities for side in ("start", "end")]
    if not all(isinstance(edge, int) for edge in edges):
        raise VetnerError("an offset is not a whole number. Write offsets without quotes or a decimal point.")
    if counted == Offsets.CODE_POINTS or not all(edge in positions for edge in edges):
        if counted == Offsets.UTF16:
            raise VetnerError("an offset in UTF-16 units lies inside a character or past the text. Mend it.")
        return entities
    if counted != Offsets.UTF16 and all(edge <= len(text) for edge in edges) and any(positions[e] != e for e in edges):
        raise VetnerError(
            f"the text holds {next(c for c in text if c > '\uffff')}, which doccano counts as two characters and most "
            "scripts as one, so its offsets are ambiguous. Run `vetner corpus convert` on the file, with --offsets "
            "utf-16 if doccano exported it, or else --offsets code-points."
        )
    return [entity | {side: positions[entity[side]] for side in ("start", "end")} for entity in entities]
