"""Calibration and the evidence cut-off, from predictions on data that the model's many weights were not fitted to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from moeqa.networks.runtime import sigmoid
from moeqa.predict.folder import Predictor
from moeqa.predict.prediction import Calibration
from moeqa.train.example_table import Example

_CUTOFFS = np.arange(0.1, 0.91, 0.01).round(2)


def platt(probabilities: Sequence[float] | np.ndarray, targets: Sequence[float] | np.ndarray) -> tuple[float, float]:
    """A slope and an intercept on the logit. Little data leaves them near 1 and 0; the order never reverses."""
    logits, wanted = logit(np.clip(probabilities, 1e-6, 1 - 1e-6)), np.asarray(targets, np.float64)

    def loss(line: np.ndarray) -> float:
        scaled = np.polyval(line, logits)
        return float((np.logaddexp(0, scaled) - wanted * scaled).sum() + 10 * ((line[0] - 1) ** 2 + line[1] ** 2))

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x
    return float(slope), float(intercept)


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


def calibrate(predict: Predictor, yes_no: Sequence[Example], judged: Sequence[Example]) -> Calibration:
    """`predict` must come uncalibrated."""
    calibration = Calibration()
    if judged:
        raw = [predict(example.question, example.features).relevance for example in judged]
        relevant = [example.features["relevant"] for example in judged]
        line = platt(np.concatenate(raw), np.concatenate(relevant))
        top = sigmoid(np.polyval(line, logit(np.clip([own.max() for own in raw], 1e-6, 1 - 1e-6))))
        top_is_right = np.array([labels[own.argmax()] >= 0.5 for own, labels in zip(raw, relevant, strict=True)])
        cutoff = fit_cutoff(top, top_is_right, predict.config.cutoff_precision)
        calibration = replace(calibration, relevance=line, min_relevance=cutoff)
    logits = np.array([predict(example.question, example.features).logit for example in yes_no])
    return replace(calibration, p_yes=platt(sigmoid(logits), _shares_of_yes(yes_no)))
