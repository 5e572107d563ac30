"""What a format cannot hold, and how a document is made to do without it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import StrEnum

from vetner.document import Document, Entity, Relation


class Loss(StrEnum):
    CROSSING = "crossing"
    NESTING = "nesting"
    NEGATION = "negation"
    RELATIONS = "relations"
    MENTIONS = "mentions"
    SCORES = "scores"
    FIELDS = "fields"
    LINES = "lines"


# Takes a document, and returns those that do without something, or None if it has none of that.
type Reduction = Callable[[Document], list[Document] | None]

MEANINGS = {
    Loss.CROSSING: "of two entities that overlap in part, the first is kept",
    Loss.NESTING: "only the outermost entities are kept",
    Loss.NEGATION: "negated and hypothetical entities become plain ones",
    Loss.RELATIONS: "the relations that it cannot hold are left out",
    Loss.MENTIONS: "a relation keeps its two names, but not which mention of a name it links",
    Loss.SCORES: "scores and canonical names are left out",
    Loss.FIELDS: "the records' other fields are left out",
    Loss.LINES: "each line becomes a text of its own, and tabs become spaces",
}


def uncrossed(document: Document) -> list[Document] | None:
    kept: list[Entity] = []
    ends: list[int] = []
    for entity in document.entities:
        while ends and ends[-1] <= entity.start:
            ends.pop()
        if not ends or entity.end <= ends[-1]:
            kept.append(entity)
            ends.append(entity.end)
    return _keeping(document, kept)


def flat(document: Document) -> list[Document] | None:
    kept: list[Entity] = []
    for entity in document.entities:
        if not kept or kept[-1].end <= entity.start:
            kept.append(entity)
    return _keeping(document, kept)


def affirmed(document: Document) -> list[Document] | None:
    if any(entity.negated or entity.hypothetical for entity in document.entities):
        return [with_entities(document, lambda entity: replace(entity, negated=False, hypothetical=False))]
    return None


def unscored(document: Document) -> list[Document] | None:
    if any(entity.score is not None or entity.concept for entity in document.entities):
        return [with_entities(document, lambda entity: replace(entity, score=None, concept=None))]
    return None


def without_concepts(document: Document) -> list[Document] | None:
    return unscored(document) if any(entity.concept for entity in document.entities) else None


def without_fields(document: Document) -> list[Document] | None:
    return [replace(document, extra={})] if document.extra else None


def without_relations(document: Document) -> list[Document] | None:
    return [replace(document, relations=())] if document.relations else None


def without_unlinked_relations(document: Document) -> list[Document] | None:
    kept = [r for r in document.relations if isinstance(r.head, Entity) and isinstance(r.tail, Entity)]
    return [replace(document, relations=tuple(kept))] if len(kept) < len(document.relations) else None


def without_mentions(document: Document) -> list[Document] | None:
    """A relation that is written by name loses nothing if each name stands for one entity."""
    mentions = _mentions(document.entities if document.relations else ())
    ends = (end for relation in document.relations for end in (relation.head, relation.tail))
    return [document] if any(isinstance(end, Entity) and len(mentions[end.text]) > 1 for end in ends) else None


def by_line(document: Document) -> list[Document] | None:
    """A line end within an entity becomes a space, as does a tab."""
    if document.text and not re.search("[\r\n\t]", document.text):
        return None
    characters = list(document.text.replace("\t", " "))
    for entity in document.entities:
        characters[entity.start : entity.end] = re.sub("[\r\n\t]", " ", entity.text)
    text, starts = "".join(characters), [entity.start for entity in document.entities]
    lines = []
    for line in re.finditer("[^\r\n]+", text):
        held = document.entities[bisect_left(starts, line.start()) : bisect_left(starts, line.end())]
        moved = [
            replace(e, start=e.start - line.start(), end=e.end - line.start(), text=text[e.start : e.end]) for e in held
        ]
        lines.append(replace(document, text=line[0], entities=tuple(moved)))
    return lines


def linked(document: Document) -> Document:
    """Tie each relation that has only names to their nearest two mentions, preferring those that are not negated."""
    mentions = _mentions(document.entities if document.relations else ())

    def candidates(end: Entity | str) -> list[Entity]:
        found = [end] if isinstance(end, Entity) else mentions.get(end, [])
        return [entity for entity in found if not entity.negated] or found

    def nearest(heads: list[Entity], tails: list[Entity]) -> Iterator[tuple[Entity, Entity]]:
        for head in heads:
            after = bisect_left(tails, head.start, key=lambda tail: tail.start)
            yield from ((head, tail) for tail in tails[max(after - 1, 0) : after + 2])

    relations = []
    for relation in document.relations:
        head, tail = min(
            nearest(candidates(relation.head), candidates(relation.tail)),
            key=lambda pair: (pair[0] == pair[1], abs(pair[0].start - pair[1].start)),
            default=(relation.head, relation.tail),
        )
        relations.append(Relation(head, relation.relation, tail))
    return replace(document, relations=tuple(relations))


def with_entities(document: Document, change: Callable[[Entity], Entity]) -> Document:
    """Change each entity, in the relations too."""

    def changed(end: Entity | str) -> Entity | str:
        return end if isinstance(end, str) else change(end)

    relations = [Relation(changed(r.head), r.relation, changed(r.tail)) for r in document.relations]
    return replace(document, entities=tuple(map(change, document.entities)), relations=tuple(relations))


def _keeping(document: Document, kept: list[Entity]) -> list[Document] | None:
    """A relation to an entity that is left out keeps its name."""
    if len(kept) == len(document.entities):
        return None
    names: dict[Entity | str, str] = {entity: entity.text for entity in set(document.entities).difference(kept)}
    relations = [Relation(names.get(r.head, r.head), r.relation, names.get(r.tail, r.tail)) for r in document.relations]
    return [replace(document, entities=tuple(kept), relations=tuple(relations))]


def _mentions(entities: Iterable[Entity]) -> dict[str, list[Entity]]:
    mentions: dict[str, list[Entity]] = {}
    for entity in entities:
        mentions.setdefault(entity.text, []).append(entity)
    return mentions
