"""The object that `vetner.load` returns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from vetner.document import Document, Entity
from vetner.extraction.assertions import assertions
from vetner.extraction.seams import join
from vetner.extraction.user_terms import UserTerms
from vetner.lexicon.concepts import default_concepts
from vetner.runtime.decoder import Span
from vetner.runtime.model import Model
from vetner.text.fold import fold

# How much is read ahead: enough to fill batches with windows of one length, and little enough to bound memory.
_CHARACTERS_AHEAD = 100_000
_WINDOWS_AHEAD = 4_000


class Extractor:
    """Finds entities in text. One extractor may be shared between threads."""

    def __init__(self, model: Model, terms: UserTerms | None = None, relations: bool = False) -> None:
        self._relate: Callable[[Document], Document] | None = None
        if relations:
            from vetner.extraction.relations import check_labels, with_relations  # its rules take a while to compile

            check_labels(model.labels)
            self._relate = with_relations
        self._model = model
        self._terms = terms

    @property
    def labels(self) -> list[str]:
        return self._model.labels

    def __call__(self, text: str | Document) -> Document:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Extract from many texts, lazily and in order. A `Document` keeps its id and extra fields."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts, and was given one string. Call the extractor itself on it.")
        documents = chain.from_iterable(map(self._extract, _groups(texts)))
        return map(self._relate, documents) if self._relate else documents

    def _extract(self, documents: list[Document]) -> Iterator[Document]:
        folded = [fold(document.text) for document in documents]
        found: list[list[Span]] = [[] for _ in documents]
        previous: list[Span] = []
        previous_row = previous_end = 0
        for row, start, end, spans in self._read(folded):
            if row == previous_row and start < previous_end:
                previous, spans = join(previous, spans, start, previous_end)
            found[previous_row] += previous
            previous, previous_row, previous_end = spans, row, end
        found[previous_row] += previous

        for document, text, spans in zip(documents, folded, found, strict=True):
            yield replace(document, entities=tuple(self._entities(document.text, text, spans)), relations=())

    def _entities(self, text: str, folded: str, spans: list[Span]) -> Iterator[Entity]:
        terms, link = self._terms, default_concepts().link
        spans = sorted(terms.apply(folded, spans) if terms else spans, key=lambda span: (span.start, -span.end))
        negated, hypothetical = assertions(folded, spans)
        for index, (start, end, label, score) in enumerate(spans):
            name = folded[start:end]
            concept = (terms and terms.concept(name)) or link(name, label)
            yield Entity(
                start, end, label, text[start:end], round(score, 4), concept, index in negated, index in hypothetical
            )

    def _read(self, folded: list[str]) -> Iterator[tuple[int, int, int, list[Span]]]:
        """Yield each window in order: its text's index, its start and end, and its spans as offsets in the text."""
        windows = ((row, *window) for row, text in enumerate(folded) for window in self._model.windowing.windows(text))
        while group := list(islice(windows, _WINDOWS_AHEAD)):
            found = self._model.spans([folded[row][start:end] for row, start, end in group])
            for (row, start, end), spans in zip(group, found, strict=True):
                yield row, start, end, [Span(start + a, start + b, label, score) for a, b, label, score in spans]


def _groups(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    group: list[Document] = []
    size = 0
    for index, text in enumerate(texts):
        if not isinstance(text, str | Document):
            raise TypeError(f"Text {index} is {type(text).__name__}, not a string. Pass '' for an empty cell.")
        group.append(Document(text) if isinstance(text, str) else text)
        size += len(group[-1].text)
        if size >= _CHARACTERS_AHEAD or len(group) >= _WINDOWS_AHEAD:
            yield group
            group, size = [], 0
    if group:
        yield group
