"""The loss of a tagger on a batch of examples."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from vetner.features import Featurizer
from vetner.features.characters import PADDING
from vetner.nn.contrastive import entity_loss, sentence_loss
from vetner.nn.crf import CRF
from vetner.nn.tagger import Tagger
from vetner.runtime import tags
from vetner.training.config import Config
from vetner.training.examples import Example


class Objective(nn.Module):
    """The mean over texts of every CRF layer's negative log likelihood, plus the weighted contrastive loss."""

    def __init__(self, config: Config, tagger: Tagger, featurizer: Featurizer) -> None:
        super().__init__()
        self.config = config
        self.tagger = tagger
        self.featurizer = featurizer
        self._labels = sorted({label for labels in tagger.layer_labels for label in labels})

    def forward(self, *batch: Example) -> Tensor:
        device = self.tagger.projection.weight.device
        texts = [example.text for example in batch]
        arrays = {name: torch.from_numpy(array).to(device) for name, array in self.featurizer(texts).items()}
        contrastive = self.config.contrastive
        with torch.autocast(device.type, torch.bfloat16, enabled=self.config.training.precision == "bfloat16"):
            output = self.tagger(arrays)
            second_view = self.tagger(arrays).summary if contrastive.kind == "sentence" else None

        real = arrays["chars"] != PADDING
        layers = enumerate(output.emissions.split(self.tagger.tag_counts, dim=2))
        likelihoods = [self._log_likelihood(batch, depth, emissions, real) for depth, emissions in layers]
        loss = -torch.stack(likelihoods).sum(0).mean()
        if second_view is not None:
            loss = loss + contrastive.weight * sentence_loss(
                output.summary.float(), second_view.float(), contrastive.temperature
            )
        elif contrastive.kind == "entity":
            rows = [(row, s.start, s.end, self._labels.index(s.label)) for row, e in enumerate(batch) for s in e.spans]
            spans = torch.tensor(rows, dtype=torch.long, device=device).reshape(-1, 4)
            loss = loss + contrastive.weight * entity_loss(output.states.float(), spans, contrastive.temperature)
        return loss

    def _log_likelihood(self, batch: Sequence[Example], depth: int, emissions: Tensor, real: Tensor) -> Tensor:
        crf, labels = cast(CRF, self.tagger.crfs[depth]), self.tagger.layer_labels[depth]
        spans = [[(s.start, s.end, labels.index(s.label)) for s in e.spans if s.depth == depth] for e in batch]
        gold = torch.from_numpy(np.stack([tags.encode(row, real.shape[1]) for row in spans])).to(real.device)
        if not any(example.open for example in batch):
            return crf(emissions, gold, real)
        is_open = [[False, *((depth, label) in e.open for label in labels for _ in "BIES")] for e in batch]
        allowed = nn.functional.one_hot(gold, emissions.shape[2]).bool()
        allowed |= (gold == tags.OUTSIDE)[..., None] & torch.tensor(is_open, device=real.device)[:, None]
        return crf.log_share(emissions, allowed, real)
