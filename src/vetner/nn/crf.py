"""The CRF's likelihood. Decoding is in `vetner.runtime.decoder`, which training uses too."""

import torch
from torch import Tensor, nn

from vetner.runtime.tags import legal_transitions


class CRF(nn.Module):
    legal: Tensor

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.register_buffer("legal", torch.from_numpy(legal_transitions(labels)), persistent=False)
        self.transitions = nn.Parameter(torch.zeros(self.legal.shape))  # [from, to]; the last state is the edge

    def forward(self, emissions: Tensor, tags: Tensor, real: Tensor) -> Tensor:
        """The log likelihood [text] of `tags` [text, position], given `emissions` [text, position, tag]."""
        emissions = emissions.double()
        edge = tags.new_full((len(tags), 1), len(self.legal) - 1)
        path = torch.cat([edge, tags.where(real, edge), edge], dim=1)
        taken = torch.cat([real[:, :1], real], dim=1)
        score = (self.transitions[path[:, :-1], path[:, 1:]] * taken).sum(1)
        score = score + (emissions.gather(2, tags[..., None])[..., 0] * real).sum(1)
        return (score - self._log_partition(emissions, real)).float()

    def log_share(self, emissions: Tensor, allowed: Tensor, real: Tensor) -> Tensor:
        """The log probability [text] of all the paths that keep to `allowed` [text, position, tag]."""
        emissions = emissions.double()
        kept = emissions.masked_fill(~allowed & real[..., None], -torch.inf)
        return (self._log_partition(kept, real) - self._log_partition(emissions, real)).float()

    def _log_partition(self, emissions: Tensor, real: Tensor) -> Tensor:
        # Rescaled probabilities make each step one matrix product; doubles give them the range.
        factors = self.transitions.double().exp() * self.legal
        peak = emissions.detach().amax(2, keepdim=True)
        step, reach = factors[:-1, :-1], factors[-1, :-1]
        alphas, scales = [], []
        for factor in (emissions - peak).exp().unbind(1):
            alpha = reach * factor
            scale = alpha.detach().sum(1, keepdim=True)  # it cancels, so it needs no gradient
            alphas.append(alpha)
            scales.append(scale)
            reach = (alpha / scale) @ step
        rows, last = torch.arange(len(real)), real.sum(1) - 1
        log_scales = torch.cat(scales, dim=1).log()
        ending = (torch.stack(alphas, dim=1)[rows, last] @ factors[:-1, -1]).log() - log_scales[rows, last]
        return ending + ((log_scales + peak[..., 0]) * real).sum(1)
