"""The stretches of text within which relations are found: a document or, since a section runs on, a file's pages."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from vetner.document import Document, Entity
from vetner.extraction.relations import with_relations
from vetner.labels import RELATIONS


class Article(NamedTuple):
    whole: Document  # with its relations
    parts: list[Document]
    starts: list[int]

    def part_at(self, offset: int) -> Document:
        return self.parts[bisect_right(self.starts, offset) - 1]


def articles(documents: Iterable[Document]) -> Iterator[Article]:
    for paged_file, group in groupby(documents, _paged_file):
        if paged_file:
            yield _joined(list(group))
        else:
            yield from (Article(each if _is_linked(each) else with_relations(each), [each], [0]) for each in group)


def _paged_file(document: Document) -> str | None:
    return document.source.file if document.source and document.source.page else None


def _is_linked(document: Document) -> bool:
    return bool(document.relations) and all(
        isinstance(each.head, Entity) and isinstance(each.tail, Entity) and each.relation in RELATIONS.values()
        for each in document.relations
    )


def _joined(pages: list[Document]) -> Article:
    starts = list(accumulate((len(page.text) + 1 for page in pages[:-1]), initial=0))
    entities = (
        replace(entity, start=entity.start + start, end=entity.end + start)
        for page, start in zip(pages, starts, strict=True)
        for entity in page.entities
    )
    return Article(with_relations(Document("\n".join(page.text for page in pages), tuple(entities))), pages, starts)
