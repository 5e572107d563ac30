"""Finding texts that repeat earlier ones, exactly or nearly, without comparing every pair."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from vetner.errors import VetnerError
from vetner.text.fold import fold

SIMILARITY = 0.8
_LEAST_SIMILARITY = 0.7

# MinHash: two texts are compared if all the hashes of one band agree, which misses 1 pair in 4,600 at 0.8.
_BANDS, _BAND_SIZE = 16, 4
_BUCKET = 4  # of many texts that share a band, as filled-in forms do, only the latest are compared
_MULTIPLIERS = np.random.default_rng(0).integers(2**64, size=(_BANDS * _BAND_SIZE, 1), dtype=np.uint64) | np.uint64(1)
_CHUNK = 4096


def repeats(texts: Iterable[str], similarity: float = SIMILARITY) -> Iterator[list[int]]:
    """For each text, the positions of earlier texts that it repeats.

    Similarity is the share of three-character runs that two texts have in common (Jaccard), with width, case,
    traditional forms, blanks and punctuation set aside. At 1, the texts must be the same but for those.
    """
    if not _LEAST_SIMILARITY <= similarity <= 1:
        raise VetnerError(f"The similarity is {similarity}. Give one from {_LEAST_SIMILARITY} to 1.")
    known: dict[str, list[int]] = {}
    runs: dict[int, NDArray[np.uint64]] = {}
    buckets: dict[int, tuple[int, ...]] = {}
    for position, text in enumerate(texts):
        key = re.sub(r"[\W_](?<![0-9]\.(?=[0-9]))(?<![+<>])", "", fold(text)) or text
        if key in known:
            yield known[key]
            continue
        found = []
        if similarity < 1 and len(key) >= 3:
            own = runs[position] = _runs(key)
            candidates: set[int] = set()
            for band in _bands(own):
                candidates.update(bucket := buckets.get(band, ()))
                buckets[band] = (*bucket[1 - _BUCKET :], position)
            found = _similar(own, {other: runs[other] for other in sorted(candidates)}, similarity)
        known[key] = [position, *found]
        yield found


def _runs(key: str) -> NDArray[np.uint64]:
    codes = np.frombuffer(key.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint64)
    runs = (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:]) * _MULTIPLIERS[0]
    runs = np.sort(runs ^ runs >> 32)
    return runs[np.append(True, runs[1:] != runs[:-1])]


def _bands(runs: NDArray[np.uint64]) -> list[int]:
    least = [(runs[start : start + _CHUNK] * _MULTIPLIERS).min(axis=1) for start in range(0, len(runs), _CHUNK)]
    return np.minimum.reduce(least).reshape(_BANDS, _BAND_SIZE).sum(axis=1).tolist()


def _similar(own: NDArray[np.uint64], others: dict[int, NDArray[np.uint64]], similarity: float) -> list[int]:
    if not others:
        return []
    sizes = np.array([len(runs) for runs in others.values()])
    joined = np.concatenate(list(others.values()))
    held = own.take(own.searchsorted(joined), mode="clip") == joined
    shared = np.add.reduceat(held, sizes.cumsum() - sizes, dtype=np.int64)
    return np.array(list(others))[shared / (sizes + len(own) - shared) >= similarity].tolist()
