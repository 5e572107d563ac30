"""WC-LSTM (Liu et al., 2019)."""

import torch
from torch import Tensor, nn

from vetner.nn.encoders import BiLSTM
from vetner.nn.words import Matches


class WordCharacterLSTM(nn.Module):
    """The forward LSTM reads each character with the mean of the words that end there; the backward, that start."""

    def __init__(self, inputs: int, word_size: int, size: int) -> None:
        super().__init__()
        self.placeholder = nn.Parameter(torch.randn(word_size) * 0.3)  # where there is no word
        self.lstm = BiLSTM(inputs + word_size, size)
        self.size = self.lstm.size

    def forward(self, states: Tensor, real: Tensor, matches: Matches) -> Tensor:
        onward, backward = (
            torch.cat([states, matches.mean(chosen, self.placeholder)], dim=2)
            for chosen in (matches.ending, matches.starting)
        )
        return self.lstm(onward, real, backward)
