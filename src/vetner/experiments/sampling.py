"""Seeded parts of the training data. With one seed, a smaller part lies within every larger one."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vetner.document import Document
from vetner.text.fold import fold
from vetner.text.windows import Windowing


def sample(documents: Sequence[Document], characters: float, seed: int) -> list[Document]:
    """Whole documents, in their order, drawn until they hold so many characters and at least one entity."""
    drawn = []
    has_entity = False
    for index in random.Random(seed).sample(range(len(documents)), len(documents)):
        if characters <= 0 and has_entity:
            break
        drawn.append(index)
        characters -= len(documents[index].text)
        has_entity |= bool(documents[index].entities)
    return [documents[index] for index in sorted(drawn)]


def few_shot(documents: Sequence[Document], share: float, seed: int) -> list[Document]:
    """This share of the text. It is drawn by sentence, since a hundredth of the documents may be a single one."""
    if share == 1:
        return list(documents)
    sentences = [sentence for document in documents for sentence in _sentences(document)]
    return sample(sentences, share * sum(len(sentence.text) for sentence in sentences), seed)


def _sentences(document: Document) -> Iterator[Document]:
    """The document in pieces, cut before each sentence unless that would cut an entity."""
    inside = {position for entity in document.entities for position in range(entity.start + 1, entity.end)}
    cuts = [start for start, _ in Windowing().sentences(fold(document.text)) if start not in inside][1:]
    waiting = list(reversed(document.entities))
    for start, end in zip([0, *cuts], [*cuts, len(document.text)], strict=True):
        entities = []
        while waiting and waiting[-1].start < end:
            entity = waiting.pop()
            entities.append(replace(entity, start=entity.start - start, end=entity.end - start))
        yield replace(document, text=document.text[start:end], entities=tuple(entities), relations=())
