"""Whether two questions ask the same thing. The reader learns this beside its main job."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from moeqa.networks.runtime import RELEVANCE, VOTE, Network
from moeqa.retrieve.terms import words

Likeness = Literal["same", "opposite", "other"]
_NEAR_ENOUGH_TO_READ = 0.3  # cosine
_ALIKE_FROM, _CLEAR_SIDE = 1.0, 1.0  # logits


def as_earlier_question(question: str) -> str:
    """What the reader gets in the place of a sentence: its relevance is one subject, and its vote one direction."""
    return f"Asked before: {question}"


@lru_cache(2**14)
def remembered_vector(encoder: Network, question: str) -> np.ndarray:
    """For the questions that come again and again: pinned ones, and those of highlights."""
    return np.asarray(encoder([question])[0])


def likenesses(
    question: str, others: Sequence[str], cosines: np.ndarray, reader: Network, most_read: int = 4
) -> list[Likeness]:
    """`cosines` are of the encoder's vectors, and choose the few that are read."""
    found: list[Likeness] = ["same" if words(other) == words(question) else "other" for other in others]
    near = [row for row in np.argsort(-cosines)[:most_read] if cosines[row] >= _NEAR_ENOUGH_TO_READ]
    unsettled = [row for row in near if found[row] == "other"]
    logits = reader([(question, as_earlier_question(others[row])) for row in unsettled])
    for row, own in zip(unsettled, logits, strict=True):
        if own[RELEVANCE] >= _ALIKE_FROM and abs(own[VOTE]) >= _CLEAR_SIDE:
            found[row] = "same" if own[VOTE] > 0 else "opposite"
    return found
