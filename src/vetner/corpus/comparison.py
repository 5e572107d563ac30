"""How far two labellings of the same texts agree."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from vetner.document import Document, Entity
from vetner.errors import VetnerError
from vetner.evaluation import Report, score
from vetner.formats.labellers import Labelling

log = logging.getLogger(__name__)


class Difference(NamedTuple):
    """Overlapping entities on which the two differ, in span, label or flag. One side may have none."""

    document: Document
    first: list[Entity]
    second: list[Entity]


@dataclass(frozen=True)
class Agreement:
    documents: int
    report: Report  # with the first labelling as gold; F1 is the same either way
    kappa: float  # Cohen's, over each character's outermost label
    flags: float  # the share of agreed entities that are also negated or hypothetical alike
    differences: list[Difference]

    def as_dict(self) -> dict[str, Any]:
        def shown(entities: list[Entity]) -> list[dict[str, Any]]:
            fields = ("start", "end", "label", "text", "negated", "hypothetical")
            return [{name: getattr(entity, name) for name in fields} for entity in entities]

        return {
            "documents": self.documents,
            "f1": self.report.overall.f1,
            "kappa": self.kappa,
            "flags": self.flags,
            "labels": {
                label: {"f1": tally.f1, "first": tally.gold, "second": tally.predicted, "both": tally.correct}
                for label, tally in self.report.labels.items()
            },
            "differences": [
                {"id": document.id, "origin": document.origin, "first": shown(first), "second": shown(second)}
                for document, first, second in self.differences
            ],
        }


def agreement(first: Sequence[Document], second: Sequence[Document]) -> Agreement:
    """Compare the documents that both have, matched by text, so that their order and ids do not matter."""
    waiting: dict[str, deque[Document]] = {}
    for document in sorted(second, key=lambda document: str(document.id)):
        waiting.setdefault(document.text.rstrip(), deque()).append(document)
    order = sorted(range(len(first)), key=lambda position: str(first[position].id))
    matches = {n: copies.popleft() for n in order if (copies := waiting.get(first[n].text.rstrip()))}
    if not matches:
        raise VetnerError("The two labellings have no text in common. Give two labellings of the same texts.")
    if len(matches) < max(len(first), len(second)):
        only = (len(first) - len(matches), len(second) - len(matches))
        log.warning("Documents that only one side has are left out: %d of the first, %d of the second.", *only)
    return _compared([(first[position], matches[position]) for position in sorted(matches)])


def labeller_agreement(groups: Iterable[Sequence[Labelling]], labellers: Sequence[str] = ()) -> Agreement:
    """Compare every two labellings of each document from `read_labellings`, or only those by `labellers`."""
    pairs: list[tuple[Document, Document]] = []
    for group in groups:
        ordered = sorted(group, key=lambda one: one.labeller)
        chosen = {one.labeller: one for name in labellers for one in ordered if one.is_by(name)}
        pairs += combinations([one.document for one in (chosen.values() if labellers else ordered)], 2)
    if not pairs:
        raise VetnerError(
            f"No document was labelled twice{' by ' + ' and '.join(labellers) if labellers else ''}. "
            "Give two labellings, or an export in which two people labelled the same tasks."
        )
    return _compared(pairs)


def _compared(pairs: list[tuple[Document, Document]]) -> Agreement:
    shared = alike = 0
    characters: Counter[tuple[str, str]] = Counter()
    differences = []
    for first, second in pairs:
        ours, theirs = _by_span(first), _by_span(second)
        same = {span for span in ours.keys() & theirs.keys() if _flags(ours[span]) == _flags(theirs[span])}
        shared += len(ours.keys() & theirs.keys())
        alike += len(same)
        characters.update(zip(_outer_labels(first), _outer_labels(second), strict=False))
        sides = [(e, side) for side, spans in enumerate((ours, theirs)) for s, e in spans.items() if s not in same]
        differences += _differences(first, sides)
    report = score([first for first, _ in pairs], [second for _, second in pairs])
    return Agreement(len(pairs), report, _kappa(characters), alike / shared if shared else 1.0, differences)


def _by_span(document: Document) -> dict[tuple[int, int, str], Entity]:
    return {(entity.start, entity.end, entity.label): entity for entity in document.entities}


def _flags(entity: Entity) -> tuple[bool, bool]:
    return entity.negated, entity.hypothetical


def _outer_labels(document: Document) -> list[str]:
    labels = [""] * len(document.text)
    for entity in sorted(document.entities, key=lambda entity: (len(entity.text), entity.label)):
        labels[entity.start : entity.end] = [entity.label] * len(entity.text)
    return labels


def _kappa(table: Counter[tuple[str, str]]) -> float:
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    for (row, column), count in table.items():
        rows[row] += count
        columns[column] += count
    total, observed = table.total(), sum(table[label, label] for label in rows)
    chance = sum(count * columns[label] for label, count in rows.items())
    return 1.0 if observed == total else (observed * total - chance) / (total**2 - chance)


def _differences(document: Document, sides: list[tuple[Entity, int]]) -> list[Difference]:
    found: list[Difference] = []
    covered = 0
    for entity, side in sorted(sides, key=lambda item: (item[0].start, -item[0].end)):
        if entity.start >= covered:
            found.append(Difference(document, [], []))
        (found[-1].second if side else found[-1].first).append(entity)
        covered = max(covered, entity.end)
    return found
