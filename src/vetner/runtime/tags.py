"""The BIOES tags of one CRF layer, and which may follow which.

Tag 0 is O, and label `i` has the tags `4i + 1` to `4i + 4`: B, I, E and S. Transition matrices have one more state, the
last, for what lies outside the text: its row holds the start scores and its column the end scores. Padding stays in
that state at no cost, so texts of any lengths go through the same steps.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

OUTSIDE = 0
B, I, E, S = 1, 2, 3, 4  # noqa: E741


def tag_count(labels: int) -> int:
    return 4 * labels + 1


def roles(labels: int) -> NDArray[np.int64]:
    """Each state's role: B, I, E, S, or `OUTSIDE` for O and for the last state."""
    return np.array([OUTSIDE, *[B, I, E, S] * labels, OUTSIDE])


def legal_transitions(labels: int) -> NDArray[np.bool_]:
    """[from, to]: an open entity goes on under its own label, and nothing else goes on."""
    role = roles(labels)
    label = (np.arange(len(role)) - 1) // 4
    is_open, goes_on = np.isin(role, (B, I))[:, None], np.isin(role, (I, E))[None, :]
    return np.where(is_open, goes_on & (label[:, None] == label[None, :]), ~goes_on)


def encode(spans: Iterable[tuple[int, int, int]], length: int) -> NDArray[np.int64]:
    """The tags of (start, end, label index) spans that do not overlap."""
    tags = np.full(length, OUTSIDE)
    for start, end, label in spans:
        tags[start:end] = 4 * label + I
        tags[start] = 4 * label + B
        tags[end - 1] = 4 * label + (E if end - start > 1 else S)
    return tags
