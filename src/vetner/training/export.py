"""A trained tagger as an ONNX graph."""

import copy
import logging
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from vetner.features import Featurizer
from vetner.nn.characters import PerValue
from vetner.nn.encoders import NormalisedLinear
from vetner.nn.int8 import Int8Linear, Int8NormalisedLinear
from vetner.nn.tagger import Tagger
from vetner.nn.words import LexiconAdapter
from vetner.training.config import ExportConfig

_LEAST_FOR_INT8 = 2**14  # weights; a smaller layer gains less than rounding its inputs costs


class _Emissions(nn.Module):
    def __init__(self, tagger: Tagger, int8: bool) -> None:
        super().__init__()
        self.tagger = _for_export(tagger, int8)

    def forward(self, arrays: dict[str, Tensor]) -> Tensor:
        return self.tagger(arrays).emissions


def _for_export(module: nn.Module, int8: bool) -> nn.Module:
    """A copy in which the glyph and pinyin networks are tables of their outputs, and linear layers may be in 8 bits."""
    if isinstance(module, PerValue):
        return module.table()
    if int8 and isinstance(module, NormalisedLinear):
        return Int8NormalisedLinear(module)
    if int8 and isinstance(module, nn.Linear) and module.weight.numel() >= _LEAST_FOR_INT8:
        return Int8Linear(module)
    copied = copy.copy(module)
    copied._forward_hooks = copy.copy(module._forward_hooks)
    if not isinstance(module, LexiconAdapter):  # it reads its layers' weights
        copied._modules = module._modules | {name: _for_export(part, int8) for name, part in module.named_children()}
    return copied


def export_onnx(tagger: Tagger, featurizer: Featurizer, path: Path, settings: ExportConfig) -> None:
    # The exporter fixes any axis of length 1, and ties axes of equal length.
    shape = (2, 5, 3)
    arrays = {name: torch.ones(shape[: array.ndim], dtype=torch.long) for name, array in featurizer(["牛"]).items()}
    axes = {name: dict.fromkeys(range(array.ndim), torch.export.Dim.DYNAMIC) for name, array in arrays.items()}
    for name in ("torch.onnx", "onnxscript"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            _Emissions(tagger.eval(), settings.int8).eval(),
            kwargs={"arrays": arrays},
            input_names=list(arrays),
            output_names=["emissions"],
            dynamic_shapes={"arrays": axes},
            opset_version=20,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.initializer, *graph.value_info, *graph.input, *graph.output):
        del part.metadata_props[:]  # stack traces, with the paths of the machine that trained it
    if settings.half:
        _store_as_half(graph)
    path.write_bytes(model.SerializeToString())


def _store_as_half(graph: onnx.GraphProto) -> None:
    """Keep weights in 16 bits. ONNX Runtime widens them once, on loading, so the arithmetic stays in 32."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
