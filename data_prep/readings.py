"""The readings: sentences that a large model labelled with one letter each. docs/training.md explains the letters."""

import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from moeqa.ingest.judged import Candidate, JudgedQuestion

# letter: (relevance, vote)
_TARGETS: dict[str, tuple[float, float | None]] = {
    "Y": (1.0, 1.0), "y": (0.7, 0.85), "r": (0.45, 0.5), "n": (0.7, 0.15), "N": (1.0, 0.0),
    "A": (1.0, None), "a": (0.5, None), "-": (0.0, None),
}  # fmt: skip
_UNLABELLED, _REVERSED = 3, 2


def candidate(text: str, letter: str) -> Candidate:
    return Candidate(text, *_TARGETS[letter])


def read_groups(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def whole_group(group: dict) -> JudgedQuestion:
    candidates = list(map(candidate, group["sentences"], group["labels"]))
    return JudgedQuestion(group["product_id"], group["question"], candidates, "readings")


def training_pairs(group: dict, rng: random.Random) -> Iterator[JudgedQuestion]:
    """The labelled sentences and a few others; some again under the opposite question, and one under a near miss."""
    whole = whole_group(group)
    labelled = [own for own in whole.candidates if own.relevance]
    unlabelled = [own for own in whole.candidates if not own.relevance]
    yield replace(whole, candidates=labelled + some(unlabelled, _UNLABELLED, rng))
    reversed_sides = [replace(own, vote=1 - own.vote) for own in labelled if own.vote is not None]
    if group.get("opposite") and reversed_sides:
        yield replace(whole, question=group["opposite"], candidates=some(reversed_sides, _REVERSED, rng))
    if group.get("near_miss") and labelled:
        yield replace(whole, question=group["near_miss"], candidates=[candidate(rng.choice(labelled).text, "-")])


def some(items: list, count: int, rng: random.Random) -> list:
    return rng.sample(items, min(count, len(items)))
