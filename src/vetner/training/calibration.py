"""Temperature scaling, so that a span's probability says how often such a span is right."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch

from vetner.document import Document
from vetner.evaluation import Scheme
from vetner.extraction import Extractor
from vetner.features import Arrays
from vetner.nn.tagger import Tagger
from vetner.runtime.decoder import Decoder, Scores
from vetner.runtime.model import Model

_TEMPERATURES = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5)
_LEAST_ENTITIES = 200


def best_temperature(model: Model, dev: Sequence[Document], scheme: Scheme) -> float:
    """The one with the least log loss over the spans found in `dev`, or 1 if `dev` is too small to tell."""
    if sum(len(document.entities) for document in dev) < _LEAST_ENTITIES:
        return 1
    known: dict[bytes, Scores] = {}

    def emissions(arrays: Arrays) -> Scores:
        key = b"".join(array.tobytes() for array in arrays.values()) + str(arrays["chars"].shape).encode()
        if key not in known:
            known[key] = model.network(arrays)
        return known[key]

    def log_loss(temperature: float) -> float:
        layers = [Decoder(layer.labels, layer.transitions / temperature) for layer in model.layers]
        cooled = replace(model, network=lambda arrays: emissions(arrays) / temperature, layers=layers)
        loss = 0.0
        for gold, found in zip(dev, Extractor(cooled).pipe(dev), strict=True):
            right, scores = scheme.spans(gold), {(e.start, e.end, e.label): e.score or 0 for e in found.entities}
            loss -= sum(
                math.log(1e-4 + (scores[s] if s in right else 1 - scores[s])) for s in sorted(scheme.spans(found))
            )
        return loss

    return min(_TEMPERATURES, key=log_loss)


@torch.no_grad()
def divide_scores(tagger: Tagger, temperature: float) -> None:
    """Every path's score is divided alike, so the best path stays, and probabilities stay those of the CRF."""
    for parameter in (*tagger.projection.parameters(), *tagger.crfs.parameters()):
        parameter.div_(temperature)
