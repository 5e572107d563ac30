"""The plain Transformer encoder, and the parts that FLAT and MECT share with it."""

import torch
from torch import Tensor, nn

INNER_DROPOUT = 0.15


def sinusoids(positions: Tensor, size: int) -> Tensor:
    """Vectors [..., size] for positions or signed distances: sine and cosine in turn, at ever longer wavelengths."""
    column = torch.arange(size, device=positions.device)
    return (positions[..., None] * 1e-4 ** ((column - column % 2) / size) + column % 2 * (torch.pi / 2)).sin()


class AfterAttention(nn.Module):
    """The rest of a Transformer layer: add and normalise, feed forward, add and normalise."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, size)
        self.feed_forward = nn.Sequential(nn.Linear(size, 3 * size), nn.ReLU(), nn.Linear(3 * size, size))
        self.first_norm, self.second_norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.dropout = nn.Dropout(INNER_DROPOUT)

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        """`heads` [text, head, position, size] is what attention found for `states`."""
        states = self.first_norm(states + self.dropout(self.output(heads.transpose(1, 2).flatten(2))))
        return self.second_norm(states + self.dropout(self.feed_forward(states)))


class Transformer(nn.Module):
    """Layers of scaled dot-product attention, over inputs that carry their absolute positions."""

    def __init__(self, inputs: int, size: int, layers: int, heads: int) -> None:
        super().__init__()
        self.entry = nn.Sequential(nn.Linear(inputs, size), nn.LayerNorm(size))  # as large as the positions' vectors
        self.projections = nn.ModuleList(nn.Linear(size, 3 * size, bias=False) for _ in range(layers))
        self.rests = nn.ModuleList(AfterAttention(size) for _ in range(layers))
        self.heads = heads
        self.size = size

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        states = self.entry(states) + sinusoids(torch.arange(real.shape[1], device=real.device), self.size)
        for projections, rest in zip(self.projections, self.rests, strict=True):
            states = rest(states, attend(projections(states), real, self.heads))
        return states


def attend(projected: Tensor, real: Tensor, heads: int) -> Tensor:
    """Queries, keys and values side by side [text, position, 3 * size] to [text, head, position, size / heads]."""
    query, key, value = projected.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4).unbind()
    return nn.functional.scaled_dot_product_attention(query, key, value, attn_mask=real[:, None, None])
