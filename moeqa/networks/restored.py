"""An exported encoder or reader back in torch, since ONNX Runtime's int8 operators run only on a CPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from transformers import BertConfig, BertForSequenceClassification

from moeqa.jobs import batched
from moeqa.networks.export import MAX_TOKENS
from moeqa.networks.runtime import READER, OnnxNetwork, TextOrPair
from moeqa.networks.towers import Encoder, Reader, pack

_TEXTS_A_BATCH = 256


class TorchNetwork:
    """Runs `tower` in place of `exported`, whose outputs it matches to within their rounding."""

    def __init__(self, tower: Encoder | Reader, exported: OnnxNetwork, device: str, bf16: bool = False) -> None:
        self.tower, self.exported, self.device, self.bf16 = tower.to(device).eval(), exported, device, bf16
        self.fingerprint = exported.fingerprint

    @torch.inference_mode()
    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        outputs = [self.exported([])]
        for texts in batched(inputs, _TEXTS_A_BATCH):
            batch = pack(self.exported.tokenizer.encode_batch(texts))
            with torch.autocast(self.device, torch.bfloat16, enabled=self.bf16):
                output = self.tower({name: part.to(self.device) for name, part in batch.items()})
            outputs.append(output.float().cpu().numpy())
        return np.concatenate(outputs)

    def __reduce__(self) -> tuple[Any, ...]:
        """Ray's workers use their CPUs."""
        return self.exported.__reduce__()


def restore_tower(network: OnnxNetwork) -> Encoder | Reader | None:
    """None for a graph that `towers` did not make, such as a sentence-transformer's."""
    weights, constants = _weights(onnx.load_from_string((network.folder / f"{network.role}.onnx").read_bytes()).graph)
    if "layers.0.intermediate.dense.weight" not in weights:
        return None
    words = network.words.lookup(np.arange(len(network.words.codes)))
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=words.shape[1],
        intermediate_size=len(weights["layers.0.intermediate.dense.weight"]),
        num_hidden_layers=sum(name.endswith("intermediate.dense.weight") for name in weights),
        num_attention_heads=next(int(shape[2]) for shape in constants if shape.shape == (4,)),  # [1, -1, heads, size]
        max_position_embeddings=MAX_TOKENS,
    )
    base = BertForSequenceClassification(config)
    tower: Encoder | Reader
    if network.role == READER:
        tower = Reader(base)
    else:
        tower = Encoder(base.bert.embeddings, list(base.bert.encoder.layer), len(weights["projection.weight"]))
    weights["embeddings.word_embeddings.weight"] = words
    tower.load_state_dict({name: torch.tensor(weights[name]) for name in tower.state_dict()})
    return tower


def _weights(graph: Any) -> tuple[dict[str, np.ndarray], list[np.ndarray]]:
    """The weights under their torch names, and the graph's constants."""
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    stored |= {n.output[0]: stored[n.input[0]] for n in graph.node if n.op_type == "Identity" and n.input[0] in stored}
    weights = {name.removeprefix("owner."): array for name, array in stored.items()}
    made_by = {node.output[0]: node for node in graph.node}
    # Export drops a matrix's name but keeps its bias's: Add(bias, Mul(Cast(MatMulInteger(x, matrix)), scales)).
    for node in graph.node:
        if node.op_type == "Add" and (bias := next((name for name in node.input if name.endswith(".bias")), None)):
            product = made_by[next(name for name in node.input if name != bias)]
            matrix = made_by[made_by[product.input[0]].input[0]].input[1]
            name = bias.removeprefix("owner.").removesuffix("bias") + "weight"
            weights[name] = (stored[matrix] * stored[matrix.removesuffix("quantized") + "scale"]).T
    constants = [onnx.numpy_helper.to_array(node.attribute[0].t) for node in graph.node if node.op_type == "Constant"]
    return weights, constants
