"""Linking a name to its concept. A wrong merge is worse than none, so each rule acts only where it has one answer."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path

from vetner.lexicon.shipped import Concept, shipped_concepts

READINGS = Path(__file__).parent / "readings.txt"

Finder = Callable[[str, str], Concept | None]

# A name listed under one of these is the same thing where the text uses it as another: 直肠脱出 is both.
_CLINICAL = ("disease", "symptom", "category")
_SPECIES = "猪牛羊鸡鸭鹅兔马驴犬猫鸽禽"

_STRENGTH = r"[\d.]+%"
_SALT_BEFORE = (
    "盐酸|硫酸|磷酸|酒石酸|乳酸|醋酸|甲磺酸|马来酸|枸橼酸|延胡索酸|硫氰酸|乳糖酸|氢溴酸|硝酸|烟酸|苯甲酸|重酒石酸"
)
# After an acid or in 氯化钾 the metal is the drug, not a salt of one.
_SALT_AFTER = "(?<![酸化氢])(?:磷酸钠|钠盐?|钾盐?|盐酸盐|硫酸盐)"
_FORM = (
    "注射液|注射剂|针剂|粉针剂?|水针|可溶性粉剂?|可溶粉|预混剂|口服液|口服溶液|混悬液|混悬剂|混悬|水?溶液|片剂?|粉剂?|颗粒剂?|胶囊|"
    "软膏|乳膏|眼膏|眼药水|滴眼液|浇泼剂|透皮剂|乳油|乳剂|乳房注入剂|子宫注入剂|注入剂|栓剂?|原粉|咀嚼片|泡腾片|喷雾剂|喷剂|浇泼溶液|针|液"
)
_DRUG_AFFIXES = [
    re.compile(affix)
    for affix in (
        f"^(?:{_STRENGTH}|注射用|兽用|长效)",
        f"(?:{_FORM})$",
        f"(?:{_SALT_AFTER})$",
        f"^(?:{_SALT_BEFORE})(?!.{{1,2}}$)",
    )
]


def _key(folded: str) -> str:
    """Spacing, hyphens, Ⅱ for II and the old spelling 粘 make no difference."""
    return unicodedata.normalize("NFKC", folded).replace("粘", "黏").replace(" ", "").replace("-", "")


class Concepts:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._names: defaultdict[str, dict[str, Concept]] = defaultdict(dict)
        concepts = list(concepts)
        keys = _key("\n".join(["\t".join(concept.folded_names) for concept in concepts]))  # one call starts sooner
        for concept, line in zip(concepts, keys.split("\n"), strict=False):
            names = self._names[concept.label]
            for key in line.split("\t"):
                names.setdefault(key, concept)
        self._by_sound = cache(self._index_by_sound)
        self.link = lru_cache(maxsize=100_000)(self._link)

    def is_listed(self, folded: str, label: str) -> bool:
        return _key(folded) in self._names.get(label, ())

    def _link(self, folded: str, label: str) -> str | None:
        """The canonical name for a folded entity text, or None if it is unknown."""
        if label not in self._names:
            return None
        key = _key(folded)
        labels = (label, *_CLINICAL) if label in _CLINICAL else (label,)
        for find in (self._listed, self._sounding_like):
            for each in labels:
                if concept := find(key, each) or self._reduced(key, each, find):
                    return concept.name
        return None

    def _listed(self, key: str, label: str) -> Concept | None:
        return self._names[label].get(key)

    def _reduced(self, key: str, label: str, find: Finder) -> Concept | None:
        """The concept of the name without what does not change it: a salt, a dosage form, a species, a final 病."""
        if label == "medicine":
            for affix in _DRUG_AFFIXES:
                if 1 < len(rest := affix.sub("", key)) < len(key):
                    return find(rest, label) or self._reduced(rest, label, find)
        elif label == "disease":
            for cut in range(1, min(len(key) - 1, 8)):
                animal, rest = self._listed(key[:cut], "animal"), key[cut:]
                concept = animal and (find(rest, label) or self._listed(rest.removesuffix("病"), label))
                species = [c for c in _SPECIES if animal and c in animal.name]
                if concept and (concept.any_species or (len(species) == 1 and concept.name.startswith(species[0]))):
                    return concept
            return self._listed(key[:-1], label) if key.endswith(("病", "症")) else None
        return None

    def _sounding_like(self, key: str, label: str) -> Concept | None:
        found = {
            concept.name: concept
            for name in self._by_sound(label).get(key.translate(self._toneless), ())
            if len(key) == len(name) and self._is_typo(key, name) and (concept := self._names[label][name])
        }
        return found.popitem()[1] if len(found) == 1 else None

    def _is_typo(self, written: str, name: str) -> bool:
        """Most of it is right, and no slip makes a name of its own, as 眼炎 would for 咽炎 or 鸡 for 肌.

        A name of two characters must keep its tones too: 摇尾 is not 咬尾.
        """
        if len(name) == 2 and written.translate(self._syllables) != name.translate(self._syllables):
            return False
        slips = [(a, b) for a, b in zip(written, name, strict=True) if a != b]
        things = [self._names[label] for label in ("body_part", "animal")]
        return 2 * len(slips) <= len(name) and not any(
            all(any(character in names for names in things) for character in slip) for slip in slips
        )

    @cached_property
    def _syllables(self) -> dict[int, str]:
        rows = map(str.split, READINGS.read_text("utf-8").splitlines())
        return {ord(character): syllable for syllable, characters in rows for character in characters}

    @cached_property
    def _toneless(self) -> dict[int, str]:
        return {code: f"{syllable[:-1]} " for code, syllable in self._syllables.items()}

    def _index_by_sound(self, label: str) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self._names[label]:
            index.setdefault(name.translate(self._toneless), []).append(name)
        return index


@cache
def default_concepts() -> Concepts:
    return Concepts(shipped_concepts())
