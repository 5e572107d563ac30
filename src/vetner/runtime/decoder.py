"""The best tag path under a CRF, and the exact probability of each span on it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vetner.runtime import tags

Scores = NDArray[np.floating]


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
        self._roles = tags.roles(len(labels))
        self._begins = np.isin(self._roles, (tags.B, tags.S))
        self._ends = np.isin(self._roles, (tags.E, tags.S))
        self._scores = np.where(tags.legal_transitions(len(labels)), transitions, -np.inf).astype(np.float64)
        self._scores[-1, -1] = 0
        self._factors = np.exp(self._scores)
        # Only these transitions are legal, which makes a Viterbi step a fraction of the full square.
        self._closed = np.flatnonzero(~np.isin(self._roles, (tags.B, tags.I)))
        self._fresh = np.flatnonzero(~np.isin(self._roles, (tags.I, tags.E)))
        self._going_on = np.flatnonzero(np.isin(self._roles, (tags.I, tags.E)))

    def __call__(self, emissions: Scores, real: NDArray[np.bool_], blank: NDArray[np.bool_]) -> list[list[Span]]:
        """Decode emissions [text, position, tag]. No span begins or ends where `blank`; `real` is false on padding."""
        texts, width, count = emissions.shape
        scores = np.full((width + 1, count + 1, texts), -np.inf)  # [position, state, text]
        scores[:-1, :-1] = emissions.transpose(1, 2, 0)
        position, text = np.nonzero(blank.T)
        scores[position, :, text] += np.where(self._begins | self._ends, -np.inf, 0)
        position, text = np.nonzero(~real.T)
        scores[position, :, text] = -np.inf
        scores[position, -1, text] = scores[-1, -1] = 0
        scores -= scores.max(axis=1, keepdims=True)

        path, best = self._viterbi(scores)
        text, first = np.nonzero(self._begins[path.T])
        last = np.nonzero(self._ends[path.T])[1]
        opening, closing = path[first, text], path[last, text]

        # All the paths into the span's first tag, the span's own steps, and all the paths on from its last tag.
        alpha, beta, log_scale = self._forward_backward(np.exp(scores))
        steps = (
            best[last, closing, text] - best[first, opening, text] - (log_scale[last, text] - log_scale[first, text])
        )
        probability = alpha[first, opening, text] * np.exp(steps) * beta[last, closing, text]

        spans: list[list[Span]] = [[] for _ in range(texts)]
        columns = (text, first, last + 1, (opening - 1) // 4, np.minimum(probability, 1))
        for row, start, end, label, score in zip(*(column.tolist() for column in columns), strict=True):
            spans[row].append(Span(start, end, self.labels[label], score))
        return spans

    def _viterbi(self, scores: Scores) -> tuple[NDArray[np.int64], Scores]:
        """Return the best path [position, text] and the best score of reaching each [position, state, text]."""
        closed, fresh, going_on = self._closed, self._fresh, self._going_on
        begin = (going_on - 1) // 4 * 4 + tags.B
        opened = np.stack([begin, begin + 1])
        into_fresh = self._scores[np.ix_(closed, fresh)][:, :, None]
        into_going_on = self._scores[opened, going_on][:, :, None]

        best = scores.copy()
        best[0] += self._scores[-1][:, None]
        for before, now in pairwise(best):
            now[fresh] += (before[closed][:, None] + into_fresh).max(axis=0)
            now[going_on] += (before[opened] + into_going_on).max(axis=0)
        path = np.full((len(best), best.shape[2]), len(self._roles) - 1)
        for position in range(len(best) - 2, -1, -1):
            path[position] = (best[position] + self._scores[:, path[position + 1]]).argmax(axis=0)
        return path, best

    def _forward_backward(self, factors: Scores) -> tuple[Scores, Scores, Scores]:
        """Return alpha and beta, scaled so that their product is a state's probability, and the running log scale."""
        alpha, beta = np.empty_like(factors), np.ones_like(factors)
        scale = np.empty((len(factors), factors.shape[2]))
        reach = self._factors[-1][:, None]
        for position, factor in enumerate(factors):
            unscaled = reach * factor
            scale[position] = unscaled.sum(axis=0)
            alpha[position] = unscaled / scale[position]
            reach = self._factors.T @ alpha[position]
        factors = factors / scale[:, None]
        for position in range(len(factors) - 1, 0, -1):
            beta[position - 1] = self._factors @ (factors[position] * beta[position])
        return alpha, beta, np.log(scale).cumsum(axis=0)
