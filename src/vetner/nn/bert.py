"""A BERT-like model from transformers, fed one character per position."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from vetner.features.characters import PADDING, UNKNOWN


class Bert(nn.Module):
    """`tokens` maps each character id to the model's token id; `first` and `last` are its [CLS] and [SEP]."""

    tokens: Tensor

    def __init__(self, model: Any, tokens: Tensor, first: int, last: int) -> None:
        super().__init__()
        self.model = model
        self.register_buffer("tokens", tokens)
        self.first, self.last = first, last
        self.size: int = model.config.hidden_size

    def layers(self) -> nn.ModuleList | None:
        lists = (module for module in self.model.modules() if isinstance(module, nn.ModuleList))
        return next((layers for layers in lists if len(layers) == self.model.config.num_hidden_layers), None)

    def forward(self, chars: Tensor, adapt: Callable[[Tensor], Tensor] | None = None, after: int = 1) -> Tensor:
        """Return states [text, 1 + position + 1, size], passing those of layer `after` through `adapt`."""
        known = chars.masked_fill(chars >= len(self.tokens), UNKNOWN)  # other inputs may know more characters
        tokens = self.tokens[nn.functional.pad(known, (1, 1), value=PADDING)]
        position = torch.arange(tokens.shape[1], device=tokens.device)
        end = (chars != PADDING).sum(1, keepdim=True) + 1
        tokens = tokens.masked_fill(position == 0, self.first).masked_fill(position == end, self.last)
        inputs = {"input_ids": tokens, "attention_mask": (position <= end).long()}
        if adapt is None or (layers := self.layers()) is None:
            return self.model(**inputs).last_hidden_state

        def hook(_module: nn.Module, _inputs: Any, output: Any) -> Any:
            return (adapt(output[0]), *output[1:]) if isinstance(output, tuple) else adapt(output)

        with layers[after - 1].register_forward_hook(hook):
            return self.model(**inputs).last_hidden_state
