"""The trained mixture as an ONNX graph that takes one question."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

import moeqa
from moeqa.disk import cache_folder, write_whole
from moeqa.model.mixture import Mixture, Outputs
from moeqa.model.scorers import Batch
from moeqa.networks.runtime import digest
from moeqa.predict.features import Features
from moeqa.train.module import to_tensors
from moeqa.train.tracing import traced


def export_mixture(mixture: Mixture, example: Features, path: Path) -> None:
    """Tracing takes seconds, so a graph without weights is cached for each design and each state of the source."""
    weights = {f"mixture.{name}": weight for name, weight in mixture.state_dict().items()}
    design = list(weights), mixture.signal_names, mixture.config.shortlist, torch.__version__
    source = b"".join(file.read_bytes() for file in sorted(Path(moeqa.__file__).parent.rglob("*.py")))
    cached = cache_folder() / "mixtures" / f"{digest(repr(design).encode() + source)}.onnx"
    if not cached.exists():
        write_whole(cached, _trace(mixture, weights, _inputs_read(mixture, example)))
    model = onnx.load(cached)
    for entry in [entry for entry in model.graph.input if entry.name in weights]:
        model.graph.input.remove(entry)
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights[entry.name].numpy(), entry.name))
    path.write_bytes(model.SerializeToString())


def _inputs_read(mixture: Mixture, example: Features) -> Batch:
    """Without the training targets. No axis is shorter than 2, or the exporter would fix its length."""
    whole = to_tensors([{name: np.zeros(np.maximum(a.shape, 2).astype(int), a.dtype) for name, a in example.items()}])

    class Read(Batch):
        def __missing__(self, name: str) -> Tensor:
            return self.setdefault(name, whole[name])

    mixture(read := Read())
    return dict(read)


class _WeightsAsInputs(nn.Module):
    def __init__(self, mixture: Mixture, names: list[str]) -> None:
        super().__init__()
        self.run, self.names = lambda *arguments: torch.func.functional_call(mixture, *arguments), names

    def forward(self, values: list[Tensor]) -> Any:
        named = dict(zip(self.names, values, strict=True))
        weights = {name.removeprefix("mixture."): named.pop(name) for name in self.names if "." in name}
        return [output.clone() for output in self.run(weights, named)]  # one tensor cannot bear two names


def _trace(mixture: Mixture, weights: Batch, batch: Batch) -> bytes:
    names, values = [*weights, *batch], [*weights.values(), *batch.values()]
    free_axes = [dict.fromkeys(range(1, value.ndim), torch.export.Dim.AUTO) for value in batch.values()]
    model = traced(
        _WeightsAsInputs(mixture, names),
        (values,),
        input_names=names,
        output_names=Outputs._fields,
        dynamic_shapes=([None] * len(weights) + free_axes,),
        optimize=False,  # ONNX Runtime does that as it loads
    )
    return bytes(model.SerializeToString())
