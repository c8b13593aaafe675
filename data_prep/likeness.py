"""The matcher, trained on the readings' questions with their rewordings, opposites and near misses."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from data_prep.corpus import held_out
from data_prep.own_labels import reference, rewordings
from moeqa.analyse.meaning import Likeness, as_earlier_question
from moeqa.ingest.judged import Candidate, JudgedQuestion, write_judged
from moeqa.networks.runtime import MATCHER, READER
from moeqa.predict.config import Config
from moeqa.train.networks.export import export_network
from moeqa.train.networks.pretrain import Stages

_TARGETS: dict[Likeness, tuple[float, float | None]] = {"same": (1, 1), "opposite": (1, 0), "other": (0, None)}


@dataclass(frozen=True)
class Wordings:
    product_id: str
    same: list[str]  # the reading's question comes first
    opposite: str | None
    near_miss: str | None


def wordings(readings: list[dict]) -> list[Wordings]:
    """One for each distinct question."""
    reworded, first = rewordings(), {group["question"]: group for group in reversed(readings)}
    return [
        Wordings(
            group["product_id"],
            [question, *reworded.get(reference(question), ())],
            group.get("opposite"),
            group.get("near_miss"),
        )
        for question, group in first.items()
    ]


def training_pairs(own: Wordings, rng: random.Random) -> Iterator[JudgedQuestion]:
    """Either question may be the earlier one, so that a writer's style gives nothing away."""
    pairs: list[tuple[str, str, Likeness]] = []
    if len(own.same) > 1:
        pairs += [(first, second, "same") for first, second in zip(own.same, own.same[1:] + own.same, strict=False)]
    for first in rng.sample(own.same, min(2, len(own.same))):
        pairs += [(first, own.opposite, "opposite")] if own.opposite else []
        pairs += [(first, own.near_miss, "other")] if own.near_miss else []
    for first, second, likeness in pairs:
        asked, earlier = rng.sample([first, second], 2)
        candidate = Candidate(as_earlier_question(earlier), *_TARGETS[likeness])
        yield JudgedQuestion(own.product_id, asked, [candidate], "likeness")


def write_matcher(readings: list[dict], model: Path) -> None:
    """Into a model folder, whose reader it starts from and whose word vectors it shares."""
    rng = random.Random(0)
    # A quarter of the products is kept back, for the benchmark.
    pairs = [pair for own in wordings(readings) if not held_out(own.product_id) for pair in training_pairs(own, rng)]
    with tempfile.TemporaryDirectory() as folder:
        write_judged(Path(folder, f"{READER}.jsonl"), pairs)
        config = Config(pretrain=folder, reader_base=str(model), pretrain_batch=64, student_layers=6, student_units=384)
        export_network(Stages(config).student.network, model, MATCHER)
