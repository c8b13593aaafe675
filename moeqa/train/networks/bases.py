"""Where pre-training starts: a Hugging Face encoder, or the reader of a model folder."""

import json
from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from moeqa.errors import InputError
from moeqa.networks.runtime import READER, READER_HEADS, OnnxNetwork
from moeqa.networks.word_table import WordTable
from moeqa.predict.folder import model_path
from moeqa.train.networks.export import MAX_TOKENS, base_model
from moeqa.train.networks.in_torch import load_network
from moeqa.train.networks.towers import Encoder, Reader, Speller, WholeNetwork

_ENCODER_LAYERS = 2
_COMMONEST_PIECES = 56_000
_RELATIVE_POSITIONS = 32
_SOFTER = 0.4  # a base's logits are far surer than it should be on reviews


def reader_base(name: str, texts: Iterable[str]) -> WholeNetwork:
    if (model_path(name) / f"{READER}.onnx").is_file():
        stored = OnnxNetwork(model_path(name), READER)
        if stored.architecture is None:
            raise InputError(f"the reader of {name} is of format 1, and cannot train further; name its base model")
        return load_network(stored, to_train=True)
    model = base_model(AutoModelForSequenceClassification.from_pretrained, name, dtype=torch.float32)
    # An entailment model has learned to read the premise first, and a ranker the query.
    is_ranker = model.config.num_labels == 1
    _give_reader_heads(model)
    _narrow_relative_positions(model)
    words, tokenizer = _vocabulary(name, model, texts)
    return WholeNetwork(Reader(model), words, Speller(tokenizer, sentence_first=not is_ranker))


def encoder_base(name: str, width: int, texts: Iterable[str]) -> WholeNetwork:
    """The first layers of the teacher."""
    model = base_model(AutoModel.from_pretrained, name, num_hidden_layers=_ENCODER_LAYERS, dtype=torch.float32)
    words, tokenizer = _vocabulary(name, model, texts)
    return WholeNetwork(Encoder(model, width), words, Speller(tokenizer, sentence_first=False))


def _give_reader_heads(model: Any) -> None:
    """Replaces the last layer by READER_HEADS, each starting from what the base's own labels say of it."""
    last = [layer for layer in model.modules() if isinstance(layer, nn.Linear)][-1]
    labels = [model.config.id2label[row].lower() for row in range(last.out_features)]
    rows = dict(zip(labels, torch.column_stack([last.weight, last.bias]).detach(), strict=True))
    relevance, vote = _starting_rows(rows)
    heads = torch.stack([{"vote": vote}.get(head, relevance) for head in READER_HEADS])
    last.weight, last.bias = nn.Parameter(heads[:, :-1].clone()), nn.Parameter(heads[:, -1].clone())
    last.out_features = model.num_labels = len(READER_HEADS)
    model.config.id2label = dict(enumerate(READER_HEADS))
    model.config.label2id = {head: row for row, head in enumerate(READER_HEADS)}


def _starting_rows(rows: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """Relevance and vote, from a reader, an entailment model, or else a ranker's one label."""
    if {"relevance", "vote"} <= rows.keys():
        return rows["relevance"], rows["vote"]
    if {"entailment", "contradiction", "neutral"} <= rows.keys():
        yes, no = rows["entailment"], rows["contradiction"]
        return _SOFTER * ((yes + no) / 2 - rows["neutral"]), _SOFTER * (yes - no)
    first = next(iter(rows.values()))
    return _SOFTER * first, torch.zeros_like(first)


def _narrow_relative_positions(model: Any) -> None:
    """DeBERTa multiplies every token with 512 distances. A sentence needs few, and trains twice as fast on them."""
    if getattr(model.config, "position_buckets", 0) < 4 * _RELATIVE_POSITIONS:  # past a quarter, buckets are shared
        return
    encoder, centre = model.base_model.encoder, model.config.position_buckets
    nearest = encoder.rel_embeddings.weight[centre - _RELATIVE_POSITIONS : centre + _RELATIVE_POSITIONS]
    model.config.update({"position_buckets": -1, "max_relative_positions": _RELATIVE_POSITIONS})
    model.base_model.encoder = type(encoder)(model.config)
    model.base_model.encoder.load_state_dict(encoder.state_dict() | {"rel_embeddings.weight": nearest})


def _vocabulary(name: str, model: Any, texts: Iterable[str]) -> tuple[WordTable, Tokenizer]:
    tokenizer: Tokenizer = base_model(AutoTokenizer.from_pretrained, name).backend_tokenizer
    vectors = model.get_input_embeddings().weight.detach().numpy()
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] == "Unigram" and len(pieces := spec["model"]["vocab"]) > _COMMONEST_PIECES:
        # The pieces stand commonest first. A word whose piece is dropped is spelled in shorter ones.
        used = {piece for text in texts for piece in tokenizer.encode(text).ids}
        kept = [row for row, (text, _) in enumerate(pieces) if row < _COMMONEST_PIECES or row in used or len(text) == 1]
        spec["model"]["vocab"] = [pieces[row] for row in kept]
        spec["added_tokens"] = [token for token in spec["added_tokens"] if token["id"] < _COMMONEST_PIECES]
        tokenizer, vectors = Tokenizer.from_str(json.dumps(spec)), vectors[kept]
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return WordTable.quantise(vectors), tokenizer
