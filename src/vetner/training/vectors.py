"""Character and word vectors: learning them from text, and reading and writing word2vec files."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

import numpy as np
import smart_open
import torch
from numpy.typing import NDArray

from vetner.errors import VetnerError
from vetner.text.fold import fold

Vector = NDArray[np.float32]

SHIPPED_TABLE = Path(__file__).parent / "char_vectors.npz"
_REACH = 5  # how far apart two tokens may be and still count as neighbours
_SPREAD = 0.4  # of the starting values, beside which a step of Adam is small but not lost


def context_vectors(sentences: Sequence[Sequence[str]], size: int, seed: int) -> dict[str, Vector]:
    """A vector for each token, from the tokens near it.

    Skip-gram word2vec implicitly factorises the matrix of pointwise mutual information between tokens and their
    neighbours (Levy and Goldberg, 2014). This factorises its positive part outright, which takes one pass.
    """
    ids = {token: index for index, token in enumerate(dict.fromkeys(chain.from_iterable(sentences)))}
    if not ids:
        return {}
    gap = [-1] * _REACH
    text = torch.tensor([index for sentence in sentences for index in (*map(ids.get, sentence), *gap)])
    counts = torch.zeros(len(ids), len(ids), layout=torch.sparse_coo)
    for distance in range(1, _REACH + 1):
        pairs = torch.stack([text[:-distance], text[distance:]])
        pairs = pairs[:, (pairs >= 0).all(0)]
        nearness = torch.full(pairs.shape[1:], _REACH + 1.0 - distance)
        counts = (counts + torch.sparse_coo_tensor(pairs, nearness, counts.shape, check_invariants=False)).coalesce()
    counts = (counts + counts.T).coalesce()
    totals = counts @ torch.ones(len(ids))
    chance = totals**0.75 / (totals**0.75).sum()  # word2vec's smoothing, which keeps rare neighbours from dominating
    token, neighbour = counts.indices()
    counts.values().div_(totals[token] * chance[neighbour]).log_().clamp_(min=0)
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        directions, strengths, _ = torch.svd_lowrank(counts, min(size, len(ids)), niter=3)
    table = torch.nn.functional.normalize(directions * strengths.sqrt())
    return dict(zip(ids, torch.nn.functional.pad(table, (0, size - len(strengths))).numpy(), strict=True))


def word_vectors(segmented: Sequence[Sequence[str]], size: int, seed: int) -> dict[str, Vector]:
    """Vectors for words and, in the same space, for all their characters, which stand in for terms with none."""
    return context_vectors([*segmented, *(list("".join(words)) for words in segmented)], size, seed)


def shipped_vectors(size: int) -> dict[str, Vector]:
    """The first `size` principal components of bert-base-chinese's character embeddings."""
    with np.load(SHIPPED_TABLE) as table:
        characters, vectors = table["characters"].tolist(), table["vectors"]
    if size > vectors.shape[1]:
        raise VetnerError(f"The shipped vectors have {vectors.shape[1]} dimensions, not {size}. Ask for no more.")
    return dict(zip(characters, vectors[:, :size].astype(np.float32), strict=True))


def embedding_table(keys: Sequence[str], vectors: Mapping[str, Vector], seed: int) -> Vector:
    """A row for each key: its vector, else the mean of its characters', else noise. Centred and scaled."""
    known = np.stack(list(vectors.values()))
    mean = known.mean(axis=0)
    scale = _SPREAD / ((known - mean).std() or 1)
    table = np.random.default_rng(seed).normal(0, _SPREAD / 4, (len(keys), len(mean))).astype(np.float32)
    for row, key in enumerate(keys):
        if parts := [vectors[key]] if key in vectors else [vectors[c] for c in key if c in vectors]:
            table[row] = (np.mean(parts, axis=0) - mean) * scale
    return table


def read_words(path: Path) -> Iterator[str]:
    return (word for _, word, _, _ in _entries(path))


def read_vectors(path: Path, wanted: Container[str]) -> dict[str, Vector]:
    """Stream a word2vec file, and keep the first vector of each folded word in `wanted`."""
    vectors: dict[str, Vector] = {}
    for number, word, values, size in _entries(path):
        if word in wanted and word not in vectors:
            try:
                vector = np.frombuffer(values, "<f4") if _is_binary(path) else np.array(values.split(), np.float32)
            except ValueError:
                vector = np.empty(0, np.float32)
            if len(vector) != size or not np.isfinite(vector).all():
                raise VetnerError(f"{path}:{number}: {word!r} is not followed by {size} numbers. Mend or remove it.")
            vectors[word] = vector
    if all(word.isascii() for word in vectors):
        raise VetnerError(
            f"{path}: it has no vector for any Chinese word of the training text. "
            "Give a word2vec file in UTF-8; a binary one must have .bin in its name."
        )
    return vectors


def write_vectors(path: Path, words: Iterable[str], vectors: Mapping[str, Vector]) -> None:
    kept = [word for word in words if word in vectors]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        print(len(kept), len(next(iter(vectors.values()))), file=file)
        for word in kept:
            print(word, *(f"{value:.5f}" for value in vectors[word].tolist()), file=file)


def _is_binary(path: Path) -> bool:
    return ".bin" in path.suffixes


def _entries(path: Path) -> Iterator[tuple[int, str, bytes, int]]:
    """Yield each entry's line number, its folded word, its values unparsed, and the size that they should have."""
    if not path.is_file():
        raise VetnerError(f"{path}: there is no such file. Check the path of the vectors.")
    with smart_open.open(path.absolute(), "rb") as file:
        first = file.readline().removeprefix(b"\xef\xbb\xbf")
        fields = first.split()
        has_header = len(fields) == 2 and all(map(bytes.isdigit, fields))
        size = int(fields[1]) if has_header else len(fields) - 1
        if not has_header and fields:
            yield 1, _word(fields[0]), b" ".join(fields[1:]), size
        entries = _binary_entries(file, size) if _is_binary(path) else (line.split(None, 1) for line in file)
        for number, entry in zip(count(2), entries):
            if entry:
                yield number, _word(entry[0]), b"".join(entry[1:]), size


def _binary_entries(file: BinaryIO, size: int) -> Iterator[list[bytes]]:
    while word := b"".join(iter(lambda: file.read(1).strip(b" "), b"")).strip():
        yield [word, file.read(4 * size)]


def _word(raw: bytes) -> str:
    return fold(raw.decode("utf-8", "replace"))  # the word2vec tool cuts long words in mid-character
