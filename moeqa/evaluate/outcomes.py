"""A model's and the baselines' predictions on held-out questions, reduced to what the metrics need."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from moeqa.analyse.mentions import mentions
from moeqa.predict.features import ANSWER_SIGNALS, SIGNALS
from moeqa.predict.folder import LOG_FILE, Model
from moeqa.predict.prediction import Prediction
from moeqa.train.example_table import Example
from moeqa.train.examples import RANDOM_ANSWER, SAME_PRODUCT_ANSWER, TRUE_ANSWER

MODEL, QUESTION_ONLY, EXPERTS_ONLY = "model", "question only", "experts only"
PAIRWISE = "the paper's pairwise rule"
NON_ANSWERS = {"random": RANDOM_ANSWER, "same_product": SAME_PRODUCT_ANSWER}
_BASELINE_SHARPNESS = 10


@dataclass(frozen=True)
class YesNoOutcome:
    product_id: str
    category: str
    question: str
    yes_answers: int
    no_answers: int
    verdict: str
    names_a_model: bool
    p_yes: dict[str, float]  # by system
    sentences: list[dict[str, Any]]  # the heaviest
    test_fold: int = 0  # tells apart the models of a cross-validation


@dataclass(frozen=True)
class OpenOutcome:
    product_id: str
    category: str
    answers: int
    auc: dict[str, dict[str, float]]  # by kind of non-answer, then by system


@dataclass
class Outcomes:
    yes_no: list[YesNoOutcome] = field(default_factory=list)
    open_ended: list[OpenOutcome] = field(default_factory=list)
    training: list[dict[str, dict[int, float]]] = field(default_factory=list)  # for each model: by loss, then by epoch

    def add_training(self, model: Model) -> None:
        curves: dict[str, dict[int, float]] = {}
        log = model.folder / LOG_FILE
        for row in csv.DictReader(log.read_text().splitlines() if log.exists() else []):
            for name in (name for name in row if name.endswith("_loss") and row[name]):
                curves.setdefault(name, {})[int(row["epoch"]) + 1] = round(float(row[name]), 4)
        self.training.append(curves)

    def add_yes_no(self, model: Model, examples: Iterable[Example]) -> None:
        self.yes_no += [_yes_no(e, model) for e in examples]

    def add_open_ended(self, model: Model, examples: Iterable[Example]) -> None:
        self.open_ended += [_open_ended(e, model.predict(e.question, e.features)) for e in examples]


def _yes_no(example: Example, model: Model) -> YesNoOutcome:
    """The relevance baselines keep the model's votes and replace its weights."""
    prediction = model.predict(example.question, example.features)
    signals, labels = example.features["signals"].astype(float), example.features["labels"]

    def weighted_by(logits: np.ndarray) -> float:
        return float(softmax(_BASELINE_SHARPNESS * logits) @ prediction.votes) if len(logits) else 0.5

    ruling = prediction.ruling()
    p_yes = {
        MODEL: ruling.p_yes,
        QUESTION_ONLY: prediction.p_yes_prior,
        "always yes": 1.0,
        "uniform relevance": weighted_by(np.zeros(len(signals))),
        "BM25": weighted_by(signals[:, SIGNALS.index("bm25")]),
        "cosine": weighted_by(signals[:, SIGNALS.index("cosine")]),
    }
    sentences = [
        {"text": example.sentences[row], "weight": float(prediction.weights[row]), "vote": float(prediction.votes[row])}
        for row in np.argsort(-prediction.weights)[:3]
    ]
    return YesNoOutcome(
        example.product_id, example.category, example.question, int((labels > 0).sum()), int((labels < 0).sum()),
        ruling.verdict, bool(mentions(example.question).models), p_yes, sentences, model.config.test_fold,
    )  # fmt: skip


def _open_ended(example: Example, prediction: Prediction) -> OpenOutcome:
    """Here cosine and word overlap compare the answer with the question, and read no review."""
    roles, direct = example.features["answer_roles"], example.features["answer_signals"].astype(float)
    scores = {
        MODEL: prediction.answer_scores,
        EXPERTS_ONLY: prediction.expert_scores,
        "uniform relevance": prediction.matches.sum(1),
        "word overlap": direct[:, ANSWER_SIGNALS.index("overlap")],
        "cosine": direct[:, ANSWER_SIGNALS.index("cosine")],
    }
    # The paper asks whether p(a beats ā) exceeds a half, which gives no score to an answer alone.
    margins = prediction.matches[roles == TRUE_ANSWER, None] - prediction.matches
    wins = (np.sign((expit(margins) - 0.5) @ prediction.answer_weights) + 1) / 2
    auc = {
        kind: {system: pair_auc(own[roles == TRUE_ANSWER], own[roles == role]) for system, own in scores.items()}
        | {PAIRWISE: float(wins[:, roles == role].mean())}
        for kind, role in NON_ANSWERS.items()
        if (roles == role).any()
    }
    return OpenOutcome(example.product_id, example.category, int((roles == TRUE_ANSWER).sum()), auc)


def pair_auc(answers: np.ndarray, non_answers: np.ndarray) -> float:
    """The share of pairs in the right order; a tie is half right."""
    return float((np.sign(answers[:, None] - non_answers).mean() + 1) / 2)
