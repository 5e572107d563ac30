"""A user's own list of names to add and to block, which overrules the model."""

import logging
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from vetner.errors import VetnerError, located
from vetner.extraction.overlaps import Overlaps
from vetner.labels import LIVESTOCK_LABELS, NESTINGS
from vetner.lexicon import Lexicon, Term
from vetner.lexicon.concepts import default_concepts
from vetner.lexicon.rows import read_rows
from vetner.runtime.decoder import Span
from vetner.text.fold import fold

log = logging.getLogger(__name__)

_BLOCK = ("block", "-", "屏蔽")


class Entry(NamedTuple):
    label: str | None  # None blocks the name
    concept: str = ""


class UserTerms:
    def __init__(self, entries: dict[str, Entry]) -> None:
        self._entries = entries
        self._added = Lexicon([Term(text, entry.label) for text, entry in entries.items() if entry.label])

    def concept(self, folded: str) -> str | None:
        """The concept that the user gave the name, under its canonical name if vetner knows it as an alias."""
        label, concept = self._entries.get(folded, Entry(None))
        if label and default_concepts().is_listed(fold(concept), label):
            return default_concepts().link(fold(concept), label)
        return concept or None

    def apply(self, folded: str, spans: Sequence[Span]) -> list[Span]:
        """Take out the blocked spans and put in the terms. A term gives way only to a longer name that is listed."""
        kept = {span for span in spans if self._entries.get(folded[span.start : span.end]) != Entry(None)}
        terms = list(self._matches(folded))
        overlapping = Overlaps(kept if terms else ())
        for term in terms:
            rivals = {span for span in overlapping(term) if not (_nests(term, span) or _nests(span, term))}
            if not any(
                _within(term, span) and default_concepts().is_listed(folded[span.start : span.end], span.label)
                for span in rivals
            ):
                kept -= rivals
                kept.add(term)
        return list(kept)

    def _matches(self, folded: str) -> Iterator[Span]:
        """Leftmost and then longest, and never part of a longer word in Latin letters."""
        covered = 0
        for index, start, end in sorted(self._added.matches(folded), key=lambda match: (match[1], -match[2])):
            edges = (folded[max(edge - 1, 0) : edge + 1] for edge in (start, end))
            if start >= covered and not any(len(pair) == 2 and pair.isascii() and pair.isalpha() for pair in edges):
                yield Span(start, end, self._added.terms[index].label, 1.0)
                covered = end


def _within(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]


def _nests(inner: Span, outer: Span) -> bool:
    return _within(inner, outer) and (outer.label, inner.label) in NESTINGS


def read_user_terms(path: Path, labels: Collection[str]) -> UserTerms:
    """Read rows of term, label and concept, for a model that has `labels`."""
    spellings = {label.chinese: label.name for label in LIVESTOCK_LABELS if label.name in labels}
    spellings |= {fold(label): label for label in labels}
    entries: dict[str, Entry] = {}
    for number, row in read_rows(path, ("term", "label", "concept")):
        text, written = fold(row["term"]).strip(), row.get("label", "")
        with located(f"{path}:{number}"):
            entry = (
                Entry(None) if fold(written) in _BLOCK else Entry(_label(written, spellings), row.get("concept", ""))
            )
            if entries.setdefault(text, entry) != entry:
                raise VetnerError(f"{row['term']} is listed earlier with another label or concept. Keep one line.")
    if new := {entry.label for entry in entries.values() if entry.label}.difference(labels):
        log.warning("%s: the model has no label %s; only these terms will carry it.", path, ", ".join(sorted(new)))
    return UserTerms(entries)


def _label(written: str, spellings: dict[str, str]) -> str:
    folded = fold(written)
    if label := spellings.get(folded) or spellings.get(folded.replace(" ", "_").replace("-", "_")):
        return label
    if not folded:
        choices = ", ".join(dict.fromkeys(spellings.values()))
        raise VetnerError(f"this term has no label. After a comma, write one of {choices}, or block.")
    if near := get_close_matches(folded, [*spellings, *_BLOCK], 1, cutoff=0.75):
        raise VetnerError(f"{written!r} is not a label. Did you mean {near[0]!r}?")
    return written
