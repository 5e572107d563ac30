"""The lexicon words that cover each character, and two ways to give it them: SoftLexicon's and LEBERT's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from vetner.features.words import BEGIN, END, FIRST_WORD, SINGLE
from vetner.lexicon import Term
from vetner.nn.config import LexiconConfig


class WordEmbedding(nn.Module):
    """A word's own vector plus its label's, so that a term that training never saw still says what it is."""

    labels: Tensor
    frequencies: Tensor
    lengths: Tensor

    def __init__(self, terms: Sequence[Term], vectors: Tensor, config: LexiconConfig) -> None:
        super().__init__()
        names = {name: index for index, name in enumerate(sorted({"", *(term.label for term in terms)}))}
        labels = [names[term.label] for term in terms]
        frequencies = [term.frequency + 1.0 if config.weighted else 1.0 for term in terms]
        self.register_buffer("labels", torch.tensor([0] * FIRST_WORD + labels), persistent=False)
        self.register_buffer("frequencies", torch.tensor([0.0] * FIRST_WORD + frequencies), persistent=False)
        lengths = [len(term.text) for term in terms]
        self.register_buffer("lengths", torch.tensor([0] * FIRST_WORD + lengths), persistent=False)
        self.size = vectors.shape[1]
        self.own = nn.Embedding.from_pretrained(nn.functional.pad(vectors, (0, 0, FIRST_WORD, 0)), freeze=False)
        self.by_label = nn.Embedding(len(names), self.size)
        nn.init.normal_(self.by_label.weight, std=0.3)
        self.dropout = config.dropout

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Return each slot's vector and smoothed frequency, which is 0 where the slot is empty."""
        frequencies = self.frequencies
        if self.training:  # a dropped word leaves every character that it covers
            frequencies = frequencies * (torch.rand_like(frequencies) >= self.dropout)
        if torch.onnx.is_in_onnx_export():  # the sum becomes one table
            return nn.functional.embedding(words, self.own.weight + self.by_label(self.labels)), frequencies[words]
        return self.own(words) + self.by_label(self.labels[words]), frequencies[words]


class Matches(NamedTuple):
    """The words that cover each character, for encoders that read them. All are [text, position, slot, ...]."""

    vectors: Tensor
    lengths: Tensor  # 0 where the slot is empty
    roles: Tensor

    @property
    def starting(self) -> Tensor:
        return (self.lengths > 0) & ((self.roles == BEGIN) | (self.roles == SINGLE))

    @property
    def ending(self) -> Tensor:
        return (self.lengths > 0) & ((self.roles == END) | (self.roles == SINGLE))

    def mean(self, chosen: Tensor, placeholder: Tensor) -> Tensor:
        """The mean [text, position, size] of the chosen slots' vectors, or `placeholder` where none is chosen."""
        count = chosen.sum(2, keepdim=True)
        return (self.vectors * chosen[..., None]).sum(2) / count.clamp(min=1) + (count == 0) * placeholder


class SoftLexicon(nn.Module):
    """The B, M, E and S word sets, weighted by frequency over all four together."""

    def __init__(self, word_size: int) -> None:
        super().__init__()
        self.placeholder = nn.Parameter(torch.randn(word_size) * 0.3)  # the one word of an empty set
        self.size = 4 * word_size

    def forward(self, embed: Callable[[Tensor], tuple[Tensor, Tensor]], words: Tensor, roles: Tensor) -> Tensor:
        """`embed` gives words' vectors and frequencies. It is asked only for the filled slots, which are few."""
        slots = words.flatten().nonzero()[:, 0]
        vectors, frequencies = embed(words.flatten()[slots])
        positions = slots // words.shape[2]
        sets = 4 * positions + roles.flatten()[slots]
        totals = (
            frequencies.new_zeros(4 * words.shape[0] * words.shape[1]).scatter_add(0, sets, frequencies).view(-1, 4)
        )
        empty = (totals == 0).to(totals.dtype)
        scales = 4 / (totals + empty).sum(1, keepdim=True)
        placeholders = (empty * scales).view(-1, 1) * self.placeholder
        weighted = vectors * (frequencies * scales[:, 0][positions])[:, None]
        sums = placeholders.scatter_add(0, sets[:, None].expand_as(weighted), weighted)
        return sums.view(*words.shape[:2], self.size)


class LexiconAdapter(nn.Module):
    """Adds to a character's state its words' vectors v = W2 tanh(W1 x + b1) + b2, under bilinear attention."""

    def __init__(self, word_size: int, size: int) -> None:
        super().__init__()
        self.first = nn.Linear(word_size, size)
        self.second = nn.Linear(size, size)
        self.bilinear = nn.Parameter(torch.randn(size, size) * 0.02)
        self.dropout = nn.Dropout(0.1)
        self.norm = nn.LayerNorm(size, eps=1e-12)

    def forward(self, states: Tensor, vectors: Tensor, present: Tensor) -> Tensor:
        # W2 is linear, so it runs once per character and not per word; b2 shifts all of a character's scores alike.
        inner = self.first(vectors).tanh()  # [text, position, slot, size]
        query = states @ self.bilinear @ self.second.weight
        scores = (inner * query[:, :, None]).sum(3).masked_fill(~present, -1e9)
        words = self.second((scores.softmax(2)[..., None] * inner).sum(2))
        return self.norm(self.dropout(states + words * present.any(2, keepdim=True)))
