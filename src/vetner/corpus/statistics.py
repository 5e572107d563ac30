"""The size of a corpus, and its entities by label."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from vetner.document import Document, Entity
from vetner.text.fold import fold
from vetner.text.windows import Windowing

_EXAMPLES = 3


@dataclass(frozen=True)
class LabelStatistics:
    count: int
    share: float
    distinct: int
    negated: int
    hypothetical: int
    examples: list[str]  # the most frequent


@dataclass(frozen=True)
class Statistics:
    documents: int
    sentences: int
    characters: int
    entities: int
    nested: int  # entities that lie within another
    labels: dict[str, LabelStatistics]  # the most frequent first
    relations: dict[str, int]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def stats(documents: Iterable[Document]) -> Statistics:
    by_label: dict[str, list[Entity]] = {}
    relations: Counter[str] = Counter()
    count = sentences = characters = entities = nested = 0
    windowing = Windowing()
    for document in documents:
        count += 1
        sentences += sum(1 for _ in windowing.sentences(fold(document.text)))
        characters += len(document.text)
        entities += len(document.entities)
        relations.update(relation.relation for relation in document.relations)
        covered = 0
        for entity in document.entities:
            by_label.setdefault(entity.label, []).append(entity)
            nested += entity.end <= covered
            covered = max(covered, entity.end)
    ranked = sorted(by_label.items(), key=lambda item: (-len(item[1]), item[0]))
    labels = {label: _of_label(found, entities) for label, found in ranked}
    return Statistics(count, sentences, characters, entities, nested, labels, dict(relations.most_common()))


def _of_label(entities: list[Entity], total: int) -> LabelStatistics:
    names = Counter(entity.text for entity in entities)
    return LabelStatistics(
        len(entities),
        len(entities) / total,
        len(names),
        sum(entity.negated for entity in entities),
        sum(entity.hypothetical for entity in entities),
        [name for name, _ in names.most_common(_EXAMPLES)],
    )
