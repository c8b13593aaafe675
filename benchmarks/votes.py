"""What EM gains: on real crowds, and inside the mixture on made-up noisy votes."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import expit

from moeqa.evaluate.statistics import Bootstrap, Estimate, auc, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.model.em import fit_votes
from moeqa.predict.config import Config
from moeqa.predict.features import SIGNALS
from moeqa.train.example_table import Example
from moeqa.train.examples import YES_NO
from moeqa.train.fitting import fit
from moeqa.train.module import MixtureTraining, to_tensors

_DIMENSIONS, _EXPERTS, _ANSWERERS = 12, 3, 20


def crowd_accuracy(folder: Path, name: str) -> dict[str, Estimate]:
    rows = [
        (item, worker, label == 2) for item, worker, label in np.loadtxt(folder / f"{name}_crowd.txt", int).tolist()
    ]
    truth = {item: label == 2 for item, label in np.loadtxt(folder / f"{name}_truth.txt", int).tolist()}
    votes = defaultdict(list)
    for item, _, is_yes in rows:
        votes[item].append(is_yes)
    p_yes = {"majority vote": {item: np.mean(own) for item, own in votes.items()}, "EM": fit_votes(rows).p_yes}
    estimate = Bootstrap(list(map(str, truth)))
    # A tie is half right.
    return {
        system: estimate(mean(np.array([0.5 if p[item] == 0.5 else (p[item] > 0.5) == y for item, y in truth.items()])))
        for system, p in p_yes.items()
    }


def _made_up_questions(count: int, rng: np.random.Generator) -> tuple[list[Example], np.ndarray]:
    """One of three sentences decides the truth. A third of the answerers are careless, and some topics mislead."""
    direction, misleading = rng.normal(size=_DIMENSIONS), rng.normal(size=(_DIMENSIONS, 2))
    skill = np.where(np.arange(_ANSWERERS) % 3 == 0, -0.5, 2.0)
    examples, truth = [], []
    for _ in range(count):
        question = rng.normal(size=_DIMENSIONS) / _DIMENSIONS**0.5
        experts = question + rng.normal(size=(_EXPERTS, _DIMENSIONS)) / _DIMENSIONS**0.5
        is_yes = rng.random() < expit(3 * experts[0] @ direction)
        answerers = rng.choice(_ANSWERERS, rng.integers(1, 7), replace=False)
        right = rng.random(len(answerers)) < expit(skill[answerers] + 1.5 * question @ misleading[:, int(is_yes)])
        signals = np.zeros((_EXPERTS, len(SIGNALS)))
        signals[0, SIGNALS.index("bm25")] = 1
        features = {
            "signals": signals,
            "in_mixture": np.ones(_EXPERTS),
            "dimensions": np.arange(_DIMENSIONS),
            "question_bag": question,
            "expert_bags": experts,
            "answer_bags": np.zeros((0, _DIMENSIONS)),
            "ngram_prior": np.zeros(()),
            "reader_prior": np.zeros(()),
            "labels": np.where(right == is_yes, 1, -1),
            "answerer": answerers + 1,
        }
        examples.append(Example("", "", "", [], [], features))
        truth.append(is_yes)
    return examples, np.array(truth)


def simulate(questions: int = 2000, seed: int = 0) -> dict[str, Estimate]:
    """Each way of labelling, trained on `questions`; the AUC is against the hidden truth of 2,000 others."""
    examples, truth = _made_up_questions(2000 + questions, np.random.default_rng(seed))
    tested, training, validation = examples[:2000], examples[2000 : -questions // 5], examples[-questions // 5 :]
    results = {}
    for labels in ("top", "soft", "em"):
        config = Config(labels=labels, learning_rate=0.15, max_epochs=12)
        module = MixtureTraining(config, {YES_NO: training}, {YES_NO: validation}, lambda example: example.features)
        with tempfile.TemporaryDirectory() as work:
            fit(module, config, Path(work) / labels, config.max_epochs, validates=True)
        logits = module.best_mixture(to_tensors([example.features for example in tested])).logit.numpy()
        results[labels] = Bootstrap(list(map(str, range(2000))))(auc(logits, truth[:2000]))
    return results


def tables(crowd: Path) -> Iterator[Table]:
    rows = [estimate_row(name, *crowd_accuracy(crowd, name).values()) for name in ("rte", "bluebird")]
    yield Table("Accuracy on real crowds", ["", "Majority vote", "EM", "n"], rows)
    yield Table("AUC on made-up votes", ["", "MoE", "KL-MoE", "EM-MoE", "n"], [estimate_row("", *simulate().values())])
