"""Sentences, and overlapping windows over those that are too long for a network."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vetner.text.fold import fold

SENTENCE_ENDS = "。!?"


@dataclass(frozen=True)
class Windowing:
    """How folded text is split. Every character but the blanks between sentences is in some window."""

    size: int = 256
    # What neighbouring windows of one sentence share: any span of this length lies whole in one of them.
    overlap: int = 64
    # Sentences of one line are joined while they fit in this many characters.
    pack: int = 0
    ends: str = SENTENCE_ENDS

    def sentences(self, folded: str) -> Iterator[tuple[int, int]]:
        ends = re.escape(self.ends + "\n")
        closing = f"[{re.escape(self.ends)}”’」』)]*" if self.ends else ""
        start = end = 0
        for match in re.finditer(f"(?=\\S)[^{ends}]*{closing}", folded):
            stop = match.start() + len(match[0].rstrip())
            if end and stop - start <= self.pack and "\n" not in folded[end : match.start()]:
                end = stop
                continue
            if end:
                yield start, end
            start, end = match.start(), stop
        if end:
            yield start, end

    def windows(self, folded: str) -> Iterator[tuple[int, int]]:
        for start, end in self.sentences(folded):
            while end - start > self.size:
                yield start, start + self.size
                start += self.size - self.overlap
            yield start, end

    def cut(self, texts: Iterable[str]) -> list[str]:
        """Fold the texts, and return the text of all their windows."""
        return [folded[start:end] for folded in map(fold, texts) for start, end in self.windows(folded)]
