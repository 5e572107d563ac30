"""LR-CNN (Gui et al., 2019): convolutions that take in lexicon words, and then think again."""

import torch
from torch import Tensor, nn

from vetner.nn.words import Matches


class WordGate(nn.Module):
    """Mixes, value by value, the states that it is given and a new one made from them and a word."""

    def __init__(self, word_size: int, size: int, given: int) -> None:
        super().__init__()
        self.linear = nn.Linear(word_size + given * size, (given + 2) * size)
        self.size = size

    def forward(self, word: Tensor, *states: Tensor) -> Tensor:
        new, *gates = self.linear(torch.cat([word, *states], dim=2)).split(self.size, dim=2)
        weights = [gate.sigmoid().exp() for gate in gates]  # a softmax over the gates
        mixed = [weight * state for weight, state in zip(weights, (new.tanh(), *states), strict=True)]
        return sum(mixed[1:], mixed[0]) / sum(weights[1:], weights[0])


class RethinkingCNN(nn.Module):
    """Layer k stands for the k + 1 characters from each position on, and receives the word that they spell."""

    def __init__(self, inputs: int, word_size: int, size: int, layers: int) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, size)
        self.convolutions = nn.ModuleList(nn.Linear(2 * size, size) for _ in range(layers))
        self.placeholder = nn.Parameter(torch.randn(word_size) * 0.3)  # where they spell no word
        self.first_gate, self.second_gate = WordGate(word_size, size, 1), WordGate(word_size, size, 2)
        scales = 2 * (layers + 1)
        self.attention = nn.Sequential(nn.Linear(scales, 4 * scales), nn.Tanh(), nn.Linear(4 * scales, scales))
        self.size = 2 * size

    def forward(self, states: Tensor, real: Tensor, matches: Matches) -> Tensor:
        characters = self.entry(states).tanh()
        words = [
            matches.mean(matches.starting & (matches.lengths == length), self.placeholder)
            for length in range(2, len(self.convolutions) + 2)
        ]
        top = self.scales(characters, real, words)[-1]
        starting = self.scales(characters, real, words, top)
        ending = [nn.functional.pad(scale, (0, 0, k, 0))[:, : real.shape[1]] for k, scale in enumerate(starting)]
        scales = torch.stack([*starting, *ending], dim=2)  # [text, position, side and scale, size]
        weights = self.attention(scales.sum(3)).unflatten(2, (2, 1, -1)).softmax(4)
        return (weights @ scales.unflatten(2, (2, -1))).flatten(2)

    def scales(self, characters: Tensor, real: Tensor, words: list[Tensor], top: Tensor | None = None) -> list[Tensor]:
        """One pass up the stack. The second has the first's `top` layer in its gates."""
        scales = [characters]
        for convolution, word in zip(self.convolutions, words, strict=True):
            below = nn.functional.pad(scales[-1] * real[..., None], (0, 0, 0, 1))
            gram = convolution(torch.cat([below[:, :-1], below[:, 1:]], dim=2)).tanh()
            scales.append(self.first_gate(word, gram) if top is None else self.second_gate(word, gram, top))
        return scales
