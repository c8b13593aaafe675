"""Networks run by transformers, since ONNX Runtime's int8 operators run only on a CPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from moeqa.jobs import batched
from moeqa.networks.products import read_product_marks
from moeqa.networks.runtime import OnnxNetwork, TextOrPair
from moeqa.train.networks.int8 import dequantised
from moeqa.train.networks.towers import Speller, WholeNetwork, blank_tower

_TEXTS_A_BATCH = 128


def load_network(stored: OnnxNetwork, to_train: bool = False) -> WholeNetwork:
    assert stored.architecture is not None
    tower = blank_tower(stored.role, stored.architecture, stored.width)
    tower.load_state_dict(dequantised(stored.weights(), dithered=to_train))
    marks = read_product_marks(stored.folder, f"{stored.role}.products")
    return WholeNetwork(tower, stored.words, Speller(stored.tokenizer, stored.sentence_first), marks)


class TorchNetwork:
    """Runs in place of `exported`, whose outputs it matches to within their rounding."""

    def __init__(self, exported: OnnxNetwork, device: str, bf16: bool = False) -> None:
        self.network, self.exported, self.bf16 = load_network(exported).to(device).eval(), exported, bf16
        self.device, self.fingerprint = device, exported.fingerprint

    @torch.inference_mode()
    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        outputs = np.empty((len(inputs), self.exported.width), np.float32)
        for rows in batched(sorted(range(len(inputs)), key=lambda row: len("".join(inputs[row]))), _TEXTS_A_BATCH):
            tokens = self.network.spell([inputs[row] for row in rows])
            with torch.autocast(self.device, torch.bfloat16, enabled=self.bf16):
                outputs[rows] = self.network(tokens.to(self.device)).cpu().numpy()
        return outputs

    def __reduce__(self) -> tuple[Any, ...]:
        """Ray's workers use their CPUs."""
        return self.exported.__reduce__()
