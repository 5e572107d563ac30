"""One syllable for each character, read in context."""

from collections.abc import Mapping

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind

from vetner.features.characters import FIRST_ID, CharacterTable, Ids


class Pinyin:
    """Gives each character its usual reading, except inside the longest phrase that is read otherwise.

    `usual` maps a syllable such as `gu3` to the characters read so, and `phrases` a phrase to its spaced syllables.
    The tables travel in the model folder, so a model reads text the same way whatever is installed beside it.
    """

    def __init__(self, usual: Mapping[str, str], phrases: Mapping[str, str]) -> None:
        self.usual = usual
        self.phrases = phrases
        self._ids = {syllable: index for index, syllable in enumerate(usual, FIRST_ID)}
        ids = np.repeat(list(self._ids.values()), [len(characters) for characters in usual.values()])
        self._table = CharacterTable("".join(usual.values()), ids)
        self._matcher = AhoCorasick(phrases, matchkind=MatchKind.LeftmostLongest)
        self._readings = list(phrases.values())

    def __call__(self, folded: str) -> Ids:
        ids = self._table(folded)
        for phrase, start, end in self._matcher.find_matches_as_indexes(folded):
            ids[start:end] = [self._ids[syllable] for syllable in self._readings[phrase].split()]
        return ids
