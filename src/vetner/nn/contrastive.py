"""The contrastive losses of PDCNER's paper and of its released code."""

import torch
from torch import Tensor, nn


def nt_xent(vectors: Tensor, groups: Tensor, temperature: float) -> Tensor:
    """The mean, over vectors that have a positive (another of their group), of their mean loss for each positive.

    The loss of i for j is -log(exp(s_ij / T) / Σ_{k≠i} exp(s_ik / T)), where s is the dot product.
    """
    itself = torch.eye(len(vectors), dtype=torch.bool, device=vectors.device)
    log_share = (vectors @ vectors.T / temperature).masked_fill(itself, -1e9).log_softmax(1)
    positive = (groups[:, None] == groups[None, :]) & ~itself
    counts = positive.sum(1)
    return -((log_share * positive).sum(1) / counts.clamp(min=1)).sum() / (counts > 0).sum().clamp(min=1)


def entity_loss(states: Tensor, spans: Tensor, temperature: float | None = None) -> Tensor:
    """Pull together, by cosine, the mean states of spans of one label. A row of `spans` is text, start, end, label."""
    text, start, end, label = spans.unbind(1)
    running = nn.functional.pad(states, (0, 0, 1, 0)).cumsum(1)
    return nt_xent(nn.functional.normalize(running[text, end] - running[text, start]), label, temperature or 0.1)


def sentence_loss(first: Tensor, second: Tensor, temperature: float | None = None) -> Tensor:
    """Pull together, by dot product, two dropout views [text, size] of each text."""
    return nt_xent(
        torch.cat([first, second]), torch.arange(len(first), device=first.device).repeat(2), temperature or 1
    )
