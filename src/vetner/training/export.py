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
from vetner.nn.tagger import Tagger


class _Emissions(nn.Module):
    """The tagger's emission scores, with its glyph and pinyin networks replaced by tables of their outputs."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = copy.copy(tagger)
        self.tagger._modules = {
            name: part.table() if isinstance(part, PerValue) else part for name, part in tagger.named_children()
        }

    def forward(self, arrays: dict[str, Tensor]) -> Tensor:
        return self.tagger(arrays).emissions


def export_onnx(tagger: Tagger, featurizer: Featurizer, path: Path, *, half: bool = False) -> None:
    # The exporter fixes any axis of length 1, and ties axes of equal length.
    shape = (2, 5, 3)
    arrays = {name: torch.ones(shape[: array.ndim], dtype=torch.long) for name, array in featurizer(["牛"]).items()}
    axes = {name: dict.fromkeys(range(array.ndim), torch.export.Dim.DYNAMIC) for name, array in arrays.items()}
    for name in ("torch.onnx", "onnxscript"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            _Emissions(tagger.eval()).eval(),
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
    if half:
        _store_as_half(graph)
    path.write_bytes(model.SerializeToString())


def _store_as_half(graph: onnx.GraphProto) -> None:
    """Keep weights in 16 bits. ONNX Runtime widens them once, on loading, so the arithmetic stays in 32."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
