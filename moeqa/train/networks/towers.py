"""The encoder and the reader in torch, around any transformers encoder. Their word vectors stand apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from moeqa.networks.runtime import READER, TextOrPair
from moeqa.networks.word_table import WordTable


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

    def __init__(self, transformer: Any) -> None:
        super().__init__(transformer)
        if transformer.config.model_type in ("bert", "deberta-v2"):
            # The heads see only the first token, so the last layer can drop the others once it has attended to them.
            transformer.base_model.encoder.layer[-1].attention.output.register_forward_pre_hook(_first_tokens)

    def forward(self, words: Tensor, segments: Tensor, mask: Tensor | None = None) -> Tensor:
        return self._transformed(words, segments, mask)


def _first_tokens(_module: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    return tuple(tokens[:, :1] for tokens in inputs)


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


@dataclass(frozen=True)
class Speller:
    """Texts to a tower's tokens."""

    tokenizer: Tokenizer
    sentence_first: bool

    def __call__(self, inputs: Sequence[TextOrPair]) -> Tensor:
        """[3, B, T]: ids, segment ids and the padding mask."""
        ordered = [text if isinstance(text, str) or not self.sentence_first else text[::-1] for text in inputs]
        texts = self.tokenizer.encode_batch_fast(ordered)
        grid = np.zeros((3, len(texts), max(map(len, texts))), np.int64)
        for row, text in enumerate(texts):
            grid[:, row, : len(text)] = text.ids, text.type_ids, text.attention_mask
        return torch.from_numpy(grid)


class WholeNetwork(nn.Module):
    """A tower with its word vectors, which are frozen as they will be stored."""

    def __init__(self, tower: Tower, words: WordTable, spell: Speller, marks: frozenset[str] = frozenset()) -> None:
        super().__init__()
        self.tower, self.spell = tower, spell
        self.words = nn.Embedding.from_pretrained(torch.from_numpy(words.lookup(np.arange(len(words.codes)))))
        self.product_marks = marks  # of what it has seen already

    def forward(self, tokens: Tensor) -> Tensor:
        ids, segments, mask = tokens
        output: Tensor = self.tower(self.words(ids), segments, mask)
        return output.float()
