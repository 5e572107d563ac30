"""The spans that a CRF layer finds likely, each with its exact probability."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vetner.runtime import tags
from vetner.runtime.lattice import Scores, step_factors, sum_paths

# A span is found if it is `LIKELY`: F1 is highest when that is about half of F1. Where the doubt is about an entity's
# edges or label and not about whether there is one, no reading of it may be that likely. So a span is found too if its
# characters are on average at least `COVERED` likely to lie in some entity, and it is not far-fetched itself.
LIKELY, COVERED, FAR_FETCHED = 0.4, 0.9, 0.2


class Span(NamedTuple):
    start: int
    end: int
    label: str
    score: float


class Decoder:
    """One CRF layer. `transitions` is [from, to], laid out as `tags` describes; illegal entries are ignored."""

    def __init__(self, labels: Sequence[str], transitions: Scores) -> None:
        self.labels = labels
        self.transitions = transitions
        self._steps = step_factors(transitions)
        self._roles = tags.roles(len(labels))
        self._begins = np.flatnonzero(np.isin(self._roles, (tags.B, tags.S)))
        self._on_blanks = np.where(np.isin(self._roles[:-1], (tags.OUTSIDE, tags.I)), 0, -np.inf)
        self._next = np.arange(len(self._roles))[:, None] // 4 * 4 + [tags.I, tags.E]  # of an open state

    def __call__(
        self, emissions: Scores, real: NDArray[np.bool_], blank: NDArray[np.bool_]
    ) -> Iterator[tuple[int, Span]]:
        """Yield spans, which may overlap, each after the row of its text, and the likeliest first.

        `emissions` is [text, position, tag]. No span begins or ends where `blank`; `real` is false on padding.
        """
        if blank.any():
            emissions = emissions.copy()
            emissions[blank] += self._on_blanks
        factors, alpha, beta, _ = sum_paths(self._steps, emissions, real)

        # Every beginning grows a character at a time, for as long as that much of a span is not far-fetched.
        first, state, text = np.nonzero(alpha[:, self._begins] * beta[:, self._begins] > FAR_FETCHED)
        state = self._begins[state]
        paths, last = alpha[first, state, text], first
        grown = [(text, first, last, state, paths)]
        going_on = self._roles[state] == tags.B
        text, first, state, paths = text[going_on], first[going_on], state[going_on], paths[going_on]
        while len(text):
            last, following = first + len(grown), self._next[state]
            at = (last[:, None], following, text[:, None])
            longer = paths[:, None] * self._steps[state[:, None], following] * factors[at]
            grown.append((text, first, last, following[:, 1], longer[:, 1]))
            going_on = longer[:, 0] * beta[at][:, 0] > FAR_FETCHED
            text, first, state, paths = text[going_on], first[going_on], following[going_on, 0], longer[going_on, 0]
        text, first, last, state, paths = map(np.concatenate, zip(*grown, strict=True))

        probability = np.minimum(paths * beta[last, state, text], 1) * (self._roles[state] != tags.B)
        outside = alpha[:, tags.OUTSIDE] * beta[:, tags.OUTSIDE]
        running = outside.cumsum(axis=0)
        covered = 1 - (running[last, text] - running[first, text] + outside[first, text]) / (last - first + 1)
        found = np.flatnonzero((probability > LIKELY) | ((probability > FAR_FETCHED) & (covered > COVERED)))
        found = found[np.argsort(-probability[found], kind="stable")]
        columns = (text, first, last + 1, (state - 1) // 4, probability)
        for row, start, end, label, score in zip(*(column[found].tolist() for column in columns), strict=True):
            yield row, Span(start, end, self.labels[label], score)
