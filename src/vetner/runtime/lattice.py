"""The forward-backward algorithm: sums over all the tag paths of a CRF, which both training and decoding need."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vetner.runtime import tags

Scores = NDArray[np.floating]

# Paths are summed as plain products, so that a step is one matrix product. These two keep them in a double's range.
_LEAST_SCORE = -30  # beside the position's best tag
_RESCALE_EVERY = 8


class Lattice(NamedTuple):
    """Arrays are [position, state, text], with one more position, in the last state, after the end of every text."""

    factors: Scores  # what entering a state adds to a path, beside the transition
    alpha: Scores  # all the paths up to and including a state
    beta: Scores  # all the paths on from it, scaled so that alpha * beta is the state's probability
    log_total: Scores  # [text]: the log of the sum over whole paths


def step_factors(transitions: Scores) -> Scores:
    """Transition scores [from, to], laid out as `tags` describes, as factors. Those of illegal steps are 0."""
    factors = np.exp(transitions, dtype=np.float64) * tags.legal_transitions((len(transitions) - 2) // 4)
    factors[-1, -1] = 1
    return factors


def sum_paths(steps: Scores, emissions: Scores, real: NDArray[np.bool_]) -> Lattice:
    """`emissions` is [text, position, tag], with minus infinity for a barred tag. `real` is false on padding."""
    texts, width, count = emissions.shape
    scores = emissions.transpose(1, 2, 0).copy()
    allowed = scores > -np.inf
    allowed &= real.T[:, None]
    peak = scores.max(axis=1, keepdims=True)
    scores -= peak
    np.exp(scores.clip(_LEAST_SCORE, 0, out=scores), out=scores)
    scores *= allowed

    # The second axis is the direction: one loop runs forwards and, over a reversed copy, backwards. `reach` sums the
    # paths up to a state, without its own factor. As one block, the two are reused by malloc and not paged in anew.
    factors, reach = np.empty((2, width + 2, 2, count + 1, texts))
    factors = factors[:-1]
    for copy in (factors[:, 0], factors[::-1, 1]):
        copy[:-1, :-1], copy[:-1, -1], copy[-1, :-1], copy[-1, -1] = scores, ~real.T, 0, 1
    reach[0, 0], reach[0, 1] = steps[-1][:, None], 1
    both_ways = np.array([steps.T, steps])
    scales = []
    for position, (factor, before, after) in enumerate(zip(factors, reach, reach[1:], strict=False)):
        paths = before * factor
        if (width - position) % _RESCALE_EVERY == 0:
            scales.append(paths.sum(axis=1, keepdims=True))
            paths /= scales[-1]
            factor /= scales[-1]
        np.matmul(both_ways, paths, out=after)

    alpha, beta = reach[:-1, 0], reach[-2::-1, 1]
    alpha *= factors[:, 0]
    beta *= 1 / np.einsum("pst,pst->pt", alpha, beta)[:, None]
    log_total = np.log(scales)[:, 0, 0].sum(axis=0) + (peak[:, 0] * real.T).sum(axis=0, dtype=np.float64)
    return Lattice(factors[:, 0], alpha, beta, log_total)
