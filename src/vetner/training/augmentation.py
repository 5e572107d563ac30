"""New examples from old: other entities in the same places, homophone typos, and lost punctuation."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ahocorasick_rs import AhoCorasick, MatchKind

from vetner.lexicon import Term
from vetner.training.alphabet import homophones
from vetner.training.config import AugmentConfig
from vetner.training.examples import Example, GoldSpan

_PAUSES = ",、;:。"


class Augmenter:
    def __init__(self, config: AugmentConfig, examples: Sequence[Example], terms: Iterable[Term], longest: int) -> None:
        self.config = config
        self.longest = longest
        self._names = _names(examples, terms) if config.swaps else {}
        self._homophones = _homophones(examples) if config.typos else {}

    def __call__(self, example: Example, rng: random.Random) -> Example:
        changed = self._lose_punctuation(self._mistype(self._swap(example, rng), rng), rng)
        return changed._replace(open=example.open) if 0 < len(changed.text) <= self.longest else example

    def _swap(self, example: Example, rng: random.Random) -> Example:
        text, spans, _ = example
        for old in reversed(example.spans):
            # A name of one character is mostly part of a phrase (病猪) that no other name fits.
            if (
                old.depth == 0
                and old.label in self._names
                and old.end - old.start > 1
                and rng.random() < self.config.swaps
            ):
                new = rng.choice(self._names[old.label])
                text = text[: old.start] + new.text + text[old.end :]
                spans = (
                    *(span for span in spans if span.end <= old.start),
                    *(span.moved(old.start) for span in new.spans),
                    *(span.moved(old.start + len(new.text) - old.end) for span in spans if span.start >= old.end),
                )
        return Example(text, spans)

    def _mistype(self, example: Example, rng: random.Random) -> Example:
        if not self._homophones:
            return example
        characters = [
            rng.choice(self._homophones.get(c, c)) if rng.random() < self.config.typos else c for c in example.text
        ]
        return example._replace(text="".join(characters))

    def _lose_punctuation(self, example: Example, rng: random.Random) -> Example:
        if rng.random() >= self.config.punctuation:
            return example
        instead = rng.choice(("", " "))
        edges = {position for span in example.spans for position in (span.start, span.end - 1)}
        pieces = [instead if c in _PAUSES and position not in edges else c for position, c in enumerate(example.text)]
        moved = list(accumulate(map(len, pieces), initial=0))
        return Example(
            "".join(pieces), tuple(s._replace(start=moved[s.start], end=moved[s.end]) for s in example.spans)
        )


def _names(examples: Sequence[Example], terms: Iterable[Term]) -> dict[str, list[Example]]:
    """For each label, its distinct outermost entities and its terms, each with the spans inside it."""
    names: defaultdict[str, dict[str, Example]] = defaultdict(dict)
    for text, spans, _ in examples:
        for outer in spans:
            if outer.depth == 0:
                held = tuple(s.moved(-outer.start) for s in spans if outer.start <= s.start and s.end <= outer.end)
                names[outer.label].setdefault(
                    text[outer.start : outer.end], Example(text[outer.start : outer.end], held)
                )
    inner = {label: _inner_labels(list(known.values())) for label, known in names.items()}
    matchers = {label: AhoCorasick(texts, matchkind=MatchKind.LeftmostLongest) for label, texts in inner.items()}
    for text, label, _ in terms:
        if label in matchers and text not in names[label]:
            found = [(start, end) for _, start, end in matchers[label].find_matches_as_indexes(text)]
            held = tuple(GoldSpan(a, b, inner[label][text[a:b]], 1) for a, b in found if b - a < len(text))
            names[label][text] = Example(text, (GoldSpan(0, len(text), label, 0), *held))
    return {label: list(known.values()) for label, known in names.items()}


def _inner_labels(names: list[Example]) -> dict[str, str]:
    """The strings that are nested entities at least half of the times that these names hold them, with their labels."""
    marked = Counter((text[s.start : s.end], s.label) for text, spans, _ in names for s in spans if s.depth == 1)
    matcher = AhoCorasick({text for text, _ in marked}, matchkind=MatchKind.LeftmostLongest)
    held = Counter(matcher.find_matches_as_strings("\n".join(name.text for name in names)))
    return {text: label for (text, label), count in marked.items() if 2 * count >= held[text]}


def _homophones(examples: Sequence[Example]) -> dict[str, str]:
    """For each character, those of the training text that sound the same but for the tone."""
    seen = {character for example in examples for character in example.text}
    groups = ["".join(character for character in group if character in seen) for group in homophones().values()]
    return {character: group for group in groups for character in group}
