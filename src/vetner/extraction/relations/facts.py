"""Tying each entity to the diseases that its clause is about."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import replace

from vetner.document import Document, Entity, Relation
from vetner.errors import VetnerError
from vetner.extraction.relations.clauses import Clause, clauses
from vetner.extraction.relations.diseases import Disease
from vetner.extraction.relations.mentions import Mention, is_doubtful, mentions
from vetner.extraction.relations.topics import topics
from vetner.labels import LIVESTOCK_LABELS, RELATIONS, standard_label
from vetner.text.fold import fold

_BY_CODE = {label.code: RELATIONS[label.name] for label in LIVESTOCK_LABELS if label.name in RELATIONS}
_TITLE_LENGTH = 24

_DRUGS = "M(?:[、和及或与+]M){0,9}"
_ASIDE = re.compile(
    "|".join(
        (
            # 青霉素无效, 对青霉素耐药, 滥用抗生素
            f"{_DRUGS}(?=[^,M]{{0,8}},?[^,M]{{0,3}}(?:无效|不见效|效果不[好佳]|耐药|没有?用|无用|不顶事|没有保护))",
            f"(?:滥用|少用|长期(?:大量)?使用){_DRUGS}",
            # 继发葡萄球菌感染
            "(?:继发|并发|混有)了?P(?:[、和及或]P){0,9}",
            "P(?:[、和及或与][DP]){0,9}(?=混合?感)",
            # 否则会引起流产
            "(?:否则|以免)[^,]{0,20}",
            # 牛、羊不感染
            "A(?:[、和及]A){0,9}(?=[^,A]{0,4}(?:不感染|不发病|不易感|有抵抗力|很少发[生病]|未见异常))",
            "健康A",
        )
    )
)


def check_labels(labels: Collection[str]) -> None:
    if "disease" not in map(standard_label, labels):
        raise VetnerError(
            f"Relations start from a disease, and this model has no such label (it has {', '.join(sorted(labels))}). "
            "Use a model with the livestock labels, such as the bundled one."
        )


def with_relations(document: Document) -> Document:
    """The document with the relations among its entities: one for each mention of a tail, in order."""
    parts = list(clauses(document))
    named = mentions(parts)
    if not any(named):
        return replace(document, relations=())
    heads = _Heads()
    facts = sorted(dict.fromkeys(_facts(document, parts, named)), key=lambda fact: fact[2].start)
    relations = [Relation(heads.nearest(disease, tail), name, tail) for disease, name, tail in facts]
    return replace(document, relations=tuple(relations))


def _facts(
    document: Document, parts: list[Clause], named: list[list[Mention]]
) -> Iterator[tuple[Disease, str, Entity]]:
    discussed: dict[Disease, None] = {}
    title = _title(parts[0])
    for clause, topic in zip(parts, topics(parts, named, title), strict=True):
        if topic:
            discussed |= dict.fromkeys(topic)
            for name, tail in _tails(clause):
                for disease in topic:
                    yield disease, name, tail

    # A title such as 春季耕牛常见病 or 吡喹酮片 speaks for each disease under it.
    if title and not named[0]:
        for name, tail in _tails(parts[0]):
            if (name == "affects" and parts[0].outline.count("A") == 1) or (
                name == "treated_with" and parts[0].outline.startswith("M")
            ):
                yield from ((disease, name, tail) for disease in discussed)

    # 链球菌病 names its own cause.
    diseases = {mention.entity: mention.disease for clause in named for mention in clause}
    outer = None
    for entity in document.entities:
        if outer is None or entity.start >= outer.end:
            outer = entity
        elif standard_label(entity.label) == "pathogen" and outer in diseases and not entity.negated:
            yield diseases[outer], "caused_by", entity


def _title(first: Clause) -> str:
    """The first clause's folded text, if it is short enough to be a title."""
    if len(first.outline) > _TITLE_LENGTH or not first.stands_alone:
        return ""
    return "".join(fold(first.entities[i].text) if i in first.entities else c for i, c in enumerate(first.outline))


def _tails(clause: Clause) -> Iterator[tuple[str, Entity]]:
    aside = {place for match in _ASIDE.finditer(clause.outline) for place in range(*match.span())}
    for place, entity in clause.entities.items():
        name = _BY_CODE.get(clause.outline[place])
        if name and place not in aside and not is_doubtful(entity):
            yield name, entity


class _Heads:
    def __init__(self) -> None:
        self._mentions: dict[Disease, list[Entity]] = {}

    def nearest(self, disease: Disease, tail: Entity) -> Entity:
        """The last mention before the tail, or else the first. Aliases are passed over, so a disease has one name."""
        if disease not in self._mentions:
            self._mentions[disease] = [each for each in disease.mentions if each.text == disease.mentions[0].text]
        found = self._mentions[disease]
        return found[max(bisect_right(found, tail.start, key=lambda mention: mention.start) - 1, 0)]
