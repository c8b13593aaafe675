"""The trainable encoder and reader. Training packs several texts into each row, so that padding costs nothing."""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Encoding
from torch import Tensor, nn
from torch.nn import functional

from moeqa.networks.export import MAX_TOKENS

Packed = dict[str, Tensor]


def pack(texts: Sequence[Encoding]) -> Packed:
    """`owner` is each token's text, or -1 for padding; `starts` is each text's first token, counted across rows."""
    rows: list[list[tuple[int, int, int, int]]] = []
    starts = [0] * len(texts)
    for owner in sorted(range(len(texts)), key=lambda owner: -len(texts[owner])):
        text = texts[owner]
        row = next((number for number, tokens in enumerate(rows) if len(tokens) + len(text) <= MAX_TOKENS), len(rows))
        if row == len(rows):
            rows.append([])
        starts[owner] = row * MAX_TOKENS + len(rows[row])
        rows[row] += zip(text.ids, text.type_ids, range(len(text)), [owner] * len(text), strict=True)
    grid = torch.tensor([row + [(0, 0, 0, -1)] * (MAX_TOKENS - len(row)) for row in rows])
    names = ("ids", "segments", "positions", "owner")
    return dict(zip(names, grid.unbind(-1), strict=True)) | {"starts": torch.tensor(starts)}


class _Tower(nn.Module):
    """BERT's layers, without dropout, under frozen embeddings."""

    def __init__(self, embeddings: Any, layers: Sequence[nn.Module]) -> None:
        super().__init__()
        self.embeddings = embeddings.requires_grad_(False)
        self.layers = nn.ModuleList(layers)

    def _hidden(
        self, words: Tensor, segments: Tensor, positions: Tensor, mask: Tensor | None, keep: Tensor | None = None
    ) -> Tensor:
        """The tokens' states, [tokens, D]. The last layer finishes only the tokens in `keep`."""
        embeddings = self.embeddings
        placed = words + embeddings.token_type_embeddings(segments) + embeddings.position_embeddings(positions)
        hidden: Tensor = embeddings.LayerNorm(placed)
        rows = 1 if mask is None else len(mask)
        layer: Any
        for layer in self.layers:
            attention, after = layer.attention.self, layer.attention.output
            query, key, value = (
                part(hidden)
                .view(rows, -1, attention.num_attention_heads, attention.attention_head_size)
                .transpose(1, 2)
                for part in (attention.query, attention.key, attention.value)
            )
            context = functional.scaled_dot_product_attention(query, key, value, mask, scale=attention.scaling)
            context = context.transpose(1, 2).reshape(1, -1, attention.all_head_size)
            if keep is not None and layer is self.layers[-1]:
                context, hidden = context[:, keep], hidden[:, keep]
            hidden = after.LayerNorm(after.dense(context) + hidden)
            hidden = layer.output.LayerNorm(layer.output.dense(layer.intermediate(hidden)) + hidden)
        return hidden[0]

    def _packed_hidden(self, batch: Packed, keep: Tensor | None = None) -> Tensor:
        ids, segments, positions = (batch[name].reshape(1, -1) for name in ("ids", "segments", "positions"))
        same_text = batch["owner"][:, None, :, None] == batch["owner"][:, None, None, :]
        return self._hidden(self.embeddings.word_embeddings(ids), segments, positions, same_text, keep)

    def _single_hidden(self, words: Tensor, segments: Tensor, keep: Tensor | None = None) -> Tensor:
        return self._hidden(words[None], segments[None], torch.arange(words.shape[0])[None], None, keep)


class Encoder(_Tower):
    def __init__(self, embeddings: Any, layers: Sequence[nn.Module], width: int) -> None:
        super().__init__(embeddings, layers)
        self.projection = nn.Linear(embeddings.word_embeddings.embedding_dim, width)
        nn.init.eye_(self.projection.weight)

    def forward(self, batch: Packed) -> Tensor:
        owner = batch["owner"].flatten()
        members = (torch.arange(len(batch["starts"]), device=owner.device)[:, None] == owner).float()
        return self._vectors(members @ self._packed_hidden(batch) / members.sum(1, keepdim=True))

    def read_one(self, words: Tensor, segments: Tensor) -> Tensor:
        return self._vectors(self._single_hidden(words, segments).mean(0, keepdim=True))[0]

    def _vectors(self, pooled: Tensor) -> Tensor:
        return functional.normalize(self.projection(pooled))


class Reader(_Tower):
    """A cross-encoder with READER_HEADS. Relevance and reply start from the base model's ranking head."""

    def __init__(self, base: Any) -> None:
        super().__init__(base.bert.embeddings, base.bert.encoder.layer)
        self.pooler = base.bert.pooler.dense
        self.ranking = nn.Linear(self.pooler.out_features, 2)
        self.vote = nn.Linear(self.pooler.in_features, 1)
        with torch.no_grad():
            # ms-marco's logits span about -11 to 9, and call most of a shop's answers irrelevant.
            self.ranking.weight.copy_(base.classifier.weight[:1] * 0.4)
            self.ranking.bias.fill_(1.5)

    def forward(self, batch: Packed) -> Tensor:
        return self._heads(self._packed_hidden(batch, batch["starts"]))

    def read_one(self, words: Tensor, segments: Tensor) -> Tensor:
        return self._heads(self._single_hidden(words, segments, torch.tensor([0])))[0]

    def _heads(self, first_token: Tensor) -> Tensor:
        ranking = self.ranking(self.pooler(first_token).tanh())
        return torch.cat([ranking[:, :1], self.vote(first_token), ranking[:, 1:]], 1)
