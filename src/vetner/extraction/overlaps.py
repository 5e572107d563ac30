"""Finding the spans that overlap another, in time that does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterable

from vetner.document import Entity
from vetner.runtime.decoder import Span


class Overlaps[T: (Entity, Span)]:
    def __init__(self, spans: Iterable[T]) -> None:
        self._at: defaultdict[int, list[T]] = defaultdict(list)
        for span in spans:
            for position in range(span.start, span.end):
                self._at[position].append(span)

    def __call__(self, other: T) -> set[T]:
        return {span for position in range(other.start, other.end) for span in self._at.get(position, ())}
