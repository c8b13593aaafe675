"""A stored network run by transformers, since ONNX Runtime's int8 operators run only on a CPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from moeqa.jobs import batched
from moeqa.networks.runtime import OnnxNetwork, TextOrPair
from moeqa.train.networks.int8 import dequantised
from moeqa.train.networks.towers import Tower, blank_tower, padded

_TEXTS_A_BATCH = 128


def load_tower(network: OnnxNetwork) -> Tower:
    assert network.architecture is not None
    tower = blank_tower(network.role, network.architecture, network.width)
    tower.load_state_dict(dequantised(network.weights()))
    return tower


class TorchNetwork:
    """Runs `tower` in place of `exported`, whose outputs it matches to within their rounding."""

    def __init__(self, tower: Tower, exported: OnnxNetwork, device: str, bf16: bool = False) -> None:
        self.tower, self.exported, self.device, self.bf16 = tower.to(device).eval(), exported, device, bf16
        self.fingerprint = exported.fingerprint

    @torch.inference_mode()
    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        texts = list(map(self.exported.tokens, inputs))
        outputs = np.empty((len(texts), self.exported.width), np.float32)
        for rows in batched(sorted(range(len(texts)), key=lambda row: len(texts[row])), _TEXTS_A_BATCH):
            batch = padded([texts[row] for row in rows], self.exported.words)
            with torch.autocast(self.device, torch.bfloat16, enabled=self.bf16):
                output = self.tower(**{name: part.to(self.device) for name, part in batch.items()})
            outputs[rows] = output.float().cpu().numpy()
        return outputs

    def __reduce__(self) -> tuple[Any, ...]:
        """Ray's workers use their CPUs."""
        return self.exported.__reduce__()
