"""How sure a difference in F1 is."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
Counts = NDArray[np.float64]  # [seed, document, 2]: twice the correct spans, and the gold plus the predicted ones


def paired_interval(model: Counts, baseline: Counts) -> tuple[float, float]:
    """The 95% interval of the difference in mean F1. Both get the same draw of documents, and a draw of their seeds."""
    rng, documents = np.random.default_rng(0), model.shape[1]

    def mean_f1(counts: Counts, weights: NDArray[np.intp]) -> float:
        hits, total = (weights @ counts).T
        return rng.choice(hits / np.maximum(total, 1), len(counts)).mean()

    draws = (np.bincount(rng.integers(documents, size=documents), minlength=documents) for _ in range(RESAMPLES))
    low, high = np.quantile([mean_f1(model, draw) - mean_f1(baseline, draw) for draw in draws], [0.025, 0.975])
    return float(low), float(high)
