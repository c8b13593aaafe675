"""From torch modules to the graphs that `runtime` loads."""

import json
import logging
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import onnx
import torch
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from moeqa.errors import MoEQAError
from moeqa.networks.runtime import ENCODER, OnnxNetwork, digest
from moeqa.networks.word_table import WordTable
from moeqa.storage import cache_folder, staged_folder, write_whole

MAX_TOKENS = 128


class _Traceable(nn.Module):
    def __init__(self, owner: nn.Module, function: Callable[..., Any]) -> None:
        super().__init__()
        self.owner, self.function = owner, function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


def export_graph(
    owner: nn.Module,
    function: Callable[..., Any],
    example: dict[str, Tensor],
    free_axes: dict[str, list[int]],
    outputs: list[str],
    path: Path,
) -> None:
    """Traces `function`, which uses the weights of `owner`, with `example` as its positional arguments."""
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Traceable(owner, function).eval(),
            tuple(example.values()),
            str(path),
            input_names=list(example),
            output_names=outputs,
            dynamic_axes=free_axes,
            opset_version=17,
            dynamo=False,
        )


def export_network(
    owner: nn.Module,
    read_one: Callable[[Tensor, Tensor], Tensor],
    words: WordTable,
    tokenizer_json: str,
    folder: Path,
    role: str,
) -> None:
    """`read_one` takes one text's word vectors [T, D] and segment ids [T], and returns a vector."""
    ids = torch.arange(7)
    example = {"words": torch.from_numpy(words.lookup(ids.numpy())), "segments": ids * 0}
    graph = folder / f"{role}.onnx"
    with tempfile.TemporaryDirectory() as scratch, _quiet_root_logger():
        exact = Path(scratch) / "exact.onnx"
        export_graph(owner, read_one, example, {"words": [0], "segments": [0]}, ["output"], exact)
        # Seven-bit weights: eight overflow the integer multiply of CPUs without VNNI.
        quantize_dynamic(exact, graph, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
    onnx.checker.check_model(graph)
    spec: dict[str, Any] = {"max_tokens": MAX_TOKENS, "width": len(read_one(*example.values()))}
    shared = {"words": (words.to_bytes(), "safetensors"), "tokenizer": (tokenizer_json.encode(), "json")}
    for part, (content, suffix) in shared.items():
        spec[part] = f"{part}-{digest(content)}.{suffix}"
        write_whole(folder / spec[part], content)
    spec["fingerprint"] = digest(graph.read_bytes() + json.dumps(spec).encode())
    write_whole(folder / f"{role}.json", json.dumps(spec, indent=1) + "\n")  # last, since it marks the export as done


@contextmanager
def _quiet_root_logger() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def base_model(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """The hub is contacted only for a model that is not on this machine yet."""
    try:
        try:
            return load(name, local_files_only=True, **options)
        except OSError:
            # One request first, since a loader that cannot connect retries for minutes.
            with suppress(HfHubHTTPError):
                get_hf_file_metadata(hf_hub_url(name, "config.json"))
            return load(name, **options)
    except Exception as error:  # the hub's client, its HTTP library and the loaders share no base class
        raise MoEQAError(
            f"cannot load the base model {name}: check the name, connect once to download it, or give its folder"
        ) from error


def sentence_transformer(name: str) -> OnnxNetwork:
    """Any sentence-transformers model, by name or folder, exported once into the cache."""
    local_files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    identity = repr([name, *((file.name, file.stat().st_mtime_ns) for file in local_files)])
    folder = cache_folder() / "encoders" / digest(identity.encode())
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            _export_sentence_transformer(name, folder)
    return OnnxNetwork(folder, ENCODER)


def _export_sentence_transformer(name: str, folder: Path) -> None:
    from sentence_transformers import SentenceTransformer

    model = base_model(SentenceTransformer, name, device="cpu", model_kwargs={"attn_implementation": "eager"}).eval()
    first, *pooling = list(model)
    transformer: Any = first.auto_model

    def embed(words: Tensor, _segments: Tensor) -> Tensor:
        hidden = transformer(inputs_embeds=words[None]).last_hidden_state
        features = {"token_embeddings": hidden, "attention_mask": torch.ones_like(hidden[..., 0])}
        for module in pooling:
            features = module(features)
        return nn.functional.normalize(features["sentence_embedding"])[0]

    words = WordTable.quantise(transformer.get_input_embeddings().weight.detach().numpy())
    with staged_folder(folder) as staging:
        export_network(model, embed, words, model.tokenizer.backend_tokenizer.to_str(), staging, ENCODER)
