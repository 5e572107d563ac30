"""The results of `vetner corpus`, for people to read."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from rich.console import Console

from vetner.cli.display import _table, _text
from vetner.corpus import Agreement, Cleaned, Problem, Statistics
from vetner.document import Entity

log = logging.getLogger(__name__)

_SHOWN = 20


def show_cleaned(cleaned: Cleaned) -> None:
    for document, original in cleaned.removed:
        _line(f"Removed {document.id}: " + (f"it repeats {original.id}." if original else "it has no text."))
    changed = cleaned.changed
    log.info("Documents that held markup: %d. Garbled characters: %d.", changed["markup"], changed["garbled"])


def show_statistics(whole: Statistics, parts: Mapping[str, Statistics]) -> None:
    columns = {**parts, "all": whole} if len(parts) > 1 else {"count": whole}
    sizes = ("documents", "sentences", "characters", "entities", "nested")
    rows = [[size, *(getattr(part, size) for part in columns.values())] for size in sizes]
    for label in whole.labels if len(parts) > 1 else ():
        rows.append([label, *(part.labels[label].count if label in part.labels else 0 for part in columns.values())])
    rows += [[name, *(part.relations.get(name, 0) for part in columns.values())] for name in whole.relations]
    _show(["", *columns], rows)
    rows = [
        [label, of.count, f"{of.share:.2%}", of.distinct, "、".join(of.examples)] for label, of in whole.labels.items()
    ]
    if rows:
        _show(["label", "count", "share", "distinct", "examples"], [*rows, ["total", whole.entities, "100.00%"]])


def show_agreement(result: Agreement) -> None:
    tallies = [*result.report.labels.items(), ("overall", result.report.overall)]
    rows = [[label, f"{100 * t.f1:.1f}", t.gold, t.predicted, t.correct] for label, t in tallies]
    _show(["label", "F1", "first", "second", "both"], rows)
    _line(f"Documents: {result.documents}. Kappa by character: {result.kappa:.3f}. Flags alike: {result.flags:.1%}.")
    _some(
        [
            f"{document.origin}: at {min(entity.start for entity in first + second)}, "
            f"{_marks(first)} against {_marks(second)}"
            for document, first, second in result.differences
        ]
    )


def show_problems(problems: Sequence[Problem]) -> None:
    for kind, group in groupby(problems, lambda problem: problem.kind):
        _some([f"{p.place}: {'error' if p.is_error else 'warning'} [{kind}] {p.message}" for p in group])
    counts = Counter(problem.is_error for problem in problems)
    _line(f"Errors: {counts[True]}. Warnings: {counts[False]}.")


def _marks(entities: list[Entity]) -> str:
    return " ".join(f"{{{e.text}|{e.label}{'-' * e.negated}{'?' * e.hypothetical}}}" for e in entities) or "nothing"


def _some(lines: list[str]) -> None:
    for line in lines[:_SHOWN]:
        _line(line)
    if len(lines) > _SHOWN:
        _line(f"… and {len(lines) - _SHOWN} more, which --json lists.")


def _line(line: str) -> None:
    print(_text(line).plain)


def _show(headings: list[str], rows: Iterable[Sequence[object]]) -> None:
    table = _table(*headings)
    for column, heading in zip(table.columns, headings, strict=True):
        column.header = _text(heading)
        column.justify = "left" if heading in ("", "label", "examples") else "right"
    for row in rows:
        table.add_row(*(_text(f"{cell:,}" if isinstance(cell, int) else str(cell)) for cell in row))
    Console(highlight=False).print(table)
