"""The contents of metrics.json for one model."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np

from moeqa.evaluate import statistics
from moeqa.evaluate.outcomes import MODEL, NON_ANSWERS, QUESTION_ONLY, OpenOutcome, Outcomes, YesNoOutcome
from moeqa.evaluate.statistics import Bootstrap, auc, mean

Metrics = dict[str, Any]
_DROPPED_SHARES = [share / 10 for share in range(10)]


def model_metrics(outcomes: Outcomes) -> Metrics:
    metrics: Metrics = {"training": outcomes.training}
    if outcomes.yes_no:
        metrics["yes_no"] = _yes_no(outcomes.yes_no)
    if outcomes.open_ended:
        rows = outcomes.open_ended
        categories = sorted({row.category for row in rows})
        metrics["open_ended"] = {
            "auc": _open_ended(rows),
            "by_category": {name: _open_ended([row for row in rows if row.category == name]) for name in categories},
            "answers_a_question": dict(sorted(Counter(row.answers for row in rows).items())),
        }
    return metrics


class _Labelled:
    """Questions with a majority label."""

    def __init__(self, rows: list[YesNoOutcome], unanimous: bool = False) -> None:
        self.rows = [
            row
            for row in rows
            if row.yes_answers != row.no_answers and not (unanimous and row.yes_answers * row.no_answers)
        ]
        self.labels = np.array([row.yes_answers > row.no_answers for row in self.rows], bool)
        self.estimate = Bootstrap([row.product_id for row in self.rows])

    def p_yes(self, system: str) -> np.ndarray:
        return np.array([row.p_yes[system] for row in self.rows])

    def right(self, system: str) -> np.ndarray:
        return np.asarray((self.p_yes(system) >= 0.5) == self.labels)

    def auc(self, system: str) -> statistics.Statistic:
        folds = np.array([row.test_fold for row in self.rows], int)
        return statistics.mean_of_folds(auc(self.p_yes(system), self.labels), folds)

    def beside_prior(self) -> Metrics:
        lift = statistics.difference(self.auc(MODEL), self.auc(QUESTION_ONLY))
        return {system: self.estimate(self.auc(system)) for system in (MODEL, QUESTION_ONLY)} | {
            "lift": self.estimate(lift)
        }


def _yes_no(rows: list[YesNoOutcome]) -> Metrics:
    gold, silver = _Labelled(rows, unanimous=True), _Labelled(rows)
    slices = {name: [row for row in rows if row.category == name] for name in sorted({row.category for row in rows})}
    slices["questions that name a model"] = [row for row in rows if row.names_a_model]
    by_error = sorted(gold.rows, key=lambda row: abs(row.p_yes[MODEL] - (row.yes_answers > 0)))
    shown = min(5, len(by_error) // 2)
    return {
        "systems": {
            system: {
                "gold_auc": gold.estimate(gold.auc(system)),
                "silver_auc": silver.estimate(silver.auc(system)),
                "accuracy": gold.estimate(mean(gold.right(system))),
                "calibration_error": gold.estimate(statistics.calibration_error(gold.p_yes(system), gold.labels)),
            }
            for system in rows[0].p_yes
        },
        "gold_auc_lift": gold.beside_prior()["lift"],
        "verdicts": _verdicts(gold),
        "by_category": {name: _Labelled(own, unanimous=True).beside_prior() for name, own in slices.items() if own},
        "accuracy_at": {system: _accuracy_at(gold, system) for system in (MODEL, QUESTION_ONLY)},
        "calibration": {system: _calibration_curve(gold, system) for system in (MODEL, QUESTION_ONLY)},
        "answers": Counter(
            "split" if row.yes_answers and row.no_answers else "all yes" if row.yes_answers else "all no"
            for row in rows
        ),
        "examples": {
            "surest_right": [asdict(row) for row in by_error[:shown]],
            "worst_errors": [asdict(row) for row in by_error[::-1][:shown]],
        },
    }


def _verdicts(gold: _Labelled) -> Metrics:
    verdicts = np.array([row.verdict for row in gold.rows], str)
    says_no, decided = verdicts == "no", (verdicts == "yes") | (verdicts == "no")
    right = (verdicts == "yes") == gold.labels
    equal_coverage = statistics.most_confident(gold.p_yes(QUESTION_ONLY), decided.sum())
    return {
        "counts": Counter(verdicts.tolist()),
        "coverage": gold.estimate(mean(decided)),
        "accuracy": gold.estimate(mean(right, decided), decided.sum()),
        "question_only_accuracy": gold.estimate(mean(gold.right(QUESTION_ONLY), equal_coverage), decided.sum()),
        "share_of_no": gold.estimate(mean(says_no, decided), decided.sum()),
        "accuracy_of_no": gold.estimate(mean(right, says_no), says_no.sum()),
    }


def _accuracy_at(gold: _Labelled, system: str) -> list[dict[str, float]]:
    counts = {share: round((1 - share) * len(gold.rows)) for share in _DROPPED_SHARES}
    right, p_yes = gold.right(system), gold.p_yes(system)
    return [
        {"dropped": share, "accuracy": float(right[statistics.most_confident(p_yes, count)].mean()), "n": count}
        for share, count in counts.items()
        if count
    ]


def _calibration_curve(gold: _Labelled, system: str) -> list[dict[str, float]]:
    p_yes = gold.p_yes(system)
    bins = statistics.probability_bins(p_yes)
    return [
        {
            "p_yes": float(p_yes[inside].mean()),
            "share_of_yes": float(gold.labels[inside].mean()),
            "n": int(inside.sum()),
        }
        for inside in (bins == number for number in np.unique(bins))
    ]


def _open_ended(rows: list[OpenOutcome]) -> Metrics:
    metrics: Metrics = {}
    for kind in NON_ANSWERS:
        usable = [row for row in rows if kind in row.auc]
        estimate = Bootstrap([row.product_id for row in usable])
        for system in usable[0].auc[kind] if usable else ():
            metrics.setdefault(system, {})[kind] = estimate(mean(np.array([row.auc[kind][system] for row in usable])))
    return metrics
