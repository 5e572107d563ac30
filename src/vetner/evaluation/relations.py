"""Matching relations by their texts."""

from collections import defaultdict

from vetner.document import Document, Entity

type Triple = tuple[str, str, str]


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
