"""The CRF's likelihood. Decoding is in `vetner.runtime.decoder`, which training uses too."""

from typing import Any

import torch
from torch import Tensor, nn

from vetner.runtime.lattice import step_factors, sum_paths
from vetner.runtime.tags import legal_transitions


class CRF(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        # [from, to]; the last state is the edge
        self.transitions = nn.Parameter(torch.zeros(legal_transitions(labels).shape))

    def forward(self, emissions: Tensor, tags: Tensor, real: Tensor) -> Tensor:
        """The log likelihood [text] of `tags` [text, position], given `emissions` [text, position, tag]."""
        emissions = emissions.float()
        edge = tags.new_full((len(tags), 1), len(self.transitions) - 1)
        path = torch.cat([edge, tags.where(real, edge), edge], dim=1)
        taken = torch.cat([real[:, :1], real], dim=1)
        steps = self.transitions.flatten().gather(0, (path[:, :-1] * len(self.transitions) + path[:, 1:]).flatten())
        score = (steps.view_as(taken) * taken).sum(1, dtype=torch.double)
        score = score + (emissions.gather(2, tags[..., None])[..., 0] * real).sum(1, dtype=torch.double)
        return (score - _LogTotal.apply(emissions, self.transitions, real)).float()

    def log_share(self, emissions: Tensor, allowed: Tensor, real: Tensor) -> Tensor:
        """The log probability [text] of all the paths that keep to `allowed` [text, position, tag]."""
        kept = emissions.masked_fill(~allowed & real[..., None], -torch.inf)
        part, whole = (_LogTotal.apply(scores.float(), self.transitions, real) for scores in (kept, emissions))
        return (part - whole).float()


class _LogTotal(torch.autograd.Function):
    """The log of the sum over paths. A score's gradient is how likely its tag or step is, so no loop is recorded."""

    @staticmethod
    def forward(ctx: Any, emissions: Tensor, transitions: Tensor, real: Tensor) -> Tensor:
        ctx.steps = step_factors(transitions.numpy(force=True))
        ctx.lattice = sum_paths(ctx.steps, emissions.numpy(force=True), real.numpy(force=True))
        return torch.from_numpy(ctx.lattice.log_total).to(emissions.device)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        factors, alpha, beta, _ = ctx.lattice
        beta = beta * gradients[0].numpy(force=True)
        onward = factors * beta
        steps = (alpha[:-1] @ onward[1:].transpose(0, 2, 1)).sum(axis=0)
        steps[-1] += onward[0].sum(axis=1)
        steps[-1, -1] = 0  # padding costs nothing, whatever this score is
        by_tag, by_step = (
            torch.from_numpy(array).to(gradients[0].device, torch.float)
            for array in ((alpha * beta)[:-1, :-1], steps * ctx.steps)
        )
        return by_tag.permute(2, 0, 1), by_step, None
