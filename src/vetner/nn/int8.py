"""Linear layers that multiply in 8 bits, for export."""

import torch
from torch import Tensor, nn

from vetner.nn.encoders import NormalisedLinear

_WEIGHT_LIMIT = 63  # AVX2 adds pairs of products in 16 bits, which 8-bit weights would overflow
_INPUT_LIMIT, _INPUT_ZERO = 127, 128


def _rounded(inputs: Tensor, step: Tensor) -> Tensor:
    """`step` is one number, or one for each row."""
    operands = (inputs, step, torch.full_like(step, _INPUT_ZERO, dtype=torch.uint8))
    return torch.onnx.ops.symbolic("QuantizeLinear", operands, {"axis": 0}, dtype=torch.uint8, shape=inputs.shape)


class _Int8(nn.Module):
    """Inputs are scaled by a constant or by their own position's peak, and never by anything else in the batch."""

    weight: Tensor
    scale: Tensor

    def __init__(self, linear: nn.Linear, reach: float) -> None:
        super().__init__()
        weight = linear.weight.detach().T
        scale = weight.abs().amax(0).clamp(min=1e-12) / _WEIGHT_LIMIT
        self.register_buffer("weight", (weight / scale).round().to(torch.int8).contiguous())
        self.register_buffer("scale", scale)
        self.bias = linear.bias
        self.step, self.zero = torch.tensor(reach / _INPUT_LIMIT), torch.tensor(_INPUT_ZERO, dtype=torch.uint8)

    def product(self, rounded: Tensor, bias: Tensor | None = None) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rounded, self.weight, self.step, self.scale, self.zero, None, bias),
            dtype=torch.float,
            shape=(*rounded.shape[:-1], len(self.scale)),
            version=1,
        )


class Int8Linear(_Int8):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear, 1)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        peak = rows.abs().amax(1).clamp(min=1e-12)
        outputs = (self.product(_rounded(rows, peak * self.step)) * peak[:, None]).view(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs + self.bias


class Int8NormalisedLinear(_Int8):
    def __init__(self, linear: NormalisedLinear) -> None:
        super().__init__(linear, linear.REACH)

    def forward(self, inputs: Tensor, taps: Tensor | None = None) -> Tensor:
        rounded = _rounded(NormalisedLinear.normalised(inputs), self.step)
        return self.product(NormalisedLinear.tapped(rounded, taps, _INPUT_ZERO), self.bias)
