"""Lays a prediction out as an answer."""

from typing import Literal

import numpy as np

from moeqa.analyse.checks import CHECKS, Case, snippet
from moeqa.answer.results import Answer, Evidence, Tally
from moeqa.predict.features import SIGNALS, Featured
from moeqa.predict.folder import Model
from moeqa.predict.verdict import Verdict

_DIGITS = 6


def compose(model: Model, featured: Featured, top_k: int = 5, min_relevance: float | None = None) -> Answer:
    analysis, yes_no = featured.analysis, featured.analysis.is_yes_no
    prediction = model.predict(analysis.text, featured.features)
    # A model trained only on open-ended questions has never learned to vote.
    silenced = analysis.is_foreign or (yes_no and model.config.task == "open_ended")
    deciding_from = np.inf if silenced else min_relevance or 0.0
    ruling = prediction.ruling(deciding_from)
    verdict: Verdict
    sides: dict[int, Literal["yes", "no"]] = {}
    if yes_no:
        verdict, grounds = ruling.verdict, [ruling.yes.sentences, ruling.no.sentences]
        sides = {row: "yes" if row in ruling.yes.sentences else "no" for row in frozenset().union(*grounds)}
    else:
        grounds = [frozenset(prediction.answering(deciding_from).tolist())]
        verdict = "answered" if grounds[0] else "unknown"

    cutoff = model.calibration.min_relevance if min_relevance is None else min_relevance
    ranked = [
        row
        for row in np.argsort(-prediction.relevance, kind="stable").tolist()
        if prediction.relevance[row] >= cutoff or any(row in own for own in grounds)
    ]
    # The best sentence of each side is always shown, and first of all the verdict's own.
    leaders = [next(row for row in ranked if row in own) for own in grounds[:: -1 if verdict == "no" else 1] if own]
    shown = list(dict.fromkeys(leaders + ranked))[:top_k]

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

    tally = Tally(
        yes=ruling.yes.customers, no=ruling.no.customers, reviews=featured.reviews, complete=featured.complete
    )
    return Answer(
        question_type="yes_no" if yes_no else "open_ended",
        verdict=verdict,
        p_yes=round(ruling.p_yes, _DIGITS) if yes_no else None,
        p_yes_prior=round(prediction.p_yes_prior, _DIGITS) if yes_no else None,
        evidence=[evidence(row) for row in ranked if row in shown],
        analysis=analysis.summary(),
        tally=tally if yes_no else None,
    )
