"""A trained model, ready to find spans in windows of folded text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from vetner.features import Arrays, Featurizer
from vetner.features.batches import batches_by_length
from vetner.features.characters import PADDING_CHARACTER, code_points
from vetner.runtime.decoder import Decoder, Span
from vetner.runtime.lattice import Scores
from vetner.runtime.tags import tag_count
from vetner.text.windows import Windowing

# Arrays to emission scores [window, position, tag], with the tags of all layers side by side.
Network = Callable[[Arrays], Scores]
_Placed = tuple[int, Span | None]  # a span after the depth of its layer

# The most positions and padding of a batch. The padding costs about as much as one more batch would. A network is
# fastest on what fits the processor's cache, and a decoder, which takes a step for each position, on many windows.
_NETWORK_POSITIONS, _NETWORK_PADDING = 2048, 48
_DECODER_POSITIONS, _DECODER_PADDING = 8192, 1024


@dataclass(frozen=True)
class Model:
    windowing: Windowing
    featurizer: Featurizer
    network: Network
    layers: Sequence[Decoder]  # one for each depth of nesting, outermost first
    # Whether windows of unlike length may share a batch. Rounding to 8 bits would turn the traces that padding leaves
    # in attention's sums into other entities.
    padded: bool = True

    @property
    def labels(self) -> list[str]:
        return sorted({label for layer in self.layers for label in layer.labels})

    def spans(self, windows: Sequence[str]) -> list[list[Span]]:
        """Each window's spans. They nest or lie apart, and never cross."""
        found: list[list[Span]] = [[] for _ in windows]
        for batch in batches_by_length([len(window) for window in windows], _DECODER_POSITIONS, _DECODER_PADDING):
            texts = [windows[index] for index in batch]
            codes = code_points("".join([text.ljust(len(texts[0]), PADDING_CHARACTER) for text in texts]))
            codes = codes.reshape(len(texts), -1)
            # Layers decode apart, so spans can overlap within one and cross between two. Outer layers go first, and the
            # likelier span within a layer. A span is kept if it lies inside one span of an outer layer, or in none.
            innermost: list[list[_Placed]] = [[(-1, None)] * len(text) for text in texts]
            for depth, (layer, scores) in enumerate(zip(self.layers, self._emissions(texts), strict=True)):
                for row, span in layer(scores, codes > 0, codes == ord(" ")):
                    held = innermost[row][span.start : span.end]
                    level, around = held[0]
                    if level < depth and held.count(held[0]) == len(held) and not (around and around[:3] == span[:3]):
                        innermost[row][span.start : span.end] = [(depth, span)] * len(held)
                        found[batch[row]].append(span)
        return found

    def _emissions(self, texts: Sequence[str]) -> list[Scores]:
        """Each layer's scores [text, position, tag]."""
        lengths = [len(text) for text in texts]
        edges = list(accumulate(tag_count(len(layer.labels)) for layer in self.layers))
        emissions = np.zeros((len(texts), max(lengths), edges[-1]), np.float32)
        for batch in batches_by_length(lengths, _NETWORK_POSITIONS, _NETWORK_PADDING * self.padded):
            emissions[batch, : lengths[batch[0]]] = self.network(self.featurizer([texts[index] for index in batch]))
        return np.split(emissions, edges[:-1], axis=2)
