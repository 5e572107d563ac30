"""A batch of folded windows to the arrays that a network takes."""

from collections.abc import Sequence

import numpy as np

from vetner.features.characters import FIRST_ID, PADDING_CHARACTER, CharacterTable, Ids
from vetner.features.pinyin import Pinyin
from vetner.features.words import covering_words
from vetner.lexicon import Lexicon

Arrays = dict[str, Ids]


class Featurizer:
    def __init__(self, alphabet: str, pinyin: Pinyin | None = None, lexicon: Lexicon | None = None) -> None:
        self.alphabet = alphabet
        self.pinyin = pinyin
        self.lexicon = lexicon
        self._characters = CharacterTable(alphabet, np.arange(len(alphabet)) + FIRST_ID)

    def __call__(self, windows: Sequence[str]) -> Arrays:
        """Return `chars` and `syllables` [window, position], and `words` and `roles` [window, position, slot]."""
        # The batch is read as one string. The extra column of padding keeps a match from running into the next row.
        width = max(map(len, windows)) + 1
        text = "".join([window.ljust(width, PADDING_CHARACTER) for window in windows])
        arrays = {"chars": self._characters(text)}
        if self.pinyin is not None:
            arrays["syllables"] = self.pinyin(text)
        if self.lexicon is not None:
            arrays["words"], arrays["roles"] = covering_words(self.lexicon, text)
        return {
            name: np.ascontiguousarray(array.reshape(len(windows), width, *array.shape[1:])[:, :-1])
            for name, array in arrays.items()
        }
