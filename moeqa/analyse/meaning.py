"""Whether two questions ask the same thing, as the shipped matcher judges it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from moeqa.disk import bundled
from moeqa.networks.runtime import ENCODER, MATCHER, RELEVANCE, VOTE, Network, OnnxNetwork

Likeness = Literal["same", "opposite", "other"]
_MOST_READ, _NEAR_ENOUGH_TO_READ = 4, 0.3  # questions; cosine
_ALIKE_FROM, _CLEAR_SIDE = 2.5, 1.0  # logits


def as_earlier_question(question: str) -> str:
    """The matcher is a reader that gets this for a sentence: its relevance is one subject, its vote one direction."""
    return f"Asked before: {question}"


@lru_cache(2**14)
def remembered_vector(encoder: Network, question: str) -> np.ndarray:
    """For the questions that come again and again: pinned ones, and those of highlights."""
    return np.asarray(encoder([question])[0])


@cache
def _shipped(role: str) -> OnnxNetwork:
    return OnnxNetwork(bundled("checkpoints") / "default", role)


def alike(question: str, others: Sequence[str]) -> list[tuple[int, Likeness]]:
    """The places of those that ask the same or the opposite, nearest first."""
    encoder = _shipped(ENCODER)
    cosines = np.einsum("nd,d->n", [remembered_vector(encoder, own) for own in others], encoder([question])[0])
    near = [row for row in np.argsort(-cosines, kind="stable")[:_MOST_READ] if cosines[row] >= _NEAR_ENOUGH_TO_READ]
    if not near:
        return []
    logits = _shipped(MATCHER)([(question, as_earlier_question(others[row])) for row in near])
    return [
        (int(row), "same" if own[VOTE] > 0 else "opposite")
        for row, own in zip(near, logits, strict=True)
        if own[RELEVANCE] >= _ALIKE_FROM and abs(own[VOTE]) >= _CLEAR_SIDE
    ]
