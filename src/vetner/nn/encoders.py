"""Layers that give each position its context. All take states [text, position, size] and the mask of real positions."""

import torch
from torch import Tensor, nn

from vetner.nn.config import EncoderConfig


class BiLSTM(nn.Module):
    """Two one-way LSTMs, with each text reversed within its own length so that padding reaches neither."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, size, batch_first=True)
        self.backward = nn.LSTM(inputs, size, batch_first=True)
        self.size = 2 * size

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        lengths = real.sum(1)
        if torch.onnx.is_in_onnx_export():
            return self._as_onnx(states, lengths)
        position = torch.arange(real.shape[1], device=real.device)
        mirror = torch.where(real, lengths[:, None] - 1 - position, position)[..., None]
        backward = self.backward(states.gather(1, mirror.expand_as(states)))[0]
        return torch.cat([self.onward(states)[0], backward.gather(1, mirror.expand_as(backward))], dim=2)

    def _as_onnx(self, states: Tensor, lengths: Tensor) -> Tensor:
        """ONNX's own operator, which takes the lengths. It orders the gates i, o, f, g, and PyTorch i, f, g, o."""
        hidden = self.size // 2

        def both(name: str) -> Tensor:
            gates = torch.stack([getattr(lstm, name) for lstm in (self.onward, self.backward)]).split(hidden, dim=1)
            return torch.cat([gates[index] for index in (0, 3, 1, 2)], dim=1)

        bias = torch.cat([both("bias_ih_l0"), both("bias_hh_l0")], dim=1)
        output = torch.onnx.ops.symbolic(
            "LSTM",
            (states.transpose(0, 1), both("weight_ih_l0"), both("weight_hh_l0"), bias, lengths.int()),
            {"hidden_size": hidden, "direction": "bidirectional"},
            dtype=states.dtype,
            shape=(states.shape[1], 2, states.shape[0], hidden),
        )
        return output.permute(2, 0, 1, 3).flatten(2)


class Convolution(nn.Module):
    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(inputs, size, 3, padding=1)
        self.size = size

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        return self.convolution((states * real[..., None]).transpose(1, 2)).relu().transpose(1, 2)


class SelfAttention(nn.Module):
    """Multi-head scaled dot-product attention, added to its input."""

    def __init__(self, inputs: int, size: int, heads: int) -> None:
        super().__init__()
        self.projections = nn.Linear(inputs, 3 * size, bias=False)
        self.output = nn.Linear(size, inputs, bias=False)
        self.heads = heads
        self.size = inputs

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        query, key, value = self.projections(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind()
        heads = nn.functional.scaled_dot_product_attention(query, key, value, attn_mask=real[:, None, None])
        return states + self.output(heads.transpose(1, 2).flatten(2))


def encoder_layers(config: EncoderConfig, inputs: int) -> list[BiLSTM | Convolution]:
    layers: list[BiLSTM | Convolution] = []
    for _ in range(0 if config.kind == "none" else config.layers):
        layers.append((BiLSTM if config.kind == "bilstm" else Convolution)(inputs, config.size))
        inputs = layers[-1].size
    return layers
