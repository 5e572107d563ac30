"""Exact-span precision, recall and F1, and the errors by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from vetner.document import Document
from vetner.evaluation.scheme import Key, Scheme

ERROR_KINDS = ("missed", "spurious", "boundary", "label")


@dataclass(frozen=True)
class Tally:
    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}


@dataclass(frozen=True)
class Report:
    overall: Tally
    labels: dict[str, Tally]
    errors: dict[str, int]

    def as_dict(self) -> dict[str, Any]:
        labels = {label: tally.as_dict() for label, tally in self.labels.items()}
        return {**self.overall.as_dict(), "labels": labels, "errors": self.errors}

    def rows(self) -> list[list[str]]:
        """The table of scores in percent, with its heading."""
        return [["label", "precision", "recall", "F1", "gold", "predicted"]] + [
            [label, *(f"{100 * value:.1f}" for value in (t.precision, t.recall, t.f1)), str(t.gold), str(t.predicted)]
            for label, t in [*self.labels.items(), ("overall", self.overall)]
        ]


def score(gold: Iterable[Document], predicted: Iterable[Document], scheme: Scheme | None = None) -> Report:
    """Micro-averaged scores over exact (start, end, label), nested entities included."""
    scheme = scheme or Scheme()
    wanted: Counter[str] = Counter()
    given: Counter[str] = Counter()
    correct: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    for gold_document, predicted_document in zip(gold, predicted, strict=True):
        truth, guess = scheme.spans(gold_document), scheme.spans(predicted_document)
        for counter, spans in ((wanted, truth), (given, guess), (correct, truth & guess)):
            counter.update(label for _, _, label in spans)
        errors.update(_error_kinds(truth - guess, guess - truth))
    return tallied(wanted, given, correct, {kind: errors[kind] for kind in ERROR_KINDS})


def tallied(wanted: Counter[str], given: Counter[str], correct: Counter[str], errors: dict[str, int]) -> Report:
    return Report(
        Tally(wanted.total(), given.total(), correct.total()),
        {label: Tally(wanted[label], given[label], correct[label]) for label in sorted(wanted | given)},
        errors,
    )


def _error_kinds(missed: set[Key], spurious: set[Key]) -> Iterator[str]:
    """Pair gold and predicted spans one to one: first those of one extent, then overlapping ones of one label."""
    by_extent: defaultdict[tuple[int, int], list[Key]] = defaultdict(list)
    for span in sorted(spurious):
        by_extent[span[:2]].append(span)
    unpaired: list[Key] = []
    for span in sorted(missed):
        if by_extent[span[:2]]:
            by_extent[span[:2]].pop()
            yield "label"
        else:
            unpaired.append(span)

    by_label: defaultdict[str, list[Key]] = defaultdict(list)  # each a stack, with the earliest span on top
    for span in sorted((span for spans in by_extent.values() for span in spans), reverse=True):
        by_label[span[2]].append(span)
    for start, end, label in unpaired:
        rivals = by_label[label]
        while rivals and rivals[-1][1] <= start:
            rivals.pop()
            yield "spurious"
        if rivals and rivals[-1][0] < end:
            rivals.pop()
            yield "boundary"
        else:
            yield "missed"
    yield from ("spurious" for rivals in by_label.values() for _ in rivals)
