"""FLAT (Li et al., 2020) and MECT (Wu et al., 2021): one layer of attention over characters and matched words."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from vetner.nn.transformer import AfterAttention, sinusoids
from vetner.nn.words import Matches


class FlatLattice(NamedTuple):
    """Each text's characters, then its words, then padding. All are [text, token]."""

    source: Tensor  # an index into the text's positions, followed by its positions' slots
    head: Tensor
    length: Tensor
    real: Tensor

    def tokens(self, characters: Tensor, words: Tensor) -> Tensor:
        """Choose from `characters` [text, position, size] and `words` [text, position, slot, size]."""
        both = torch.cat([characters, words.flatten(1, 2)], dim=1)
        return both.gather(1, self.source[..., None].expand(-1, -1, both.shape[2]))


def flat_lattice(real: Tensor, matches: Matches) -> FlatLattice:
    is_word = matches.starting & (matches.lengths > 1)
    present = torch.cat([real, is_word.flatten(1)], dim=1)
    index = torch.arange(present.shape[1], device=real.device)
    needed = (index < present.sum(1).amax(0)).nonzero()[:, 0]
    source = torch.where(present, index, index + present.shape[1]).argsort(1).index_select(1, needed)
    position = torch.arange(real.shape[1], device=real.device).expand_as(real)
    head = torch.cat([position, position[..., None].expand_as(is_word).flatten(1)], dim=1)
    length = torch.cat([torch.ones_like(position), torch.where(is_word, matches.lengths, 1).flatten(1)], dim=1)
    return FlatLattice(source, head.gather(1, source), length.gather(1, source), present.gather(1, source))


class Distances(nn.Module):
    """A vector for each character's distances to each token's head and tail.

    Only characters reach the CRF, so only they ask. A character's head is its tail, which makes the paper's four
    distances two. The tail follows from the head and the length, so each such pair is embedded once for the batch.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.to_head, self.to_tail = nn.Linear(size, size), nn.Linear(size, size, bias=False)
        self.size = size

    def forward(self, lattice: FlatLattice, width: int) -> tuple[Tensor, Tensor]:
        """Return the vectors [pair, size], and the pair of each [text, position, token]."""
        lengths, kind = lattice.length.unique(return_inverse=True)
        from_head = torch.arange(2 * width, device=kind.device) - width
        from_tail = from_head - (lengths[:, None] - 1)
        vectors = self.to_head(sinusoids(from_head, self.size)) + self.to_tail(sinusoids(from_tail, self.size))
        position = torch.arange(width, device=kind.device)[:, None]
        return vectors.relu().flatten(0, 1), position + (kind * (2 * width) + width - lattice.head)[:, None]


class RelativeAttention(nn.Module):
    """A Transformer layer whose unscaled score is (query + u) · key + (query + v) · distance."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.query, self.value = nn.Linear(size, size), nn.Linear(size, size)
        self.key, self.distance = nn.Linear(size, size, bias=False), nn.Linear(size, size, bias=False)
        self.u, self.v = (nn.Parameter(torch.zeros(heads, 1, size // heads)) for _ in "uv")
        self.rest = AfterAttention(size)
        self.heads = heads

    def forward(
        self, states: Tensor, asking: Tensor, tokens: Tensor, distances: tuple[Tensor, Tensor], bias: Tensor
    ) -> Tensor:
        """Add to `states` what the queries of `asking` find in `tokens`. `bias` is [text, position, token]."""
        vectors, pairs = distances
        query = self._by_head(self.query(asking))
        by_pair = (query + self.v) @ self._by_head(self.distance(vectors[None])).mT
        scores = (query + self.u) @ self._by_head(self.key(tokens)).mT + bias[:, None]
        scores = scores + by_pair.gather(3, pairs[:, None].expand(-1, self.heads, -1, -1))
        return self.rest(states, scores.softmax(3) @ self._by_head(self.value(tokens)))

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (self.heads, self.u.shape[2])).transpose(1, 2)


class Flat(nn.Module):
    def __init__(self, inputs: int, word_size: int, size: int, heads: int) -> None:
        super().__init__()
        self.characters, self.words = nn.Linear(inputs, size), nn.Linear(word_size, size)
        self.distances = Distances(size)
        self.attention = RelativeAttention(size, heads)
        self.size = size

    def forward(self, states: Tensor, real: Tensor, matches: Matches) -> Tensor:
        lattice, states = flat_lattice(real, matches), self.characters(states)
        tokens = lattice.tokens(states, self.words(matches.vectors))
        mask = torch.where(lattice.real, 0.0, -1e9)[:, None]
        return self.attention(states, states, tokens, self.distances(lattice, real.shape[1]), mask)


class Mect(nn.Module):
    """FLAT's lattice beside a stream of character components. Each is searched with the other's queries."""

    BIAS_REACH = 256  # later positions and tokens share the last row and column

    def __init__(self, inputs: int, word_size: int, glyph_size: int, size: int, heads: int) -> None:
        super().__init__()
        self.characters, self.words = nn.Linear(inputs, size), nn.Linear(word_size, size)
        self.components = nn.Linear(glyph_size, size)
        self.distances = Distances(size)
        self.in_lattice, self.in_components = RelativeAttention(size, heads), RelativeAttention(size, heads)
        self.bias = nn.Parameter(torch.randn(2, self.BIAS_REACH, self.BIAS_REACH) * 0.02)
        self.size = 2 * size

    def forward(self, states: Tensor, real: Tensor, matches: Matches, glyphs: Tensor) -> Tensor:
        lattice, states, glyphs = flat_lattice(real, matches), self.characters(states), self.components(glyphs)
        words = self.words(matches.vectors)
        distances = self.distances(lattice, real.shape[1])
        rows, columns = (
            torch.arange(mask.shape[1], device=real.device).clamp(max=self.BIAS_REACH - 1)
            for mask in (real, lattice.real)
        )
        bias = torch.where(
            lattice.real[:, None], self.bias.index_select(1, rows).index_select(2, columns)[:, None], -1e9
        )
        first = self.in_lattice(states, glyphs, lattice.tokens(states, words), distances, bias[0])
        second = self.in_components(glyphs, states, lattice.tokens(glyphs, torch.zeros_like(words)), distances, bias[1])
        return torch.cat([first, second], dim=2)
