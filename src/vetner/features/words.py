"""The lexicon words that cover each character, and the character's place in each."""

from itertools import chain

import numpy as np

from vetner.features.characters import Ids
from vetner.lexicon import Lexicon

BEGIN, MIDDLE, END, SINGLE = range(4)
FIRST_WORD = 1  # 0 is an empty slot


def covering_words(lexicon: Lexicon, folded: str) -> tuple[Ids, Ids]:
    """Return word ids and roles, both [character, slot], with as many slots as the most covered character needs."""
    word, start, end = np.fromiter(chain.from_iterable(lexicon.matches(folded)), np.int64).reshape(-1, 3).T
    length = end - start
    match = np.repeat(np.arange(len(word)), length)  # one entry for each character of each match
    place = np.arange(len(match)) - (length.cumsum() - length)[match]
    first, last = place == 0, place == length[match] - 1
    role = np.where(first, np.where(last, SINGLE, BEGIN), np.where(last, END, MIDDLE))

    position = start[match] + place
    order = position.argsort(kind="stable")
    position = position[order]
    slot = np.arange(len(position)) - position.searchsorted(position)
    words, roles = np.zeros((2, len(folded), slot.max(initial=0) + 1), np.int64)
    words[position, slot] = word[match[order]] + FIRST_WORD
    roles[position, slot] = role[order]
    return words, roles
