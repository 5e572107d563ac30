"""Scoring relations by their texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from vetner.document import Document, Entity
from vetner.evaluation.scores import Report, tallied

type Triple = tuple[str, str, str]


def score_relations(gold: Iterable[Document], predicted: Iterable[Document]) -> Report:
    """Micro-averaged scores over each document's distinct triples. Documents without relation labels are left out."""
    wanted: Counter[str] = Counter()
    given: Counter[str] = Counter()
    correct: Counter[str] = Counter()
    for gold_document, predicted_document in zip(gold, predicted, strict=True):
        if gold_document.relations or gold_document.lists_relations:
            truth, guess = triples(gold_document), triples(predicted_document)
            for counter, found in ((wanted, truth), (given, guess), (correct, matched(truth, guess))):
                counter.update(relation for _, relation, _ in found)
    errors = {"missed": wanted.total() - correct.total(), "spurious": given.total() - correct.total()}
    return tallied(wanted, given, correct, errors)


def triples(document: Document) -> set[Triple]:
    """The distinct (head text, relation, tail text)."""
    return {(_text(each.head), each.relation, _text(each.tail)) for each in document.relations}


def matched(gold: set[Triple], predicted: set[Triple]) -> list[Triple]:
    """The predictions that are right: one head contains the other, and the rest is equal. Each gold one counts once."""
    right = list(gold & predicted)
    unclaimed = defaultdict(list)
    for head, relation, tail in sorted(gold - predicted):
        unclaimed[relation, tail].append(head)
    for head, relation, tail in sorted(predicted - gold):
        heads = unclaimed[relation, tail]
        if (partner := next((other for other in heads if other in head or head in other), None)) is not None:
            heads.remove(partner)
            right.append((head, relation, tail))
    return right


def _text(end: Entity | str) -> str:
    return end if isinstance(end, str) else end.text
