"""Makes a smaller network of a trained one. Only layers that are laid out as BERT's can be pruned."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from moeqa.jobs import batched
from moeqa.networks.runtime import TextOrPair
from moeqa.train.networks.towers import WholeNetwork

_ROUNDS = 8
_RIDGE = 1e-3


def layers_of(network: WholeNetwork) -> list[Any]:
    return [module for module in network.modules() if hasattr(getattr(module, "intermediate", None), "dense")]


@contextmanager
def outputs_of(modules: Sequence[nn.Module]) -> Iterator[list[Tensor]]:
    """Collects what they return inside the block, in the order of their running."""
    outputs: list[Tensor] = []

    def keep(_module: nn.Module, _inputs: Any, output: Any) -> None:
        outputs.append(output[0] if isinstance(output, tuple) else output)

    hooks = [module.register_forward_hook(keep) for module in modules]
    try:
        yield outputs
    finally:
        for hook in hooks:
            hook.remove()


def drop_layers(network: WholeNetwork, count: int) -> list[int]:
    """Keeps `count`, and returns their places. The last third, which makes the decision, stays where it can."""
    layers = layers_of(network)
    spare = len(layers) - count
    last = max(2 * len(layers) // 3, spare) - 1
    dropped = np.ceil(np.linspace(min(2, last + 1 - spare), last, spare))
    kept = [place for place in range(len(layers)) if place not in dropped]
    network.tower.transformer.base_model.encoder.layer = nn.ModuleList(layers[place] for place in kept)
    network.tower.transformer.config.num_hidden_layers = count
    return kept


@torch.no_grad()
def narrow(network: WholeNetwork, units: int, sample: Sequence[TextOrPair]) -> None:
    """Leaves each feed-forward layer that many units."""
    config, layers = network.tower.transformer.config, layers_of(network.eval())
    if not layers or config.intermediate_size <= units:
        return
    activations: list[list[Tensor]] = [[] for _ in layers]
    for tokens in map(network.spell, batched(sorted(sample, key=lambda text: len("".join(text))), 32)):
        with outputs_of([layer.intermediate for layer in layers]) as outputs:
            network(tokens)
        for own, output in zip(activations, outputs, strict=True):
            own.append(output[tokens[2, :, : output.shape[1]] > 0])
    for layer, own in zip(layers, activations, strict=True):
        _keep_units(layer.intermediate.dense, layer.output.dense, torch.cat(own), units)
    config.intermediate_size = units


def _keep_units(up: nn.Linear, down: nn.Linear, activations: Tensor, units: int) -> None:
    """Drops the units that the rest can best stand in for, and refits those by least squares (Hassibi & Stork 1993)."""
    mean, covariance = activations.mean(0), activations.T.cov().double()
    covariance += (_RIDGE * covariance.diag().mean() + 1e-9) * torch.eye(len(mean))
    explained, kept = down.weight.double() @ covariance, torch.arange(len(mean))
    for size in np.linspace(len(mean), units, _ROUNDS + 1, dtype=int)[1:]:
        inverse = covariance[kept][:, kept].inverse()
        losses = (explained[:, kept] @ inverse).square().sum(0) / inverse.diag()
        kept = kept[losses.topk(size).indices]
    refitted = (explained[:, kept] @ covariance[kept][:, kept].inverse()).float()
    down.bias.add_(down.weight @ mean - refitted @ mean[kept])
    up.weight, up.bias, down.weight = map(nn.Parameter, (up.weight[kept], up.bias[kept], refitted))
    up.out_features = down.in_features = units
