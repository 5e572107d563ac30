"""Choosing among several labellings of one document."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from vetner.document import Document, Entity, Relation
from vetner.errors import VetnerError

log = logging.getLogger(__name__)

MAJORITY = "majority"


class Standing(IntEnum):
    UNTOUCHED = 0  # doccano lists every text in every labeller's file, labelled or not
    LABELLED = 1
    GROUND_TRUTH = 2


class Labelling(NamedTuple):
    document: Document
    labeller: str
    standing: Standing = Standing.LABELLED
    by_text: bool = False  # a labelling tool's record has no id, so that its text alone says which document it is

    def is_by(self, name: str) -> bool:
        """A labeller who is known by a file's path also answers to any part of it."""
        return f"/{name.replace('\\', '/').strip('/')}/" in f"/{self.labeller}/"


def grouped(labellings: Iterable[Labelling]) -> list[list[Labelling]]:
    """Labellings are of one document if they have the same id and text, and different labellers."""
    groups: dict[tuple[str, str, int], list[Labelling]] = {}
    seen: Counter[tuple[str, str, str]] = Counter()
    for labelling in labellings:
        key = ("" if labelling.by_text else str(labelling.document.id), labelling.document.text)
        seen[*key, labelling.labeller] += 1
        groups.setdefault((*key, seen[*key, labelling.labeller]), []).append(labelling)
    return [[one for one in group if one.standing] or group for group in groups.values()]


def choose(groups: Sequence[Sequence[Labelling]], preferred: str | Sequence[str] = ()) -> list[Document]:
    """One document for each group. `preferred` lists labellers, and may end in `majority`."""
    names = [preferred] if isinstance(preferred, str) else preferred
    chosen = [_chosen(group, names) for group in groups]
    if disputed := [group for group, document in zip(groups, chosen, strict=True) if document is None]:
        first = disputed[0]
        raise VetnerError(
            f"{first[0].document.origin}: the labellers {' and '.join(one.labeller for one in first)} disagree "
            f"(documents in dispute: {len(disputed)}). Choose with --labeller {first[0].labeller}, repeated for your "
            f"next choices, or --labeller {MAJORITY}. `vetner corpus agreement` lists the differences."
        )
    rivals = [one for group in groups if len(group) > 1 for one in group]
    for name in names:
        if rivals and name != MAJORITY and not any(one.is_by(name) for one in rivals):
            log.warning("%s is not one of the labellers, such as %s.", name, rivals[0].labeller)
    return [document for document in chosen if document is not None]


def _chosen(group: Sequence[Labelling], names: Sequence[str]) -> Document | None:
    if len(group) == 1:
        return group[0].document
    best = max(one.standing for one in group)
    documents = [one.document for one in group if one.standing == best]
    for name in names:
        if name == MAJORITY:
            return _majority(documents)
        if own := [one for one in group if one.is_by(name)]:
            return _chosen(own, ())
    agreed = len({(frozenset(document.entities), frozenset(document.relations)) for document in documents}) == 1
    return documents[0] if agreed else None


def _majority(documents: Sequence[Document]) -> Document:
    """The spans that more than half marked, each with the flags that most of those gave it, and so for relations."""
    votes: dict[object, list[Entity]] = {}
    for document in documents:
        for span, entity in {_span(entity): entity for entity in document.entities}.items():
            votes.setdefault(span, []).append(entity)
    kept: dict[object, Entity] = {
        span: replace(
            marks[0],
            negated=2 * sum(mark.negated for mark in marks) > len(marks),
            hypothetical=2 * sum(mark.hypothetical for mark in marks) > len(marks),
        )
        for span, marks in votes.items()
        if 2 * len(marks) > len(documents)
    }
    facts = Counter(
        fact
        for document in documents
        for fact in dict.fromkeys((_span(r.head), r.relation, _span(r.tail)) for r in document.relations)
    )
    relations = [
        Relation(head if isinstance(head, str) else kept[head], name, tail if isinstance(tail, str) else kept[tail])
        for (head, name, tail), count in facts.items()
        if 2 * count > len(documents)
    ]
    return replace(documents[0], entities=tuple(kept.values()), relations=tuple(relations))


def _span(entity: Entity | str) -> tuple[int, int, str] | str:
    return entity if isinstance(entity, str) else (entity.start, entity.end, entity.label)
