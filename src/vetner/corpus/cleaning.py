"""Cleaning documents, and removing those that repeat others. Labels move with their text."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from vetner.corpus.noise import RULES, Rule
from vetner.corpus.repeats import SIMILARITY, repeats
from vetner.document import Document, Entity
from vetner.errors import VetnerError
from vetner.formats.losses import with_entities


class Removal(NamedTuple):
    document: Document
    original: Document | None  # what it repeats; None if it has no text left


@dataclass(frozen=True)
class Cleaned:
    documents: list[Document]
    removed: list[Removal]
    # In how many documents there was markup, garbled characters or stray blanks.
    changed: Counter[str]


def clean(documents: Iterable[Document | str], *, similarity: float = SIMILARITY, paragraphs: bool = False) -> Cleaned:
    """Remove markup, garbled characters and stray blanks, and then documents that are empty or repeat one before.

    A repeat with labels is removed only if it marks the same names as the original. With `paragraphs`, each line
    of raw text is a document, so that a book can be labelled and split in pieces.
    """
    changed: Counter[str] = Counter()
    cleaned = []
    for item in documents:
        document = Document(item) if isinstance(item, str) else item
        # A table's columns of these names were read as the text and id, and their old values must not come back.
        document = replace(document, extra={k: v for k, v in document.extra.items() if k not in ("text", "id")})
        kinds = set()
        for rule in RULES:
            if (edited := _applied(rule, document)) is not document:
                kinds.add(rule.kind)
                document = edited
        changed.update(kinds)
        cleaned += _paragraphs(document) if paragraphs else [document]

    kept: dict[int, Document] = {}
    removed = []
    for position, earlier in enumerate(repeats((document.text for document in cleaned), similarity)):
        document = cleaned[position]
        original = next((kept[n] for n in earlier if n in kept and _marks(kept[n]) == _marks(document)), None)
        if original or not document.text:
            removed.append(Removal(document, original))
        else:
            kept[position] = document
    return Cleaned(list(kept.values()), removed, changed)


def _paragraphs(document: Document) -> list[Document]:
    if "\n" not in document.text:
        return [document]
    if document.entities or document.relations:
        raise VetnerError(f"{document.origin}: this text has labels, so it stays whole. Leave --paragraphs out.")
    lines = enumerate(document.text.split("\n"), 1)
    return [replace(_rewritten(document, line), id=f"{document.id or ''}#{number}") for number, line in lines]


def _rewritten(document: Document, text: str) -> Document:
    """The offsets of a table's cells hold only for the text as it was read."""
    return replace(document, text=text, source=document.source and replace(document.source, columns=None))


def _marks(document: Document) -> set[tuple[str, str, bool, bool]]:
    return {(entity.text, entity.label, entity.negated, entity.hypothetical) for entity in document.entities}


def _applied(rule: Rule, document: Document) -> Document:
    """The document itself if the rule changes nothing. What holds an entity, or an edge of one, is left as it is."""
    if not rule.pattern.search(document.text):
        return document
    edges = sorted(edge for entity in document.entities for edge in (entity.start, entity.end))
    spans = {(entity.start, entity.end) for entity in document.entities}
    ends, shifts = [0], [0]

    def edit(match: re.Match[str]) -> str:
        new = rule.replacement(match)
        after = bisect_right(edges, match.start())
        if new == match[0] or match.span() in spans or (after < len(edges) and edges[after] < match.end()):
            return match[0]
        ends.append(match.end())
        shifts.append(shifts[-1] + len(new) - len(match[0]))
        return new

    def moved(entity: Entity) -> Entity:
        start, end = (edge + shifts[bisect_right(ends, edge) - 1] for edge in (entity.start, entity.end))
        return replace(entity, start=start, end=end, text=text[start:end])

    text = rule.pattern.sub(edit, document.text)
    if len(ends) == 1 or any(not moved(entity).text for entity in document.entities):
        return document
    return _rewritten(with_entities(document, moved), text)
