"""Chooses the evidence and the verdict for one prediction."""

from typing import Any

import numpy as np

from moeqa.analyse.checks import CHECKS, Case, snippet
from moeqa.answer.results import Answer, Evidence
from moeqa.model.features import SIGNALS, Featured
from moeqa.model.folder import Model
from moeqa.model.verdict import ANSWERED, MIXED, NO, UNKNOWN, YES

_DIGITS = 6


def compose(model: Model, featured: Featured, top_k: int = 5, min_relevance: float | None = None) -> Answer:
    prediction = model.predict(featured.analysis.text, featured.features)
    calibration, yes_no = model.calibration, featured.analysis.is_yes_no
    cutoff = calibration.min_relevance if min_relevance is None else min_relevance
    passes = (prediction.relevance >= cutoff) & (prediction.speaks_for_its_voice() | (min_relevance is not None))
    ranked = [row for row in np.argsort(-prediction.relevance, kind="stable").tolist() if passes[row]]
    sides: dict[int, Any] = {}
    english = not featured.analysis.is_foreign
    verdict: Any = ANSWERED if english and not yes_no and prediction.decisive[ranked].any() else UNKNOWN
    # A model trained only on open-ended questions has never learned to vote.
    if english and yes_no and model.config.task != "open_ended":
        verdict = prediction.verdict(calibration, cutoff)
        for side, members in zip((YES, NO), prediction.sides(max(cutoff, calibration.min_relevance)), strict=True):
            sides |= dict.fromkeys(np.flatnonzero(members).tolist(), side)
    # The best sentence of each side that the verdict rests on is always shown.
    needed = [YES, NO] if verdict == MIXED else [verdict] if verdict in (YES, NO) else []
    leaders = [next(row for row in ranked if sides.get(row) == side) for side in needed]
    shown = sorted(ranked, key=lambda row: row not in leaders)[:top_k]

    def evidence(row: int) -> Evidence:
        expert, signals = featured.experts[row], featured.features["signals"][row].tolist()
        fired = {
            name: round(value, 2) for name, value in zip(SIGNALS, signals, strict=True) if name in CHECKS and value
        }
        return Evidence(
            review_id=str(expert.review.id),
            text=expert.text,
            relevance=round(float(prediction.relevance[row]), _DIGITS),
            weight=round(float((prediction.weights if yes_no else prediction.answer_weights)[row]), _DIGITS),
            p_yes=round(float(prediction.votes[row]), _DIGITS) if yes_no else None,
            rating=expert.review.rating,
            date=expert.review.date,
            source=expert.review.source,
            side=sides.get(row),
            checks=fired,
            snippet=snippet(Case(featured.analysis, expert)),
            review_text=expert.review.text,
        )

    return Answer(
        question_type="yes_no" if yes_no else "open_ended",
        verdict=verdict,
        p_yes=round(prediction.p_yes, _DIGITS) if yes_no else None,
        p_yes_prior=round(prediction.p_yes_prior, _DIGITS) if yes_no else None,
        evidence=[evidence(row) for row in ranked if row in shown],
        analysis=featured.analysis.summary(),
    )
