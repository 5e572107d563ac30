"""A trained model, ready to find spans in windows of folded text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from vetner.features import Arrays, Featurizer
from vetner.features.batches import batches_by_length
from vetner.features.characters import PADDING_CHARACTER, code_points
from vetner.runtime.decoder import Decoder, Scores, Span
from vetner.runtime.tags import tag_count
from vetner.text.windows import Windowing

# Arrays to emission scores [window, position, tag], with the tags of all layers side by side.
Network = Callable[[Arrays], Scores]


@dataclass(frozen=True)
class Model:
    windowing: Windowing
    featurizer: Featurizer
    network: Network
    layers: Sequence[Decoder]  # one for each depth of nesting, outermost first

    @property
    def labels(self) -> list[str]:
        return sorted({label for layer in self.layers for label in layer.labels})

    def spans(self, windows: Sequence[str]) -> list[list[Span]]:
        """Each window's spans. They nest or lie apart, and never cross."""
        found: list[list[Span]] = [[] for _ in windows]
        edges = list(accumulate(tag_count(len(layer.labels)) for layer in self.layers))
        for batch in batches_by_length([len(window) for window in windows]):
            texts = [windows[index] for index in batch]
            emissions = np.split(self.network(self.featurizer(texts)), edges[:-1], axis=2)
            codes = code_points("".join([text.ljust(len(texts[0]), PADDING_CHARACTER) for text in texts]))
            codes = codes.reshape(len(texts), -1)
            for layer, scores in zip(self.layers, emissions, strict=True):
                for index, spans in zip(batch, layer(scores, codes > 0, codes == ord(" ")), strict=True):
                    found[index] += [span for span in spans if _fits(span, found[index])]
        return found


def _fits(span: Span, outer: list[Span]) -> bool:
    """Layers decode apart, so a deeper one can repeat, cross or enclose a span above it. The outer layer wins."""
    return all(
        span.end <= other.start
        or other.end <= span.start
        or (other.start <= span.start and span.end <= other.end and span[:3] != other[:3])
        for other in outer
    )
