"""Lays a prediction out as an answer."""

from dataclasses import replace
from typing import Literal

import numpy as np

from moeqa.analyse.checks import CHECKS, Case, snippet
from moeqa.answer.results import Answer, Evidence, Tally
from moeqa.answer.short_answer import agreed_quotes
from moeqa.ingest.sentences import sentence_spans
from moeqa.predict.features import SIGNALS, Featured
from moeqa.predict.folder import Model
from moeqa.predict.prediction import Prediction

_DIGITS = 6


def compose(model: Model, featured: Featured, top_k: int = 5, min_relevance: float | None = None) -> Answer:
    analysis = featured.analysis
    prediction = model.predict(analysis.text, featured.features)
    # A model trained only on open-ended questions has never learned to vote.
    silenced = analysis.is_foreign or (analysis.is_yes_no and model.config.task == "open_ended")
    deciding_from = np.inf if silenced else min_relevance or 0.0
    cutoff = model.calibration.min_relevance if min_relevance is None else min_relevance
    lay_out = _yes_no_answer if analysis.is_yes_no else _open_answer
    return lay_out(featured, prediction, deciding_from, cutoff, top_k)


def _yes_no_answer(
    featured: Featured, prediction: Prediction, deciding_from: float, cutoff: float, top_k: int
) -> Answer:
    ruling = prediction.ruling(deciding_from)
    yes, no = ruling.yes, ruling.no
    sides: dict[int, Literal["yes", "no"]] = {
        row: "yes" if row in yes.sentences else "no" for row in yes.sentences | no.sentences
    }
    grounds = [no.sentences, yes.sentences] if ruling.verdict == "no" else [yes.sentences, no.sentences]
    evidence = [
        replace(
            _evidence(featured, prediction, row, prediction.weights),
            p_yes=round(float(prediction.votes[row]), _DIGITS),
            side=sides.get(row),
        )
        for row in _shown(prediction, grounds, cutoff, top_k)
    ]
    return Answer(
        question_type="yes_no",
        verdict=ruling.verdict,
        p_yes=round(ruling.p_yes, _DIGITS),
        p_yes_prior=round(prediction.p_yes_prior, _DIGITS),
        evidence=evidence,
        analysis=featured.analysis.summary(),
        tally=Tally(yes=yes.customers, no=no.customers, reviews=featured.reviews, complete=featured.complete),
    )


def _open_answer(featured: Featured, prediction: Prediction, deciding_from: float, cutoff: float, top_k: int) -> Answer:
    answering = frozenset(prediction.answering(deciding_from).tolist())
    bearing = prediction.bearing * (prediction.relevance >= deciding_from)
    quotes = agreed_quotes(featured.analysis, featured.experts, bearing) if answering else {}
    shown = _shown(prediction, [answering, frozenset(list(quotes)[:1])], cutoff, top_k)
    return Answer(
        question_type="open_ended",
        verdict="answered" if answering else "unknown",
        p_yes=None,
        p_yes_prior=None,
        evidence=[_evidence(featured, prediction, row, prediction.answer_weights) for row in shown],
        analysis=featured.analysis.summary(),
        tally=None,
        short_answer=next((quote for row, quote in quotes.items() if row in shown), None),
    )


def _shown(prediction: Prediction, grounds: list[frozenset[int]], cutoff: float, top_k: int) -> list[int]:
    """Best first. The best sentence of each of `grounds` has a place before any other, in their order."""
    ranked = [
        row
        for row in np.argsort(-prediction.relevance, kind="stable").tolist()
        if prediction.relevance[row] >= cutoff or any(row in own for own in grounds)
    ]
    leaders = [next(row for row in ranked if row in own) for own in grounds if own]
    chosen = list(dict.fromkeys(leaders + ranked))[:top_k]
    return [row for row in ranked if row in chosen]


def _evidence(featured: Featured, prediction: Prediction, row: int, weights: np.ndarray) -> Evidence:
    expert, signals = featured.experts[row], featured.features["signals"][row].tolist()
    fired = {name: round(value, 2) for name, value in zip(SIGNALS, signals, strict=True) if name in CHECKS and value}
    return Evidence(
        review_id=str(expert.review.id),
        text=expert.text,
        relevance=round(float(prediction.relevance[row]), _DIGITS),
        weight=round(float(weights[row]), _DIGITS),
        p_yes=None,
        rating=expert.review.rating,
        date=expert.review.date,
        source=expert.review.source,
        side=None,
        checks=fired,
        snippet=snippet(Case(featured.analysis, expert)),
        review_text=expert.review.text,
        start=sentence_spans(expert.review.text, expert.sentences[: expert.position + 1])[-1][0],
    )
