import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from moeqa.errors import InputError
from moeqa.evaluate import statistics
from moeqa.evaluate.metrics import model_metrics
from moeqa.evaluate.outcomes import Outcomes, YesNoOutcome, pair_auc
from moeqa.evaluate.report import write_report
from moeqa.evaluate.run import cross_validate, evaluate
from moeqa.predict.config import Config
from moeqa.prepare.tables import Prepared
from moeqa.train.run import train


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.integers(1, 3)), max_size=20))
def test_auc_agrees_with_scikit_learn(rows):
    scores, labels, weights = map(np.array, zip((1, True, 1), (2, False, 1), *rows, strict=True))
    assert statistics.auc(scores, labels)(weights) == pytest.approx(
        roc_auc_score(labels, scores, sample_weight=weights)
    )
    assert pair_auc(scores[labels], scores[~labels]) == pytest.approx(roc_auc_score(labels, scores))


def test_the_folds_scores_are_not_ranked_among_each_other():
    rows = [(0.1, 0, 0), (0.2, 1, 0), (0.8, 0, 1), (0.9, 1, 1), (0.05, 1, 2)]  # the last fold has no AUC
    outcomes = [
        YesNoOutcome(str(p), "Toys", "", yes, 1 - yes, "unknown", False, {"model": p, "question only": 0.5}, [], fold)
        for p, yes, fold in rows
    ]
    assert model_metrics(Outcomes(outcomes))["yes_no"]["systems"]["model"]["gold_auc"]["value"] == 1


def test_intervals_resample_products_not_questions():
    values = np.repeat([0.0, 1.0] * 5, 50)
    by_product = statistics.Bootstrap([str(row // 50) for row in range(500)])(statistics.mean(values))
    by_question = statistics.Bootstrap([str(row) for row in range(500)])(statistics.mean(values))
    assert by_product["high"] - by_product["low"] > 4 * (by_question["high"] - by_question["low"])


def test_gold_silver_and_escaping(tmp_path):
    rows = [(2, 0, 0.9), (0, 1, 0.2), (2, 1, 0.1), (1, 1, 0.5)]
    outcomes = [
        YesNoOutcome(
            str(p), "Toys", "<script>x</script>", yes, no, "unknown", False, {"model": p, "question only": 0.5}, []
        )
        for yes, no, p in rows
    ]
    metrics = model_metrics(Outcomes(outcomes))
    model = metrics["yes_no"]["systems"]["model"]
    assert [(model[name]["value"], model[name]["n"]) for name in ("gold_auc", "silver_auc")] == [(1, 2), (0.5, 3)]
    assert model["calibration_error"]["value"] == pytest.approx(0.15)
    write_report({"about": "", "models": {"m": metrics}}, tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_the_report_covers_only_unseen_products(trained_model, training_data, tmp_path):
    evaluate(trained_model, training_data, tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    unseen = [product for product in Prepared(training_data).products() if product.fold == 0]
    assert metrics["products_left_out"] == 60 - len(unseen)
    (own,) = metrics["models"].values()
    systems = own["yes_no"]["systems"]
    assert list(systems) == ["model", "question only", "always yes", "uniform relevance", "BM25", "cosine"]
    assert systems["model"]["silver_auc"]["value"] > systems["question only"]["silver_auc"]["value"] + 0.2
    assert own["open_ended"]["auc"]["model"]["random"]["n"] == 2 * len(unseen)
    assert not re.search(r'(src|href)="(?!data:)', (tmp_path / "report.html").read_text())


def test_a_model_is_not_evaluated_on_its_own_training_data(training_data, tmp_path):
    train(Config.load("moe", test_fold=-1, max_epochs=1), training_data, tmp_path / "model")
    with pytest.raises(InputError, match="was trained on 60"):
        evaluate(tmp_path / "model", training_data, tmp_path / "report")


def test_cross_validation_tests_each_question_once(training_data, tmp_path):
    metrics = cross_validate([Config.load("s_moe", max_epochs=1)], training_data, tmp_path)
    assert metrics["models"]["s-MoE"]["open_ended"]["auc"]["model"]["same_product"]["n"] == 120
    page = (tmp_path / "report.html").read_text()
    assert "<td>s-MoE</td><td>0.858</td>" in page
    assert 'alt="Training, a line for each fold"' in page
