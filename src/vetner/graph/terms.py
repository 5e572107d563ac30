"""The terms under which signs and hosts are indexed, so that wordings which share no name still meet."""

import re
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from vetner.labels import SPECIES
from vetner.lexicon.shipped import shipped_concepts
from vetner.text.fold import fold

# Graph files hold terms, so these marks and the shape of a term are part of their format.
ANY_SIGN = "*"
CONCEPT = "#"
HOST = "@"


def sign_terms(text: str) -> set[str]:
    """The sign's characters and pairs of them, and the signs and body parts that the lexicon finds in it."""
    folded = fold(text).replace("粘", "黏")
    matcher, names = _known()
    concepts = [names[index] for index, _, _ in matcher.find_matches_as_indexes(folded)]
    words = re.findall(r"\w+", " ".join([folded, *concepts]))
    grams = {word[start : start + size] for word in words for size in (1, 2) for start in range(len(word))}
    return grams | {CONCEPT + concept for concept in concepts}


def species_in(name: str) -> set[str]:
    return set(SPECIES).intersection(name)


def node_terms(label: str, name: str) -> list[str]:
    if label == "symptom":
        return [ANY_SIGN, *sorted(sign_terms(name))]
    return [HOST + species for species in sorted(species_in(name))] if label == "animal" else []


@cache
def _known() -> tuple[AhoCorasick, list[str]]:
    names = {
        alias: concept.name
        for concept in shipped_concepts()
        if concept.label in ("symptom", "body_part")
        for alias in concept.folded_names
        if len(alias) > 1
    }
    return AhoCorasick(list(names), matchkind=MatchKind.LeftmostLongest), list(names.values())
