"""Layers that give each position its context. All take states [text, position, size] and the mask of real positions."""

from collections.abc import Sequence
from itertools import cycle

import torch
from torch import Tensor, nn

from vetner.nn.config import EncoderConfig
from vetner.nn.transformer import Transformer, attend


class BiLSTM(nn.Module):
    """Two one-way LSTMs, with each text reversed within its own length so that padding reaches neither."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, size, batch_first=True)
        self.backward = nn.LSTM(inputs, size, batch_first=True)
        self.size = 2 * size

    def forward(self, states: Tensor, real: Tensor, others: Tensor | None = None) -> Tensor:
        """Given `others`, the backward LSTM reads those in place of `states`."""
        lengths = real.sum(1)
        if torch.onnx.is_in_onnx_export():
            if others is None:
                return self._as_onnx(states, lengths, "bidirectional")
            return torch.cat([self._as_onnx(states, lengths, "forward"), self._as_onnx(others, lengths, "reverse")], 2)
        position = torch.arange(real.shape[1], device=real.device)
        mirror = torch.where(real, lengths[:, None] - 1 - position, position)[..., None]
        backward = self.backward((states if others is None else others).gather(1, mirror.expand_as(states)))[0]
        return torch.cat([self.onward(states)[0], backward.gather(1, mirror.expand_as(backward))], dim=2)

    def _as_onnx(self, states: Tensor, lengths: Tensor, direction: str) -> Tensor:
        """ONNX's own operator, which takes the lengths. It orders the gates i, o, f, g, and PyTorch i, f, g, o."""
        hidden = self.size // 2
        lstms = {"forward": [self.onward], "reverse": [self.backward]}.get(direction, [self.onward, self.backward])

        def both(name: str) -> Tensor:
            gates = torch.stack([getattr(lstm, name) for lstm in lstms]).split(hidden, dim=1)
            return torch.cat([gates[index] for index in (0, 3, 1, 2)], dim=1)

        bias = torch.cat([both("bias_ih_l0"), both("bias_hh_l0")], dim=1)
        output = torch.onnx.ops.symbolic(
            "LSTM",
            (states.transpose(0, 1), both("weight_ih_l0"), both("weight_hh_l0"), bias, lengths.int()),
            {"hidden_size": hidden, "direction": direction},
            dtype=states.dtype,
            shape=(states.shape[1], len(lstms), states.shape[0], hidden),
        )
        return output.permute(2, 0, 1, 3).flatten(2)


class Convolution(nn.Module):
    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(inputs, size, 3, padding=1)
        self.size = size

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        return self.convolution((states * real[..., None]).transpose(1, 2)).relu().transpose(1, 2)


class NormalisedLinear(nn.Linear):
    """Layer norm and a linear layer, which reads each position alone or, given `taps`, several side by side."""

    REACH = 8  # standard deviations: the range of its inputs in 8 bits

    def forward(self, inputs: Tensor, taps: Tensor | None = None) -> Tensor:
        return super().forward(self.tapped(self.normalised(inputs), taps))

    @staticmethod
    def normalised(inputs: Tensor) -> Tensor:
        return nn.functional.layer_norm(inputs, inputs.shape[-1:])

    @staticmethod
    def tapped(inputs: Tensor, taps: Tensor | None, zero: int = 0) -> Tensor:
        """`taps` [text, position, tap] numbers the batch's positions from 1, and is 0 for none."""
        if taps is None:
            return inputs
        rows = torch.cat([inputs.new_full((1, inputs.shape[2]), zero), inputs.flatten(0, 1)])
        return rows.index_select(0, taps.flatten()).view(*inputs.shape[:2], taps.shape[2] * inputs.shape[2])


class Dilated(nn.Module):
    """Residual convolutions of width 3 that skip more and more positions, with a summary of the whole window midway.

    Unlike a BiLSTM's, all its work is in large matrix products whose inputs have a known range, which suits 8 bits.
    """

    SPACINGS = (1, 2, 4, 8, 1, 3, 1)

    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.entry = NormalisedLinear(inputs, size)
        self.convolutions = nn.ModuleList(NormalisedLinear(3 * size, size) for _ in range(layers))
        self.summary = NormalisedLinear(size, size)
        self.dropout = dropout
        self.size = size

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        numbers = torch.arange(1, real.numel() + 1, device=real.device).view_as(real) * real
        taps = {}
        for spacing in dict.fromkeys(self.SPACINGS):
            padded = nn.functional.pad(numbers, (spacing, spacing))
            taps[spacing] = torch.stack([padded[:, : -2 * spacing], numbers, padded[:, 2 * spacing :]], dim=2)
        states = self.entry(states)
        for index, (convolution, spacing) in enumerate(zip(self.convolutions, cycle(self.SPACINGS))):
            if index == len(self.convolutions) // 2:
                states = states + self.summary((states.relu() * real[..., None]).amax(1, keepdim=True))
            states = states + dropout(convolution(states, taps[spacing]).relu(), self.dropout, self.training)
        return NormalisedLinear.normalised(states)


def dropout(states: Tensor, share: float, training: bool) -> Tensor:
    """On a CPU, PyTorch's own is slow to draw a number for each value. This draws one for every four."""
    if not (training and share) or states.device.type != "cpu" or states.shape[-1] % 4:
        return nn.functional.dropout(states, share, training)
    bits = torch.empty(*states.shape[:-1], states.shape[-1] // 4, dtype=torch.long).random_(-(2**63), None)
    return states * (bits.view(torch.int16) >= round((share - 0.5) * 2**16)).to(states.dtype).mul_(1 / (1 - share))


class SelfAttention(nn.Module):
    """Multi-head scaled dot-product attention, added to its input."""

    def __init__(self, inputs: int, size: int, heads: int) -> None:
        super().__init__()
        self.projections = nn.Linear(inputs, 3 * size, bias=False)
        self.output = nn.Linear(size, inputs, bias=False)
        self.heads = heads
        self.size = inputs

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        heads = attend(self.projections(states), real, self.heads)
        return states + self.output(heads.transpose(1, 2).flatten(2))


def encoder_layers(config: EncoderConfig, inputs: int) -> Sequence[BiLSTM | Convolution | Dilated | Transformer]:
    if config.kind == "transformer":
        return [Transformer(inputs, config.size, config.layers, config.heads)]
    if config.kind == "dilated":
        return [Dilated(inputs, config.size, config.layers, config.dropout)]
    layers: list[BiLSTM | Convolution | Dilated] = []
    for _ in range(0 if config.kind == "none" or config.reads_words else config.layers):
        layers.append((BiLSTM if config.kind == "bilstm" else Convolution)(inputs, config.size))
        inputs = layers[-1].size
    return layers
