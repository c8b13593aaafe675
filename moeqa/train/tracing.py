"""A torch module as an ONNX graph."""

import logging
import warnings
from typing import Any

import onnx
import torch
from torch import nn


def traced(module: nn.Module, example: tuple[Any, ...], **options: Any) -> onnx.ModelProto:
    """`options` are those of `torch.onnx.export`, which is kept from talking."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            program: Any = torch.onnx.export(module.eval(), example, verbose=False, **options)
    finally:
        logging.disable(logging.NOTSET)
    model: onnx.ModelProto = program.model_proto
    for part in (*model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output, model.graph):
        part.ClearField("metadata_props")  # stack traces, with this machine's paths
    return model
