"""DeBERTa's attention for export, where one text runs alone and the weights no longer change."""

import copy
import math
from typing import Any

import torch
from torch import Tensor, nn

from moeqa.train.networks.towers import Reader, Tower


class _FoldedAttention(nn.Module):
    """He et al. (2021), with the keys and queries of the distances in a form that is worked out once, on loading.

    A_ij = (Q_i·K_j + Q_i·K'_δ + K_j·Q'_δ) / √(3d), where δ is the distance i − j, clipped.
    """

    def __init__(self, original: Any, first_only: bool) -> None:
        super().__init__()
        self.query_proj, self.key_proj, self.value_proj = original.query_proj, original.key_proj, original.value_proj
        self.heads, self.reach, self.first_only = original.num_attention_heads, original.pos_ebd_size, first_only

    def _by_head(self, vectors: Tensor) -> Tensor:
        return vectors.reshape(-1, self.heads, vectors.shape[-1] // self.heads).transpose(0, 1)

    def forward(self, hidden: Tensor, *_mask: Any, rel_embeddings: Tensor, **_options: Any) -> tuple[Tensor, None]:
        queries = self._by_head(self.query_proj(hidden[:, :1] if self.first_only else hidden))  # [H, Q, d]
        keys, values = self._by_head(self.key_proj(hidden)), self._by_head(self.value_proj(hidden))  # [H, T, d]
        distance = torch.arange(queries.shape[1])[:, None] - torch.arange(keys.shape[1])
        places = (distance + self.reach).clamp(0, 2 * self.reach - 1).expand(self.heads, -1, -1)
        distance_keys, distance_queries = (
            self._by_head(layer.in_floats(rel_embeddings)).mT for layer in (self.key_proj, self.query_proj)
        )  # [H, d, 2 reach]
        scores = queries @ keys.mT + (queries @ distance_keys).gather(2, places)
        scores = scores + (keys @ distance_queries).gather(2, places.mT).mT
        mixed = (scores / math.sqrt(3 * keys.shape[2])).softmax(2) @ values
        return mixed.transpose(0, 1).reshape(1, -1, hidden.shape[2]), None


def folded(tower: Tower) -> Tower:
    """A copy, to be quantised, with the same weights under the same names. Other kinds stay as they are."""
    config = tower.transformer.config
    is_deberta_v3 = getattr(config, "share_att_key", False) and set(config.pos_att_type) == {"c2p", "p2c"}
    if not (isinstance(tower, Reader) and is_deberta_v3 and config.position_buckets < 0):
        return tower
    tower = copy.deepcopy(tower)
    encoder = tower.transformer.base_model.encoder
    for layer in encoder.layer:
        is_last = layer is encoder.layer[-1]
        layer.attention.self = _FoldedAttention(layer.attention.self, is_last)
    return tower
