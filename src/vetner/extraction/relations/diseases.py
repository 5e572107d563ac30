"""Telling when two names in a document are one disease: 鹅绦虫病 and 绦虫病 are, 鸡白痢 and 犊牛白痢 are not."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from vetner.document import Entity
from vetner.labels import SPECIES
from vetner.text.fold import fold

_NAME = re.compile(f"(?:.{{0,3}}?(?P<species>[{SPECIES}])的?(?=..))?(?:[急慢]性)?(?P<core>.+?)(?:疾?病|症)?", re.DOTALL)


@dataclass(eq=False, slots=True)
class Disease:
    mentions: list[Entity] = field(default_factory=list)


@lru_cache(maxsize=10_000)
def split_name(text: str) -> tuple[str | None, str]:
    """The species in a disease's name, if any, and the folded rest without 急性 or a final 病."""
    name = _NAME.fullmatch(fold(text))
    assert name
    return name["species"], name["core"]


class Diseases:
    """The diseases met so far in one document."""

    def __init__(self) -> None:
        self._by_key: dict[str, dict[str | None, Disease]] = {}

    def add(self, aliases: list[Entity], same_as: Disease | None = None) -> Disease:
        """Record mentions of one disease, which is new unless one of its names is known."""
        disease = same_as or next(filter(None, map(self._find, aliases)), None) or Disease()
        for entity in aliases:
            species, core = split_name(entity.text)
            for key in filter(None, (core, entity.concept)):
                self._by_key.setdefault(key, {})[species] = disease
        disease.mentions += aliases
        return disease

    def _find(self, entity: Entity) -> Disease | None:
        species, core = split_name(entity.text)
        for key in (core, entity.concept):
            if key and (known := self._by_key.get(key)):
                if species is None:
                    return next(reversed(known.values()))
                if species in known or list(known) == [None]:
                    return known.get(species) or known[None]
        return None


def is_variant(entity: Entity, of: Disease) -> bool:
    """Whether this is a looser wording of a name, as 蹄裂 of 猪蹄裂病. Names that the lexicon tells apart are not."""
    named = of.mentions[0]
    (species, core), (other_species, other_core) = split_name(entity.text), split_name(named.text)
    if (entity.concept and named.concept) or (species and other_species and species != other_species):
        return False
    return set(core) <= set(fold(named.text)) or other_core in core
