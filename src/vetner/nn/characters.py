"""Vectors for a character, its sound and its shape."""

import math
import string
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from vetner.features.characters import FIRST_ID, UNKNOWN


class CharacterEmbedding(nn.Module):
    """Characters past the end of `vectors` are unknown, and so, at random in training, are others."""

    def __init__(self, vectors: Tensor, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.dropout = dropout
        self.size = vectors.shape[1]

    def forward(self, chars: Tensor) -> Tensor:
        unknown = chars >= self.embedding.num_embeddings
        if self.training:
            unknown |= torch.rand_like(chars, dtype=torch.float) < self.dropout
        return self.embedding(chars.masked_fill(unknown, UNKNOWN))


class PerValue(nn.Module):
    """A network whose output depends on one id alone: it runs once per distinct id, and exports as a table."""

    def __init__(self, values: int, size: int) -> None:
        super().__init__()
        self.values = values
        self.size = size

    def encode(self, ids: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, ids: Tensor) -> Tensor:
        distinct, inverse = ids.unique(return_inverse=True)
        return nn.functional.embedding(inverse, self.encode(distinct))

    @torch.no_grad()
    def table(self) -> nn.Embedding:
        return nn.Embedding.from_pretrained(
            torch.cat([self.encode(ids) for ids in torch.arange(self.values).split(64)])
        )


class PinyinCNN(PerValue):
    """Letters and tone digit padded to 8, embedded, one convolution of width 2, and the maximum over positions."""

    SYMBOLS = " " + string.digits[:5] + string.ascii_lowercase + "ê"
    spellings: Tensor

    def __init__(self, syllables: Sequence[str], size: int) -> None:
        super().__init__(FIRST_ID + len(syllables), size)
        rows = [[self.SYMBOLS.index(symbol) for symbol in s.ljust(8)] for s in [""] * FIRST_ID + list(syllables)]
        self.register_buffer("spellings", torch.tensor(rows), persistent=False)
        self.embedding = nn.Embedding(len(self.SYMBOLS), size)
        nn.init.normal_(self.embedding.weight, std=0.5)
        self.convolution = nn.Conv1d(size, size, 2)

    def encode(self, ids: Tensor) -> Tensor:
        return self.convolution(self.embedding(self.spellings[ids]).transpose(1, 2)).amax(2)


class Glynn(PerValue):
    """The GLYNN network over `images` [character, 64, 64] of bytes."""

    def __init__(self, images: Tensor, size: int) -> None:
        super().__init__(len(images), size)
        self.images = images  # not a buffer, which distributed training would send at every step
        self.layers = nn.Sequential(
            *(nn.Conv2d(1, 32, 3, stride=2), nn.Sigmoid(), nn.BatchNorm2d(32), nn.MaxPool2d(2), nn.Dropout(0.3)),
            *(nn.Conv2d(32, 32, 3), nn.ReLU(), nn.BatchNorm2d(32), nn.MaxPool2d(2), nn.Dropout(0.5)),
            nn.Flatten(),
            nn.Linear(32 * 6 * 6, size),
        )

    def encode(self, ids: Tensor) -> Tensor:
        # As a matrix product, the first convolution is quicker on a CPU, and leaves channels last, which pools faster.
        patches = _grey(self.images, ids)[:, 0].unfold(1, 3, 2).unfold(2, 3, 2).flatten(3)
        weight, bias = self.layers[0].parameters()
        return self.layers[1:](nn.functional.linear(patches, weight.flatten(1), bias).permute(0, 3, 1, 2))


class TianzigeCNN(PerValue):
    """Glyce's network: a 12 by 12 bitmap is pooled to the four squares of a 田, which grouped convolutions join."""

    def __init__(self, images: Tensor, size: int) -> None:
        super().__init__(len(images), size)
        self.images = images
        self.layers = nn.Sequential(
            nn.AdaptiveAvgPool2d(12),
            *(nn.Conv2d(1, 128, 5), nn.MaxPool2d(4), nn.ReLU()),
            *(nn.Conv2d(128, 64, 1, groups=8), nn.ReLU()),
            nn.Conv2d(64, size, 2, groups=math.gcd(size, 16)),
            nn.Flatten(),
        )

    def encode(self, ids: Tensor) -> Tensor:
        return self.layers(_grey(self.images, ids))


class RadicalCNN(PerValue):
    """`components` [character, place], embedded; one convolution of width 3; and the maximum over places."""

    components: Tensor

    def __init__(self, components: Tensor, size: int) -> None:
        super().__init__(len(components), size)
        self.register_buffer("components", components)
        self.embedding = nn.Embedding(int(components.max()) + 1, size, padding_idx=0)
        self.convolution = nn.Conv1d(size, size, 3, padding=1)

    def encode(self, ids: Tensor) -> Tensor:
        return self.convolution(self.embedding(self.components[ids]).transpose(1, 2)).amax(2)


def _grey(images: Tensor, ids: Tensor) -> Tensor:
    return images[ids.cpu()].to(ids.device)[:, None] / 255
