"""What a user would build instead: all-MiniLM-L6-v2 over the sentences, then ms-marco-MiniLM-L6-v2 over the best 32.

As a program, it serves the plain peer behind FastAPI: python -m benchmarks.peers STORE
"""

import socket
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from tokenizers import Tokenizer

from benchmarks.public_models import EMBEDDER, RANKER
from moeqa.disk import cache_folder, staged_folder
from moeqa.jobs import core_count
from moeqa.networks.runtime import Network, TextOrPair, digest
from moeqa.store.database import Store

OURS, PLAIN, TUNED, JUDGING = "moeqa", "peer", "int8 peer", "verdict peer"
_PARTS = ("ids", "attention_mask", "type_ids")
_RERANKED = 32
_TOKENS_A_BATCH = 128  # the fastest of 128 to 2,048 on two cores


@dataclass
class Peer:
    embed: Any
    rank: Any
    products: dict[str, tuple[list[str], np.ndarray]] = field(default_factory=dict)

    def index(self, product: str, sentences: list[str]) -> None:
        self.products[product] = sentences, self.embed(sentences)

    def ask(self, question: str, product_id: str) -> list[str]:
        sentences, vectors = self.products[product_id]
        # einsum, since BLAS would start threads that then spin against the models'.
        best = np.argsort(-np.einsum("nd,d->n", vectors, self.embed([question])[0]))[:_RERANKED]
        scores = np.ravel(self.rank([(question, sentences[row]) for row in best]))
        return [sentences[row] for row in best[np.argsort(-scores)[:5]]]


def plain_peer() -> Peer:
    """sentence-transformers at its defaults."""
    from sentence_transformers import CrossEncoder, SentenceTransformer

    return Peer(SentenceTransformer(EMBEDDER).encode, CrossEncoder(RANKER).predict)


def judge(peer: Peer, voter: Network, question: str, product_id: str) -> bool:
    """The verdict peer: a language model's yes or no, given the peer's best five."""
    return bool(voter([(question, "\n".join(peer.ask(question, product_id)))])[0, 0] > 0)


def tuned_peer() -> Peer:
    return Peer(Int8Model(EMBEDDER), Int8Model(RANKER))


class Int8Model(Network):
    """The same weights in ONNX Runtime: fused operators, int8, and batches of like length."""

    def __init__(self, name: str) -> None:
        self.name, folder = name, cache_folder() / "peers" / digest(name.encode())
        if not folder.exists():
            with staged_folder(folder) as staging:
                _export(name, staging)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = core_count()
        # Otherwise one model's idle threads spin against the other's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(256)

    @property
    def fingerprint(self) -> str:
        return digest(f"int8 {self.name}".encode())

    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        texts = self._tokenizer.encode_batch_fast(list(inputs))
        waiting = sorted(range(len(texts)), key=lambda row: -len(texts[row]))
        outputs: dict[int, np.ndarray] = {}
        while waiting:
            length = len(texts[waiting[0]])
            rows, waiting = waiting[: 1 + _TOKENS_A_BATCH // length], waiting[1 + _TOKENS_A_BATCH // length :]
            for row in rows:
                texts[row].pad(length)
            feed = {part: np.array([getattr(texts[row], part) for row in rows]) for part in _PARTS}
            outputs |= dict(zip(rows, self._session.run(None, feed)[0], strict=True))
        return np.array([outputs[row] for row in range(len(texts))])


def _export(name: str, folder: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    kind: Any = AutoModelForSequenceClassification if name == RANKER else AutoModel
    model = kind.from_pretrained(name, attn_implementation="eager").eval()

    class Whole(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: torch.Tensor, attention_mask: torch.Tensor, type_ids: torch.Tensor) -> torch.Tensor:
            additive = (1.0 - attention_mask[:, None, None].float()) * -10000.0
            output = self.model(input_ids=ids, attention_mask=additive, token_type_ids=type_ids)[0]
            if name == RANKER:
                return output
            return torch.nn.functional.normalize((output * attention_mask[..., None]).sum(1))

    example = tuple(torch.ones(2, 7, dtype=torch.long) for _ in _PARTS)
    free = [dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)] * len(_PARTS)
    torch.onnx.export(Whole().eval(), example, folder / "fp32.onnx", dynamic_shapes=free, external_data=False)
    sizes = {"num_heads": model.config.num_attention_heads, "hidden_size": model.config.hidden_size}
    optimize_model(str(folder / "fp32.onnx"), "bert", opt_level=0, **sizes).save_model_to_file(folder / "fp32.onnx")
    options = {"per_channel": True, "reduce_range": True, "extra_options": {"DefaultTensorType": 1}}
    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", ["MatMul", "Attention"], **options)
    (folder / "fp32.onnx").unlink()
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(str(folder / "tokenizer.json"))


def _serve(store: Store) -> None:
    """Takes the store's vectors as floats, which are as large as its own, to spare an hour of encoding."""
    import uvicorn
    from fastapi import FastAPI

    peer, app = plain_peer(), FastAPI()
    for product in (found["product_id"] for found in store.find_products(limit=-1)[0]):
        reviews = [encoded for encoded in store.reviews(product) if encoded.sentences]
        vectors = np.concatenate([encoded.codes for encoded in reviews], dtype=np.float32)
        sentences = [sentence for encoded in reviews for sentence in encoded.sentences]
        peer.products[product] = sentences, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @app.post("/predictions/moeqa")
    def ask(request: dict[str, str]) -> list[str]:
        return peer.ask(**request)

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Serving on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


if __name__ == "__main__":
    _serve(Store(sys.argv[1], None))
