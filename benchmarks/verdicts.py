"""Agreement with the readings' verdicts, beside a peer that asks flan-t5-base about its best five sentences."""

import json
from collections.abc import Iterator, Sequence
from itertools import product as combinations
from pathlib import Path

import numpy as np

from benchmarks.public_models import Ranker, Voter, cached
from data_prep.pairs import FITTING_FOLDS
from data_prep.public_sets import PublicSets
from moeqa.disk import write_whole
from moeqa.evaluate.agreement import verdict_figures
from moeqa.evaluate.run import evaluate_verdicts
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import AGREEMENT_ROWS, Table, estimate_row, overview
from moeqa.ingest.verdicts import Reading, read_verdicts
from moeqa.label.grammar import looks_yes_no
from moeqa.prepare.tables import fold_of
from moeqa.train.labellers import fitted_question_typer
from moeqa.train.verdicts import merit

_BEST = 5


def _peer_scores(readings: Sequence[Reading]) -> np.ndarray:
    """The ranker's best logit, and flan-t5's log-odds of yes. The peer is spared its search: it ranks the very
    sentences that the verdict was given on."""
    logits = cached(Ranker())([(reading.question, text) for reading in readings for text in reading.sentences])[:, 0]
    ranks = np.split(logits, np.cumsum([len(reading.sentences) for reading in readings])[:-1])
    asked = [
        (reading.question, "\n".join(reading.sentences[row] for row in np.argsort(-own)[:_BEST]))
        for reading, own in zip(readings, ranks, strict=True)
    ]
    return np.column_stack([[own.max() for own in ranks], cached(Voter("google/flan-t5-base"))(asked)[:, 0]])


def _peer_verdicts(
    scores: np.ndarray, relevant_from: float, no_up_to: float, yes_from: float, between: str
) -> np.ndarray:
    relevance, odds = scores.T
    return np.select([relevance < relevant_from, odds >= yes_from, odds <= no_up_to], ["unknown", "yes", "no"], between)


def peer_table(readings: Sequence[Reading]) -> Table:
    """Its thresholds are fitted as moeqa's are."""
    closed = [reading for reading in readings if reading.yes_no]
    scores, wanted = _peer_scores(closed), np.array([reading.verdict for reading in closed])
    fitting = np.array([fold_of(reading.product_id) in FITTING_FOLDS for reading in closed])
    relevances, odds = np.quantile(scores[fitting], np.linspace(0, 1, 21), axis=0).T
    grid = combinations(relevances, odds, odds, ("unknown", "mixed"))
    best = max(grid, key=lambda rule: merit(_peer_verdicts(scores[fitting], *rule), wanted[fitting]))
    given = zip(closed, _peer_verdicts(scores, *best), fitting, strict=True)
    figures = verdict_figures([(reading, verdict) for reading, verdict, fitted in given if not fitted])
    rows = [estimate_row(AGREEMENT_ROWS[name], figure) for name, figure in figures.items()]
    return Table("The flan-t5-base peer", ["", "Share", "n"], rows)


def _question_type_table(sets: PublicSets) -> Table:
    """The shipped classifier saw all of these questions, so this fits another on two folds fewer."""
    known, tested = ([g for g in sets.readings if (fold_of(g["product_id"]) < 3) == fits] for fits in (True, False))
    typer = fitted_question_typer([(group["question"], group["yes_no"]) for group in known])
    rows = []
    for name, askers in (("all", ("model", "shopper")), ("shoppers'", ("shopper",))):
        groups = [group for group in tested if group["asked_by"] in askers]
        estimate = Bootstrap([group["product_id"] for group in groups])
        right = (np.array([guess(g["question"]) == g["yes_no"] for g in groups]) for guess in (typer, looks_yes_no))
        rows.append(estimate_row(name, *(estimate(mean(own)) for own in right)))
    return Table("Question type, against the readings", ["Questions", "Classifier", "Grammar rules", "n"], rows)


def tables(sets: PublicSets, runs: Path) -> Iterator[Table]:
    reported = (group for group in sets.verdicts if fold_of(group["product_id"]) not in FITTING_FOLDS)
    write_whole(path := runs / "reported-verdicts.jsonl", "\n".join(map(json.dumps, reported)))
    yield from overview(evaluate_verdicts(None, runs / "amazon-prepared", path, runs / "verdicts"))
    yield peer_table(read_verdicts(sets.root / "readings" / "verdicts.jsonl.gz"))
    yield _question_type_table(sets)
