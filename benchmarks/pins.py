"""Whether a pin fires on rewordings of its question, and not on near misses or with its side on the opposite."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from data_prep.corpus import held_out
from data_prep.likeness import wordings
from data_prep.pairs import FITTING_FOLDS
from data_prep.public_sets import PublicSets
from moeqa.answer.pins import matching_pin
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.predict.folder import Model
from moeqa.prepare.tables import fold_of
from moeqa.store.pins import Pin

_CLOSE, _FREE = "catches a rewording that shares key words", "catches a rewording in other words"
_NEAR_MISS, _OPPOSITE = "fires on a near miss", "keeps its side on the opposite question"
_ALLOWED_WRONG = 0.03


def cases(sets: PublicSets, reported: bool) -> np.ndarray:
    """Rows of product, kind, pinned and asked. The matcher trained on none of these products."""
    rows = []
    for own in wordings(sets.readings):
        if held_out(own.product_id) and len(own.same) == 3 and (fold_of(own.product_id) in FITTING_FOLDS) != reported:
            asked = {_CLOSE: own.same[1], _FREE: own.same[2], _NEAR_MISS: own.near_miss, _OPPOSITE: own.opposite}
            rows += [(own.product_id, kind, own.same[0], question) for kind, question in asked.items() if question]
    return np.array(rows, object)


def _cosines(model: Model, rows: np.ndarray) -> np.ndarray:
    return np.asarray((model.encoder(rows[:, 2].tolist()) * model.encoder(rows[:, 3].tolist())).sum(1))


def _fires(kind: str, pinned: str, asked: str) -> bool:
    match = matching_pin(asked, [Pin(1, "", pinned, "Yes.", "yes", "")])
    return match is not None and (kind == _NEAR_MISS or not match.is_opposite)


def tables(sets: PublicSets, _runs: Path) -> Iterator[Table]:
    model, fitting, rows = Model(), cases(sets, reported=False), cases(sets, reported=True)
    wrong = _cosines(model, fitting[np.isin(fitting[:, 1], (_NEAR_MISS, _OPPOSITE))])
    by_cosine = _cosines(model, rows) > np.quantile(wrong, 1 - _ALLOWED_WRONG)
    fired = np.array([_fires(*row[1:]) for row in rows])
    estimate = Bootstrap(rows[:, 0].tolist())
    kinds = {"catches a rewording": (_CLOSE, _FREE)} | {k: (k,) for k in (_CLOSE, _FREE, _NEAR_MISS, _OPPOSITE)}
    wanted = {name: np.isin(rows[:, 1], own) for name, own in kinds.items()}
    figures = [
        estimate_row(name, *(estimate(mean(own, where), where.sum()) for own in (fired, by_cosine)))
        for name, where in wanted.items()
    ]
    yield Table("A pin", ["", "moeqa", "A threshold on the cosine", "n"], figures)
