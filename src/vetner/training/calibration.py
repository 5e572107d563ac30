"""Temperature scaling, so that a span's probability says how often such a span is right."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch

from vetner.document import Document
from vetner.evaluation import Scheme
from vetner.evaluation.scheme import Key
from vetner.extraction import Extractor
from vetner.features import Arrays
from vetner.nn.tagger import Tagger
from vetner.runtime.decoder import Decoder
from vetner.runtime.lattice import Scores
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

    def scores(temperature: float) -> dict[tuple[int, Key], float]:
        layers = [Decoder(layer.labels, layer.transitions / temperature) for layer in model.layers]
        cooled = replace(model, network=lambda arrays: emissions(arrays) / temperature, layers=layers)
        found: dict[tuple[int, Key], float] = {}
        for row, document in enumerate(Extractor(cooled).pipe(dev)):
            by_span = {(e.start, e.end, e.label): e.score or 0 for e in document.entities}
            found |= {(row, span): by_span[span] for span in scheme.spans(document)}
        return found

    right = {(row, span) for row, document in enumerate(dev) for span in scheme.spans(document)}
    tried = {temperature: scores(temperature) for temperature in _TEMPERATURES}
    # Only spans that every temperature finds count, or one that finds fewer would seem to err less.
    shared = sorted(set.intersection(*map(set, tried.values())))
    return max(
        tried,
        key=lambda t: sum(math.log(1e-4 + (tried[t][s] if s in right else 1 - tried[t][s])) for s in shared),
    )


@torch.no_grad()
def divide_scores(tagger: Tagger, temperature: float) -> None:
    """Every path's score is divided alike, so paths keep their order, and probabilities stay those of the CRF."""
    for parameter in (*tagger.projection.parameters(), *tagger.crfs.parameters()):
        parameter.div_(temperature)
