"""Runs an exported transformer in ONNX Runtime."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime
from safetensors import numpy as safetensors
from tokenizers import Encoding, Tokenizer

from moeqa.errors import MoEQAError
from moeqa.jobs import core_count
from moeqa.networks.word_table import WordTable

ENCODER, READER, MATCHER = "encoder", "reader", "matcher"
READER_HEADS = ("relevance", "vote", "reply")
RELEVANCE, VOTE, REPLY = range(len(READER_HEADS))
MATRIX_SUFFIX, GRAPH_PREFIX = ".codes", "tower."  # of a weight's name
TextOrPair = str | tuple[str, str]
_TEXTS_A_JOB = 16
_TEXTS_A_ROUND = 64 * _TEXTS_A_JOB


class Network(Protocol):
    """Texts to unit vectors (the encoder), or question and sentence pairs to READER_HEADS logits (the reader)."""

    @property
    def fingerprint(self) -> str: ...

    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray: ...


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(logits, np.float64) / 2))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def open_session(graph: Path, matrices: Mapping[str, np.ndarray] | None = None) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # From bytes and with no folder to look in, so that a graph cannot name other files to read.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(matrix) for matrix in (matrices or {}).values()]
    if matrices:
        options.add_external_initializers(list(matrices), values)
    # The fused SkipLayerNorm is three times slower on a CPU than its two parts.
    return onnxruntime.InferenceSession(
        graph.read_bytes(), options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def _workers(process_id: int) -> ThreadPoolExecutor:
    """Keyed by process, since threads do not survive a fork."""
    return ThreadPoolExecutor(core_count(), thread_name_prefix="moeqa-network")


class OnnxNetwork:
    """Each text runs alone, one to a core: nothing is padded, and int8 scales never depend on a batch."""

    def __init__(self, folder: Path, role: str) -> None:
        spec = json.loads((folder / f"{role}.json").read_text("utf-8"))
        self.fingerprint: str = spec["fingerprint"]
        tokenizer, words = (folder / Path(spec[part]).name for part in ("tokenizer", "words"))
        self.role = role
        self.folder, self._files = folder.absolute(), [*folder.glob(f"{role}.*"), tokenizer, words]
        # Format 1 has none of these three: its graphs hold their own weights, and read the question first.
        self.architecture: dict[str, Any] | None = spec.get("architecture")
        self.sentence_first: bool = spec.get("sentence_first", False)
        weights = self.weights() if "matrices" in spec else {}
        matrices = {GRAPH_PREFIX + name: weights[name] for name in spec.get("matrices", ())}
        self._session = open_session(folder / f"{role}.onnx", matrices)
        self._takes_segments = len(self._session.get_inputs()) > 1
        self.width = spec["width"]
        self.words = WordTable.load(words)
        self.tokenizer = Tokenizer.from_file(str(tokenizer))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(spec["max_tokens"])
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text

    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        if len(inputs) == 1:
            return self._run(inputs[0])[None]
        outputs = np.empty((len(inputs), self.width), np.float32)
        # Longest first, so that the cores finish together.
        order = sorted(range(len(inputs)), key=lambda row: -len("".join(inputs[row])))
        size = _TEXTS_A_JOB if len(inputs) >= 8 * _TEXTS_A_JOB * core_count() else 1

        def run_job(start: int) -> None:
            for row in order[start : start + size]:
                outputs[row] = self._run(inputs[row])

        # A round at a time, so that a large call does not hold up other threads' questions.
        for first in range(0, len(inputs), _TEXTS_A_ROUND):
            list(_workers(os.getpid()).map(run_job, range(first, min(first + _TEXTS_A_ROUND, len(inputs)), size)))
        return outputs

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded_once, (self.folder, self.role, self.fingerprint)

    def weights(self) -> dict[str, np.ndarray]:
        return safetensors.load_file(self.folder / f"{self.role}.safetensors")

    def tokens(self, text: TextOrPair) -> Encoding:
        if isinstance(text, str):
            return self.tokenizer.encode(text)
        return self.tokenizer.encode(*(reversed(text) if self.sentence_first else text))

    def _run(self, text: TextOrPair) -> np.ndarray:
        tokens = self.tokens(text)
        feed = {"words": self.words.lookup(np.array(tokens.ids))}
        if self._takes_segments:
            feed["segments"] = np.array(tokens.type_ids, np.int64)
        output: np.ndarray = self._session.run(None, feed)[0]
        return output

    def copy_to(self, folder: Path) -> None:
        for file in self._files:
            shutil.copyfile(file, folder / file.name)


@cache
def _loaded_once(folder: Path, role: str, fingerprint: str) -> OnnxNetwork:
    """A worker gets a network by its path."""
    network = OnnxNetwork(folder, role)
    if network.fingerprint != fingerprint:
        raise MoEQAError(f"a worker has another {role} at {folder}; give every machine the same files")
    return network
