"""Calibration and thresholds, from predictions on data that the model's many weights were not fitted to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from moeqa.model.folder import Predictor
from moeqa.model.verdict import NO, YES, Calibration, sigmoid
from moeqa.train.example_table import Example

_WANTED_ACCURACY = {YES: 0.87, NO: 0.78}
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


def _fit_threshold(confidence: np.ndarray, right: np.ndarray, wanted: float) -> float:
    """The least confidence at which verdicts are accurate enough.

    Verdicts are few, so their accuracy is averaged with what the calibrated probabilities expect.
    """
    for threshold in np.arange(0.55, wanted, 0.01):
        kept = confidence >= threshold
        if kept.any() and (right[kept].mean() + confidence[kept].mean()) / 2 >= wanted:
            return round(float(threshold), 2)
    return wanted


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
    line = platt([predict(example.question, example.features).p_yes for example in yes_no], _shares_of_yes(yes_no))
    calibration = replace(calibration, p_yes=line)
    calibrated = replace(predict, calibration=calibration)
    # Shoppers' questions seldom meet a clear no, so the thresholds also learn from the judged sentences' votes.
    voted = [*yes_no, *(example for example in judged if len(example.features["labels"]))]
    predictions, share_of_yes = [calibrated(e.question, e.features) for e in voted], _shares_of_yes(voted)
    p_yes = np.array([prediction.p_yes for prediction in predictions])
    leans = np.array([prediction.leaning(calibration.min_relevance) for prediction in predictions], str)
    yes_from = _fit_threshold(p_yes[leans == YES], share_of_yes[leans == YES], _WANTED_ACCURACY[YES])
    no_from = _fit_threshold(1 - p_yes[leans == NO], 1 - share_of_yes[leans == NO], _WANTED_ACCURACY[NO])
    return replace(calibration, yes_from=yes_from, no_up_to=round(1 - no_from, 2))
