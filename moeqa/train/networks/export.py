"""From torch modules to the graphs that `runtime` loads."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from onnx.external_data_helper import set_external_data
from safetensors import numpy as safetensors
from torch import Tensor, nn

from moeqa.disk import cache_folder, staged_folder, write_whole
from moeqa.errors import InputError, MoEQAError
from moeqa.networks.runtime import ENCODER, GRAPH_PREFIX, MATRIX_SUFFIX, OnnxNetwork, digest
from moeqa.networks.word_table import WordTable
from moeqa.train.networks.folding import folded
from moeqa.train.networks.int8 import quantised
from moeqa.train.networks.towers import Encoder, ForeignEncoder, Reader, Speller, Tower, WholeNetwork
from moeqa.train.tracing import traced

MAX_TOKENS = 128


class _OneText(nn.Module):
    def __init__(self, tower: Tower) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, words: Tensor, segments: Tensor) -> Tensor:
        output: Tensor = self.tower(words[None], segments[None])[0]
        return output


def export_network(network: WholeNetwork, folder: Path, role: str) -> None:
    """The graph reads one text. Its matrices stand in a safetensors file, from which torch can load them too."""
    tower, words = network.tower, WordTable.quantise(network.words.weight.detach().numpy())
    tower.transformer.set_attn_implementation("eager")
    ids = torch.arange(7)
    example = torch.from_numpy(words.lookup(ids.numpy())), ids * 0
    stored = quantised(folded(tower.eval()))
    length = torch.export.Dim.DYNAMIC
    graph = traced(_OneText(stored), example, dynamic_shapes=({0: length}, {0: length}))
    with torch.no_grad():
        width = len(_OneText(tower)(*example))
    weights = {name: weight.numpy() for name, weight in stored.state_dict().items()}
    matrices = [tensor for tensor in graph.graph.initializer if tensor.name.endswith(MATRIX_SUFFIX)]
    for matrix in matrices:
        set_external_data(matrix, f"{role}.safetensors")
        matrix.ClearField("raw_data")

    spec: dict[str, Any] = {"max_tokens": MAX_TOKENS, "width": width, "sentence_first": network.spell.sentence_first}
    spec["matrices"] = [matrix.name.removeprefix(GRAPH_PREFIX) for matrix in matrices]
    if isinstance(tower, Encoder | Reader):
        spec["architecture"] = tower.transformer.config.to_diff_dict()
    files = {f"{role}.onnx": graph.SerializeToString(), f"{role}.safetensors": safetensors.save(weights)}
    shared = {
        "words": (words.to_bytes(), "safetensors"),
        "tokenizer": (network.spell.tokenizer.to_str().encode(), "json"),
    }
    for part, (content, suffix) in shared.items():
        spec[part] = f"{part}-{digest(content)}.{suffix}"
        files[spec[part]] = content
    spec["fingerprint"] = digest(b"".join(files.values()))
    files[f"{role}.json"] = (json.dumps(spec, indent=1) + "\n").encode()  # last, since it marks the export as done
    for name, content in files.items():
        write_whole(folder / name, content)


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
    """A sentence-transformers model, by name or folder, exported once into the cache."""
    local_files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    identity = repr([name, *((file.name, file.stat().st_mtime_ns) for file in local_files)])
    folder = cache_folder() / "encoders" / digest(identity.encode())
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            _export_sentence_transformer(name, folder)
    return OnnxNetwork(folder, ENCODER)


def _export_sentence_transformer(name: str, folder: Path) -> None:
    from sentence_transformers import SentenceTransformer

    model = base_model(SentenceTransformer, name, device="cpu").eval()
    first, *pooling = list(model)
    if not hasattr(first, "auto_model") or any(model.prompts.values()):
        raise InputError(f"{name} is a static or a prompted model; choose a transformer that needs no prompt")
    transformer: Any = first.auto_model
    words = WordTable.quantise(transformer.get_input_embeddings().weight.detach().numpy())
    spell = Speller(model.tokenizer.backend_tokenizer, sentence_first=False)
    with staged_folder(folder) as staging:
        export_network(WholeNetwork(ForeignEncoder(transformer, pooling), words, spell), staging, ENCODER)
