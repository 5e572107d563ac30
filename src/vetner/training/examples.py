"""Labelled documents to training examples: windows of folded text, with their spans by depth of nesting."""

import logging
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.text.fold import fold
from vetner.text.windows import SENTENCE_ENDS, Windowing
from vetner.training.config import WindowConfig

log = logging.getLogger(__name__)


class GoldSpan(NamedTuple):
    start: int
    end: int
    label: str
    depth: int

    def moved(self, by: int) -> GoldSpan:
        return GoldSpan(self.start + by, self.end + by, self.label, self.depth)


class Example(NamedTuple):
    text: str
    spans: tuple[GoldSpan, ...]
    # The (depth, label) pairs of which it says nothing: they may be anywhere outside its spans.
    open: tuple[tuple[int, str], ...] = ()


def split_off_dev(documents: Sequence[Document], share: float, seed: int) -> tuple[list[Document], list[Document]]:
    """Split by document. Copies of one text stay together, and each side gets some entities."""
    labelled = {document.text for document in documents if document.entities}
    if len(labelled) < 2:
        raise VetnerError("Setting dev data aside takes at least two documents with entities. Add more, or give --dev.")
    for document in documents:  # crossing spans are refused, whichever side they would fall on
        gold_spans(document, fold(document.text))
    held: set[str] = set()
    for texts, least in ((labelled, 1), ({document.text for document in documents} - labelled, 0)):
        count = max(least, min(round(share * len(texts)), len(texts) - 1))
        held.update(random.Random(seed).sample(sorted(texts), count))
    return [d for d in documents if d.text not in held], [d for d in documents if d.text in held]


def choose_windowing(documents: Sequence[Document], config: WindowConfig) -> Windowing:
    """A mark that is part of entities more than once in a hundred times (Yahoo!) does not end sentences."""
    everywhere = Counter(fold("".join(document.text for document in documents)))
    inside = Counter(fold("".join(entity.text[:-1] for document in documents for entity in document.entities)))
    ends = "".join(mark for mark in SENTENCE_ENDS if 100 * inside[mark] <= everywhere[mark])
    return Windowing(config.size, config.overlap, config.pack, ends)


def make_examples(documents: Sequence[Document], windowing: Windowing) -> list[Example]:
    examples = []
    across: list[str] = []
    for document in documents:
        folded = fold(document.text)
        spans = gold_spans(document, folded)
        unplaced = set(spans)
        for start, end in windowing.windows(folded):
            # A window gives up the ends of entities that it holds only part of, which would teach wrong boundaries.
            near = spans[bisect_left(spans, (start - windowing.size,)) : bisect_left(spans, (end,))]
            start = max([start, *(span.end for span in near if span.start < start)])
            end = min([end, *(span.start for span in near if span.end > end)])
            if start < end:
                held = [span for span in near if start <= span.start and span.end <= end]
                unplaced.difference_update(held)
                examples.append(Example(folded[start:end], tuple(span.moved(-start) for span in held)))
        for span in sorted(unplaced):
            place = f"{document.origin or document.id}: {document.text[span.start : span.end][:40]!r}"
            if span.end - span.start > windowing.overlap:
                raise VetnerError(
                    f"{place} is {span.end - span.start} characters long, and lies whole in no window. "
                    "Shorten it, or raise window.overlap to its length and window.size to twice that."
                )
            across.append(place)
    if across:
        log.warning("%s runs across a line or sentence end, so it cannot be learnt (%d such).", across[0], len(across))
    return examples


def gold_spans(document: Document, folded: str) -> list[GoldSpan]:
    """The document's entities in order, without blanks at their edges or repeats, each with its depth."""
    trimmed = set()
    for entity in document.entities:
        text = folded[entity.start : entity.end]
        if text.strip():
            trimmed.add((entity.end - len(text.lstrip()), entity.start + len(text.rstrip()), entity.label))
    with located(document.origin or document.id):
        return list(nested(trimmed, document.text))


def nested(spans: Iterable[tuple[int, int, str]], text: str) -> Iterator[GoldSpan]:
    around: list[tuple[int, int]] = []
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
        while around and around[-1][1] <= start:
            around.pop()
        if around and around[-1][1] < end:
            first, last = around[-1]
            raise VetnerError(
                f"{text[first:last]!r} ({first} to {last}) and {text[start:end]!r} ({start} to {end}) cross. "
                "Entities may nest but not overlap in part: shorten one, or remove it."
            )
        yield GoldSpan(start, end, label, len(around))
        around.append((start, end))


def labels_by_depth(examples: Sequence[Example], known: Sequence[Sequence[str]] = ()) -> list[list[str]]:
    """For each depth, the `known` labels and then the examples' other ones."""
    pairs = {(span.depth, span.label) for example in examples for span in example.spans}
    if not pairs:
        raise VetnerError("The training data has no entities. Label some, or check the file's format.")
    found = [sorted(label for d, label in pairs if d == depth) for depth in range(max(pairs)[0] + 1)]
    return [list(dict.fromkeys([*old, *new])) for old, new in zip_longest(known, found, fillvalue=())]
