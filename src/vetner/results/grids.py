"""Results laid out in rows and columns. Rows wait in a scratch file until it is known which columns there are."""

import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from vetner.document import Document, Entity
from vetner.labels import RELATION_NAMES
from vetner.results.counts import PRESENT, STATUSES, Counts, Finding, label_rank


class Grid(NamedTuple):
    name: str
    headings: list[str]
    rows: Iterable[list[Any]]
    shares: tuple[str, ...] = ()  # the columns to show as percentages


# A column is keyed by its group, which orders it, and its heading.
type Key = tuple[int, str]
type Row = dict[Key, Any]
type MakeRows = Callable[[Document, list[Finding]], list[Row]]

_OWN, _TEXT, _FOUND, _PLACE = 0, 1, 2, 100
_CELL_UNITS = 32_000  # Excel cuts a cell at 32,767 UTF-16 units
_NESTED = (dict, list)
_CONTEXT = 20
_SHARE = "肯定记录占比"


def record_rows(document: Document, found: list[Finding]) -> list[Row]:
    """One row, with a column for each label and status."""
    row = _own_cells(document)
    if not (document.source and document.source.columns is not None and document.extra):
        row[_TEXT, "文本"] = document.text
    elif "text" not in document.extra and "text" in document.source.columns:  # JSON Lines keeps it out of `extra`
        row[_OWN, "text"] = document.text
    concepts: dict[tuple[str, str], dict[str, None]] = {}
    for _, label, concept, status in found:
        concepts.setdefault((label, status), {})[concept] = None
    for (label, status), names in concepts.items():
        group = _FOUND + 20 * STATUSES.index(status) + label_rank(label)
        row[group, label if status == PRESENT else f"{label}（{status}）"] = "、".join(names)
    return [row | _place_cells(document)]


def entity_rows(document: Document, found: list[Finding]) -> list[Row]:
    """A row for each entity, or one with only the record's own cells if it has none."""
    columns = (document.source and document.source.columns) or {}
    shared = _own_cells(document) | _place_cells(document)
    rows = []
    for entity, label, concept, status in found:
        cells = {"实体": entity.text, "类型": label, "标准名": concept, "状态": status, "置信度": entity.score}
        first, last = 0, len(document.text)
        for name, (start, end) in columns.items():
            if start <= entity.start < end:
                cells["所在列"], first, last = name, start, end
        cells["上下文"] = document.text[max(first, entity.start - _CONTEXT) : min(last, entity.end + _CONTEXT)]
        cells["起"], cells["止"] = entity.start - first, entity.end - first
        rows.append(shared | {(_FOUND, name): value for name, value in cells.items()})
    return rows or [shared]


def relation_rows(document: Document, _: list[Finding]) -> list[Row]:
    """A row for each relation, or one with only the record's own cells if it has none."""
    shared = _own_cells(document) | _place_cells(document)
    rows = []
    for relation in document.relations:
        head, tail = relation.head, relation.tail
        assert isinstance(head, Entity) and isinstance(tail, Entity)
        cells = {
            "疾病": head.concept or head.text,
            "关系": RELATION_NAMES[relation.relation],
            "实体": tail.text,
            "标准名": tail.concept or tail.text,
            "上下文": document.text[max(0, tail.start - _CONTEXT) : tail.end + _CONTEXT],
        }
        rows.append(shared | {(_FOUND, name): value for name, value in cells.items()})
    return rows or [shared]


@contextmanager
def tabulate(documents: Iterable[Document], make: MakeRows | None) -> Iterator[list[Grid]]:
    """The grid of the rows that `make` gives, if any, and then that of the counts."""
    counts = Counts()
    keys: Row = {}

    def rows() -> Iterator[Row]:
        for document in documents:
            found = counts.add(document)
            for row in make(document, found) if make else ():
                _fit(row)
                keys.update(row)
                yield row

    with TemporaryFile() as scratch:
        batches = 0
        for batch in batched(rows(), 500, strict=False):
            pickle.dump(batch, scratch)
            batches += 1
        scratch.seek(0)
        order = sorted(keys, key=lambda key: key[0])
        own = {name for group, name in order if group == _OWN}
        headings = [f"{name}（识别）" if group != _OWN and name in own else name for group, name in order]
        cells = (list(map(row.get, order)) for _ in range(batches) for row in pickle.load(scratch))
        name = "实体" if make is entity_rows else "关系" if make is relation_rows else "记录"
        grids = [Grid(name, headings, cells)] if make else []
        yield [*grids, _counts_grid(counts)]


def _counts_grid(counts: Counts) -> Grid:
    headings = ["类型", "标准名", *(f"{status}记录数" for status in STATUSES), "记录总数", _SHARE, "原文写法"]
    total = counts.records
    rows = (
        [
            c.label,
            c.concept,
            c.present,
            c.negated,
            c.hypothetical,
            total,
            round(c.present / total, 4),
            "、".join(c.spellings),
        ]
        for c in counts
    )
    return Grid("统计", headings, rows, (_SHARE,))


def _own_cells(document: Document) -> Row:
    row: Row = {} if document.id in (None, document.origin) else {(_OWN, "id"): document.id}
    for name, value in document.extra.items():
        row[_OWN, name] = value
    return row


def _place_cells(document: Document) -> Row:
    if not (source := document.source):
        return {}
    places = ("来源文件", source.file), ("工作表", source.sheet), ("行号", source.row), ("页码", source.page)
    return {(_PLACE + rank, name): value for rank, (name, value) in enumerate(places) if value is not None}


def _fit(row: Row) -> None:
    """Make each value one that a cell can hold. A long text goes on in further columns."""
    for (group, name), value in [
        cell for cell in row.items() if type(cell[1]) is not str or len(cell[1]) > _CELL_UNITS // 2
    ]:
        if isinstance(value, _NESTED):
            value = row[group, name] = json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and len(value) > _CELL_UNITS // 2:
            size = _CELL_UNITS if max(value) <= "\uffff" else _CELL_UNITS // 2
            for part, start in enumerate(range(0, len(value), size)):
                row[group, f"{name}（续{part}）" if part else name] = value[start : start + size]
