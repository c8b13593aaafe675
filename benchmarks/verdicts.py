"""Agreement with the readings' verdicts, beside a peer that asks flan-t5-base about its best five sentences."""

import json
from collections.abc import Iterator, Sequence
from itertools import product as combinations
from pathlib import Path

import numpy as np

from benchmarks.public_models import JUDGE, Ranker, Voter, cached
from data_prep.pairs import FITTING_FOLDS
from data_prep.public_sets import PublicSets
from moeqa.disk import write_whole
from moeqa.evaluate.agreement import verdict_figures
from moeqa.evaluate.metrics import Metrics
from moeqa.evaluate.run import evaluate_verdicts
from moeqa.evaluate.statistics import Bootstrap, Estimate, mean
from moeqa.evaluate.tables import AGREEMENT_ROWS, Table, estimate_row, overview
from moeqa.ingest.verdicts import Reading, read_verdicts
from moeqa.label.grammar import looks_yes_no
from moeqa.networks.runtime import Network
from moeqa.prepare.tables import fold_of
from moeqa.train.labellers import fitted_question_typer
from moeqa.train.verdicts import merit

_BEST = 5


def _peer_scores(readings: Sequence[Reading], ranker: Network, votes: bool) -> np.ndarray:
    """The ranker's best logit, and flan-t5's log-odds of yes. The peer is spared its search: it ranks the very
    sentences that the verdict was given on."""
    logits = cached(ranker)([(reading.question, text) for reading in readings for text in reading.sentences])[:, 0]
    ranks = np.split(logits, np.cumsum([len(reading.sentences) for reading in readings])[:-1])
    if not votes:
        return np.column_stack([[own.max() for own in ranks], np.zeros(len(ranks))])
    asked = [
        (reading.question, "\n".join(reading.sentences[row] for row in np.argsort(-own)[:_BEST]))
        for reading, own in zip(readings, ranks, strict=True)
    ]
    return np.column_stack([[own.max() for own in ranks], cached(Voter(JUDGE))(asked)[:, 0]])


def _peer_verdicts(
    scores: np.ndarray, relevant_from: float, no_up_to: float, yes_from: float, between: str
) -> np.ndarray:
    relevance, odds = scores.T
    return np.select([relevance < relevant_from, odds >= yes_from, odds <= no_up_to], ["unknown", "yes", "no"], between)


def peer_figures(sets: PublicSets, ranker: Network | None = None, votes: bool = True) -> dict[str, Estimate]:
    """Its thresholds are fitted as moeqa's are. Without `votes`, it says yes wherever it finds evidence."""
    closed = [reading for reading in read_verdicts(sets.root / "readings" / "verdicts.jsonl.gz") if reading.yes_no]
    scores, wanted = _peer_scores(closed, ranker or Ranker(), votes), np.array([reading.verdict for reading in closed])
    fitting = np.array([fold_of(reading.product_id) in FITTING_FOLDS for reading in closed])
    relevances, odds = np.quantile(scores[fitting], np.linspace(0, 1, 21), axis=0).T
    grid = combinations(relevances, np.unique(odds), np.unique(odds), ("unknown", "mixed"))
    best = max(grid, key=lambda rule: merit(_peer_verdicts(scores[fitting], *rule), wanted[fitting]))
    given = zip(closed, _peer_verdicts(scores, *best), fitting, strict=True)
    return verdict_figures([(reading, verdict) for reading, verdict, fitted in given if not fitted])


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


def our_metrics(sets: PublicSets, runs: Path) -> Metrics:
    reported = (group for group in sets.verdicts if fold_of(group["product_id"]) not in FITTING_FOLDS)
    write_whole(path := runs / "reported-verdicts.jsonl", "\n".join(map(json.dumps, reported)))
    return evaluate_verdicts(None, runs / "amazon-prepared", path, runs / "verdicts")


def tables(sets: PublicSets, runs: Path) -> Iterator[Table]:
    yield from overview(our_metrics(sets, runs))
    rows = [estimate_row(AGREEMENT_ROWS[name], figure) for name, figure in peer_figures(sets).items()]
    yield Table("The flan-t5-base peer", ["", "Share", "n"], rows)
    yield _question_type_table(sets)
