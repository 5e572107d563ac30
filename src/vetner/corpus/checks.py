"""Finding what would spoil training, or the scores that follow it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vetner.corpus.repeats import repeats
from vetner.document import Document, Entity
from vetner.formats.losses import uncrossed
from vetner.text.fold import fold

RARE = 10
_ERRORS = ("unreadable", "crossing", "overlap")
_PUNCTUATION = "。,、;:!?"  # as folded


class Problem(NamedTuple):
    kind: str
    place: str
    message: str

    @property
    def is_error(self) -> bool:
        """An error stops training or makes scores wrong. The rest may be meant."""
        return self.kind in _ERRORS


def check(parts: Sequence[Document] | Mapping[str, Sequence[Document]], *, rare: int = RARE) -> list[Problem]:
    """Check a corpus, or its named parts with the training data first. Errors come first."""
    parts = parts if isinstance(parts, Mapping) else {"the data": parts}
    documents = [document for part in parts.values() for document in part]
    problems = [
        *(problem for document in documents for problem in _spans(document)),
        *_two_ways(documents),
        *_repeats(documents, [name for name, part in parts.items() for _ in part]),
        *_rare_labels(parts, rare),
    ]
    return sorted(problems, key=lambda problem: (not problem.is_error, problem.kind))


def _spans(document: Document) -> Iterator[Problem]:
    def problem(kind: str, entity: Entity, message: str) -> Problem:
        return Problem(kind, _place(document), f"{entity.text[:40]!r} ({entity.start} to {entity.end}) {message}")

    kept = set((uncrossed(document) or [document])[0].entities)
    seen = set()
    for entity in document.entities:
        text = fold(entity.text)
        if entity not in kept:
            yield problem("crossing", entity, "overlaps another entity in part. Shorten one, or remove it.")
        if (span := (entity.start, entity.end)) in seen:
            yield problem("span", entity, "is marked twice. Keep one mark.")
        elif text != text.strip(" \n" + _PUNCTUATION):
            yield problem("span", entity, "begins or ends with a blank or punctuation. Trim it.")
        elif "\n" in text or "。" in text:
            yield problem("span", entity, "runs across a line or sentence end, so it cannot be learnt. Split it.")
        seen.add(span)


def _two_ways(documents: Sequence[Document]) -> Iterator[Problem]:
    uses: dict[str, dict[str, list[tuple[Document, Entity]]]] = {}
    for document in documents:
        for entity in document.entities:
            uses.setdefault(fold(entity.text), {}).setdefault(entity.label, []).append((document, entity))
    for labels in uses.values():
        if len(labels) > 1:
            ranked = sorted(labels, key=lambda label: -len(labels[label]))
            document, entity = labels[ranked[-1]][0]
            counts = ", ".join(f"{label} {len(labels[label])}" for label in ranked)
            yield Problem("two-labels", _place(document), f"{entity.text[:40]!r} is {entity.label} here ({counts}).")


def _repeats(documents: Sequence[Document], names: Sequence[str]) -> Iterator[Problem]:
    for position, earlier in enumerate(repeats(document.text for document in documents)):
        place, name = _place(documents[position]), names[position]
        if not (earlier and documents[position].text.strip()):
            continue
        first = min(earlier)
        original = _place(documents[first])
        if names[first] == name:
            yield Problem("duplicate", place, f"this text repeats {original}.")
        else:
            yield Problem("overlap", place, f"this text is in {names[first]} too, at {original}. Keep it in one part.")


def _rare_labels(parts: Mapping[str, Sequence[Document]], rare: int) -> Iterator[Problem]:
    """Counted in the first part, which a model learns from."""
    name = next(iter(parts), "")
    counts = Counter(entity.label for document in parts.get(name, ()) for entity in document.entities)
    first: dict[str, Document] = {}
    for document in (document for part in parts.values() for document in part):
        for entity in document.entities:
            first.setdefault(entity.label, document)
    for label, document in first.items():
        if counts[label] < rare:
            message = f"the count of {label!r} in {name} is {counts[label]}. Mend its spelling, or label more."
            yield Problem("rare-label", _place(document), message)


def _place(document: Document) -> str:
    return document.origin or repr(document.id or document.text[:20])
