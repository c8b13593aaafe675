"""The encoder and the reader in torch, around any transformers encoder. Their word vectors are in a WordTable."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from moeqa.networks.runtime import READER
from moeqa.networks.word_table import WordTable

Padded = dict[str, Tensor]


def padded(texts: Sequence[Encoding], words: WordTable) -> Padded:
    """A tower's arguments."""
    grid = np.zeros((3, len(texts), max(map(len, texts))), np.int64)
    for row, text in enumerate(texts):
        grid[:, row, : len(text)] = text.ids, text.type_ids, text.attention_mask
    ids, segments, mask = grid
    vectors = words.lookup(ids.ravel()).reshape(*ids.shape, -1)
    return {"words": torch.from_numpy(vectors), "segments": torch.from_numpy(segments), "mask": torch.from_numpy(mask)}


class Tower(nn.Module):
    """Word vectors [B, T, D], segment ids [B, T] and a padding mask [B, T] to a vector for each text."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        transformer.set_input_embeddings(nn.Identity())
        self.transformer = transformer

    def _transformed(self, words: Tensor, segments: Tensor, mask: Tensor | None) -> Tensor:
        typed = {"token_type_ids": segments} if getattr(self.transformer.config, "type_vocab_size", 0) > 1 else {}
        output: Tensor = self.transformer(inputs_embeds=words, attention_mask=mask, **typed)[0]
        return output


class Reader(Tower):
    """A cross-encoder whose labels are READER_HEADS."""

    def forward(self, words: Tensor, segments: Tensor, mask: Tensor | None = None) -> Tensor:
        return self._transformed(words, segments, mask)


class Encoder(Tower):
    def __init__(self, transformer: Any, width: int) -> None:
        super().__init__(transformer)
        self.projection = nn.Linear(transformer.config.hidden_size, width)
        nn.init.eye_(self.projection.weight)

    def forward(self, words: Tensor, segments: Tensor, mask: Tensor | None = None) -> Tensor:
        hidden = self._transformed(words, segments, mask)
        pooled = hidden.mean(1) if mask is None else (hidden * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return functional.normalize(self.projection(pooled))


class ForeignEncoder(Tower):
    """A sentence-transformers model, with its own pooling."""

    def __init__(self, transformer: Any, pooling: Sequence[nn.Module]) -> None:
        super().__init__(transformer)
        self.pooling = nn.Sequential(*pooling)

    def forward(self, words: Tensor, segments: Tensor) -> Tensor:
        hidden = self._transformed(words, segments, None)
        features = self.pooling({"token_embeddings": hidden, "attention_mask": torch.ones_like(hidden[..., 0])})
        return functional.normalize(features["sentence_embedding"])


def blank_tower(role: str, architecture: dict[str, Any], width: int) -> Encoder | Reader:
    # The attention is named here, since a stored config could name code to download.
    options = {"config": AutoConfig.for_model(**architecture), "attn_implementation": "eager"}
    if role == READER:
        return Reader(AutoModelForSequenceClassification.from_config(**options))
    return Encoder(AutoModel.from_config(**options), width)
