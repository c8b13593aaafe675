"""A tower's linear layers as integers: the form in which they are stored, and in which ONNX Runtime runs them."""

import copy
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from moeqa.networks.runtime import MATRIX_SUFFIX

_LARGEST_CODE = 63  # seven bits: eight overflow the integer multiply of CPUs without VNNI
Module = TypeVar("Module", bound=nn.Module)


class _Int8Linear(nn.Module):
    """Runs only under export."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        matrix = linear.weight.detach().T  # [in, out]
        self.scales = nn.Buffer(matrix.abs().amax(0).clamp(min=1e-9) / _LARGEST_CODE)
        self.codes = nn.Buffer((matrix / self.scales).round().to(torch.int8).contiguous())
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.codes, self.scales, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scales)),
            version=1,
        )

    def in_floats(self, constants: Tensor) -> Tensor:
        """ONNX Runtime folds these operators into one constant, but not its own int8 one."""
        return constants @ self.codes.float() * self.scales + self.bias


def quantised(module: Module) -> Module:
    module = copy.deepcopy(module)
    for name, layer in list(module.named_modules()):
        if isinstance(layer, nn.Linear):
            module.set_submodule(name, _Int8Linear(layer))
    return module


def dequantised(stored: dict[str, np.ndarray], dithered: bool = False) -> dict[str, Tensor]:
    """The state of a quantised module, as the state of the original.

    Further training needs the weights `dithered` within their steps, or the next rounding undoes every small change.
    """
    state = {name: torch.tensor(array) for name, array in stored.items()}
    for layer in [name.removesuffix(MATRIX_SUFFIX) for name in state if name.endswith(MATRIX_SUFFIX)]:
        codes = state.pop(layer + MATRIX_SUFFIX)
        noise = torch.rand(codes.shape) - 0.5 if dithered else 0
        state[f"{layer}.weight"] = ((codes + noise) * state.pop(f"{layer}.scales")).T
    return state
