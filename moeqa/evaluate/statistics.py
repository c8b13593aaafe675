"""Weighted statistics, and bootstrap intervals that resample whole products."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Statistic = Callable[[np.ndarray], float]  # of one weight a question
Estimate = dict[str, Any]
_RESAMPLES = 400


def mean(values: np.ndarray, where: np.ndarray | bool = True) -> Statistic:
    return lambda weights: _ratio((weights * where) @ values, (weights * where).sum())


def ratio(above: np.ndarray, below: np.ndarray) -> Statistic:
    return lambda weights: _ratio(weights @ above, weights @ below)


def auc(scores: np.ndarray, labels: np.ndarray) -> Statistic:
    """Sorts once, where scikit-learn would sort for every resample."""
    ranks = np.unique(scores, return_inverse=True)[1]

    def statistic(weights: np.ndarray) -> float:
        positive, negative = np.bincount(ranks, weights * labels), np.bincount(ranks, weights * ~labels)
        return _ratio(positive @ (negative.cumsum() - negative / 2), positive.sum() * negative.sum())

    return statistic


def mean_of_folds(statistic: Statistic, folds: np.ndarray) -> Statistic:
    """Each fold has a model of its own, whose scores cannot be ranked among another's."""
    members = [folds == fold for fold in np.unique(folds)]

    def averaged(weights: np.ndarray) -> float:
        values = [value for inside in members if not math.isnan(value := statistic(weights * inside))]
        return _ratio(sum(values), len(values))

    return averaged


def difference(first: Statistic, second: Statistic) -> Statistic:
    return lambda weights: first(weights) - second(weights)


def probability_bins(probabilities: np.ndarray) -> np.ndarray:
    return (probabilities * 10).astype(int).clip(0, 9)


def calibration_error(probabilities: np.ndarray, labels: np.ndarray) -> Statistic:
    """Over ten bins of equal width."""
    bins = probability_bins(probabilities)
    return lambda weights: _ratio(np.abs(np.bincount(bins, weights * (probabilities - labels))).sum(), weights.sum())


def most_confident(probabilities: np.ndarray, count: int) -> np.ndarray:
    kept = np.zeros(len(probabilities), bool)
    kept[np.argsort(-np.abs(probabilities - 0.5), kind="stable")[:count]] = True
    return kept


def _ratio(above: float, below: float) -> float:
    return float(above / below) if below else math.nan


class Bootstrap:
    def __init__(self, products: Sequence[str]) -> None:
        distinct, self._product = np.unique(np.array(products, str), return_inverse=True)
        self._product_count = len(distinct)

    def __call__(self, statistic: Statistic, n: int | None = None) -> Estimate:
        """The value, its 95% interval and n. None where there is nothing to measure."""
        value = statistic(np.ones(len(self._product))) if self._product_count else math.nan
        n = len(self._product) if n is None else int(n)
        if math.isnan(value):
            return {"value": None, "low": None, "high": None, "n": n}
        rng, count = np.random.default_rng(0), self._product_count
        draws = (np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
        low, high = np.nanpercentile([statistic(draw[self._product]) for draw in draws], [2.5, 97.5])
        return {"value": round(value, 4), "low": round(float(low), 4), "high": round(float(high), 4), "n": n}


def formatted(estimate: Estimate | None) -> str:
    if not estimate or estimate["value"] is None:
        return "–"
    return f"{estimate['value']:.3f} ({estimate['low']:.3f} to {estimate['high']:.3f})"
