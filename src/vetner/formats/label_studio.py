"""Label Studio: its JSON and JSON-MIN exports, tasks to import, and the labelling config that they need."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats.labellers import Labelling, Standing
from vetner.formats.records import FLAGS, UNREAD, Record, dumps, flag_named, link, links, listed, translated
from vetner.labels import LIVESTOCK_LABELS

_UNNAMED_RELATION = "related"
_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_COLOURS = ("#d62728", "#ff7f0e", "#2ca02c", "#e377c2", "#9467bd", "#1f77b4", "#17becf", "#bcbd22")
_CHINESE = {label.name: label.chinese for label in LIVESTOCK_LABELS} | {"negated": "否定", "hypothetical": "待定"}


def recognises(record: Record) -> bool:
    if "entities" in record:
        return False
    return _is_task(record) or "annotation_id" in record or any(map(_is_spans, record.values()))


def read(task: Record, origin: str, seen: Counter[tuple[str, str]]) -> list[Labelling]:
    """The task's annotations, apart from cancelled ones. `seen` counts each labeller's annotations of a task."""
    if not _is_task(task):
        task = _from_minimal(task)
    data = task["data"]
    labellings = []
    for annotation in listed(task, "annotations") or listed(task, "completions"):
        if any(annotation.get(key) for key in ("was_cancelled", "skipped")):
            continue
        results = listed(annotation, "result")
        field = _text_field(data, results)
        entities, relations, unread = _regions(results)
        identifier = data.get("id", task.get("id", origin))
        record = {"id": identifier, "text": data[field], "entities": entities, "relations": relations}
        extra = {key: value for key, value in data.items() if key != field and key not in record}
        unread += [{key: data[key]} for key in record if key in data and key not in (field, "id")]
        who = annotation.get("completed_by") or "unnamed"
        name = str(who.get("email") or who.get("id") if isinstance(who, dict) else who)
        seen[turn := (f"{task.get('id', origin)} {identifier}", name)] += 1
        labellings.append(
            Labelling(
                translated(record, origin, extra | ({UNREAD: unread} if unread else {})),
                name if seen[turn] == 1 else f"{name}.{seen[turn]}",
                Standing.GROUND_TRUTH if annotation.get("ground_truth") else Standing.LABELLED,
                by_text=identifier == origin,
            )
        )
    return labellings


def task(document: Document, certainty: float | None = None) -> Record:
    """With a `certainty`, the labels are a prediction for a labeller to correct; else a finished annotation."""
    data = {**document.extra, "text": document.text} | ({} if document.id is None else {"id": document.id})
    result = {"result": list(_results(document))}
    if certainty is None:
        return {"data": data, "annotations": [result]}
    return {"data": data, "predictions": [{"model_version": "vetner", "score": certainty, **result}]}


def write(tasks: Iterable[Record]) -> Iterator[str]:
    yield "["
    for position, item in enumerate(tasks):
        yield ("," if position else "") + "\n" + dumps(item)
    yield "\n]\n"


def config(documents: Sequence[Document], labels: Iterable[str] = ()) -> str:
    """The labelling config for these documents' labels and relations, and any further `labels`."""
    used = {*labels, *(entity.label for document in documents for entity in document.entities)}
    names = [name for name in _CHINESE if name in used] + sorted(used - _CHINESE.keys())
    relations = sorted({relation.relation for document in documents for relation in document.relations})

    def option(tag: str, name: str, more: str = "") -> str:
        shown = f' html="{_CHINESE[name]} {name}"' if name in _CHINESE else ""
        return f'    <{tag} value="{escape(name)}"{shown}{more}/>'

    lines = [
        "<View>",
        "  <Style>.htx-text { white-space: pre-wrap; }</Style>",
        '  <Labels name="label" toName="text">',
        *(option("Label", name, f' background="{_COLOURS[n % len(_COLOURS)]}"') for n, name in enumerate(names)),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        '  <Choices name="status" toName="text" perRegion="true" choice="multiple" showInline="true">',
        *(option("Choice", flag) for flag in FLAGS),
        "  </Choices>",
    ]
    if relations:
        lines += ["  <Relations>", *(option("Relation", name) for name in relations), "  </Relations>"]
    return "\n".join([*lines, "</View>\n"])


def _results(document: Document) -> Iterator[Record]:
    for position, entity in enumerate(document.entities):
        span = {"start": entity.start, "end": entity.end, "text": entity.text}
        region = {"id": f"e{position}", "to_name": "text"}
        score = {} if entity.score is None else {"score": entity.score}
        yield region | {"from_name": "label", "type": "labels", "value": span | {"labels": [entity.label]}} | score
        if flags := [flag for flag in FLAGS if getattr(entity, flag)]:
            yield region | {"from_name": "status", "type": "choices", "value": span | {"choices": flags}}
    for head, name, tail in links(document):
        yield {"type": "relation", "from_id": f"e{head}", "to_id": f"e{tail}", "direction": "right", "labels": [name]}


def _regions(results: list[Record]) -> tuple[list[Record], list[Record], list[Record]]:
    """Entities and relations in native form, and the results that are neither."""
    entities: list[Record] = []
    positions: dict[str, int] = {}
    flags: dict[str, Record] = {}
    regions: list[str] = []
    arrows: list[tuple[Any, Any, Any]] = []
    unread: list[Record] = []
    for number, result in enumerate(results):
        region = str(result.get("id", f"unnamed {number}"))
        match result:
            case {"type": "labels", "value": {"labels": [_, *_] as labels} as value} if "startOffset" not in value:
                positions.setdefault(region, len(entities))
                entities += [{**value, "label": label, "score": result.get("score")} for label in labels]
                regions += [region] * len(labels)
                if result.get("meta"):
                    unread.append(result)
            case {"type": "labels" | "hypertextlabels" | "paragraphlabels"}:
                raise VetnerError(
                    f"the region {region} has no label, or is not on a <Text> tag: {dumps(result.get('value'))[:120]}. "
                    "Label or delete it in Label Studio, on plain text, and export again."
                )
            case {"type": "choices", "value": {"start": _, "choices": list(choices)}} if all(map(flag_named, choices)):
                flags.setdefault(region, {}).update({str(flag_named(choice)): True for choice in choices})
            case {"type": "relation", "from_id": head, "to_id": tail}:
                ends = {"left": [(tail, head)], "bi": [(head, tail), (tail, head)]}.get(str(result.get("direction")))
                names = result.get("labels") or _UNNAMED_RELATION
                names = names if isinstance(names, list) else [names]
                arrows += [(first, name, second) for name in names for first, second in ends or [(head, tail)]]
            case _:
                unread.append(result)
    flagged = [entity | flags.get(region, {}) for entity, region in zip(entities, regions, strict=True)]
    return flagged, [link(positions, *arrow) for arrow in arrows], unread


def _text_field(data: Record, results: list[Record]) -> str:
    """The export does not say which field was shown, so it is the one that the results name or quote."""
    fields = [key for key, value in data.items() if isinstance(value, str) and key != "id"]
    spans = [(result, value) for result in results if isinstance(value := result.get("value"), dict) and "end" in value]
    shown = {str(result.get("to_name")) for result, _ in spans}
    if len(shown) > 1:
        raise VetnerError(
            f"this task has labels on several texts ({', '.join(sorted(shown))}). Label one in each task."
        )
    quotes = [str(value.get("text") or "") for _, value in spans]
    fields = [key for key in fields if all(quote in data[key] for quote in quotes)] or fields
    for found in ([key for key in fields if key in shown], [key for key in fields if key == "text"], fields):
        if len(found) == 1:
            return found[0]
    raise VetnerError(
        f'it is unclear which field of "data" is the text ({", ".join(data)}). Rename that one to "text".'
    )


def _is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def _is_spans(value: Any) -> bool:
    return (
        isinstance(value, list) and bool(value) and all(isinstance(item, dict) and "labels" in item for item in value)
    )


def _from_minimal(row: Record) -> Record:
    """A task from a row of JSON-MIN, which is one annotation. It lists a region's choices without the region."""
    data = {key: value for key, value in row.items() if key not in _BOOKKEEPING and not _is_spans(value)}
    if any(flag in dumps(data.get("status")) for flag in FLAGS):
        raise VetnerError("JSON-MIN does not say which entity is negated or hypothetical. Export as JSON instead.")
    results = [{"type": "labels", "value": span} for value in row.values() if _is_spans(value) for span in value]
    annotations = [{"result": results, "completed_by": row.get("annotator")}]
    task = {"data": data, "annotations": annotations if results or row.get("annotation_id") else []}
    return task | ({"id": row["id"]} if "id" in row else {})
