"""A PyTorch tagger as a run-time model, so that training is judged by the code that users run."""

import torch

from vetner.features import Arrays, Featurizer
from vetner.nn.tagger import Tagger
from vetner.runtime.decoder import Decoder
from vetner.runtime.lattice import Scores
from vetner.runtime.model import Model
from vetner.text.windows import Windowing


def as_model(tagger: Tagger, featurizer: Featurizer, windowing: Windowing) -> Model:
    """Put the tagger in evaluation mode, and wrap it."""
    tagger.eval()
    device = tagger.projection.weight.device

    @torch.no_grad()
    def network(arrays: Arrays) -> Scores:
        output = tagger({name: torch.from_numpy(array).to(device) for name, array in arrays.items()})
        return output.emissions.float().cpu().numpy()

    layers = [
        Decoder(labels, crf.get_parameter("transitions").detach().cpu().numpy().copy())
        for labels, crf in zip(tagger.layer_labels, tagger.crfs, strict=True)
    ]
    return Model(windowing, featurizer, network, layers)
