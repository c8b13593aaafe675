"""Calibration and the evidence cut-off, from predictions on data that the model's many weights were not fitted to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from moeqa.model.folder import Predictor
from moeqa.model.hearing import sigmoid
from moeqa.model.prediction import Calibration, balance
from moeqa.model.verdict import VerdictRule
from moeqa.train.example_table import Example

_CUTOFFS = np.arange(0.1, 0.91, 0.01).round(2)


def _weights_near(start: tuple[float, ...], columns: np.ndarray, targets: np.ndarray) -> list[float]:
    """Logistic regression. Little data leaves the weights at `start`, and the first column's order never reverses."""

    def loss(weights: np.ndarray) -> float:
        logits = columns @ weights
        return float((np.logaddexp(0, logits) - targets * logits).sum() + 10 * np.square(weights - start).sum())

    return list(minimize(loss, start, bounds=[(0.05, None)] + [(None, None)] * (len(start) - 1)).x.tolist())


def platt(probabilities: Sequence[float] | np.ndarray, targets: Sequence[float] | np.ndarray) -> tuple[float, float]:
    """A slope and an intercept on the logit."""
    logits = logit(np.clip(probabilities, 1e-6, 1 - 1e-6))
    slope, intercept = _weights_near((1, 0), np.vander(logits, 2), np.asarray(targets, np.float64))
    return slope, intercept


def c_at_1(right: np.ndarray, answered: np.ndarray) -> float:
    """Peñas & Rodrigo's measure: an unanswered question earns the share of all questions answered rightly."""
    return float((right & answered).mean() * (2 - answered.mean()))


def fit_cutoff(top_relevance: np.ndarray, top_is_right: np.ndarray, precision: float = 0.0) -> float:
    """For the best c@1, or the lowest cut-off whose answers reach `precision`."""
    answered = [top_relevance >= cutoff for cutoff in _CUTOFFS]
    if precision:
        reaches = [kept.any() and top_is_right[kept].mean() >= precision for kept in answered]
        return float(_CUTOFFS[reaches.index(True) if any(reaches) else -1])
    scores = np.array([c_at_1(top_is_right, kept) for kept in answered])
    smoothed = np.convolve(np.pad(scores, 5, "edge"), np.ones(11), "valid")
    return float(_CUTOFFS[smoothed.argmax()])


def _shares_of_yes(examples: Sequence[Example]) -> np.ndarray:
    return np.array([(example.features["labels"] > 0).mean() for example in examples])


def calibrate(
    predict: Predictor, rule: VerdictRule, yes_no: Sequence[Example], judged: Sequence[Example]
) -> Calibration:
    """`predict` must come uncalibrated."""
    calibration = Calibration(rule=rule)
    if judged:
        raw = [predict(example.question, example.features).relevance for example in judged]
        relevant = [example.features["relevant"] for example in judged]
        line = platt(np.concatenate(raw), np.concatenate(relevant))
        top = sigmoid(np.polyval(line, logit(np.clip([own.max() for own in raw], 1e-6, 1 - 1e-6))))
        top_is_right = np.array([labels[own.argmax()] >= 0.5 for own, labels in zip(raw, relevant, strict=True)])
        cutoff = fit_cutoff(top, top_is_right, predict.config.cutoff_precision)
        calibration = replace(calibration, relevance=line, min_relevance=cutoff)
    predict = replace(predict, calibration=calibration)
    predictions = [predict(example.question, example.features) for example in yes_no]
    columns = [(own.logit, 1.0, balance(*rule.sides(own.testimony))) for own in predictions]
    slope, intercept, by_balance = _weights_near((1, 0, 0), np.reshape(columns, (-1, 3)), _shares_of_yes(yes_no))
    return replace(calibration, p_yes=(slope, intercept), balance=by_balance)
