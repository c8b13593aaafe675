import json

import pytest

from moeqa import InputError
from moeqa.evaluate.agreement import verdict_figures
from moeqa.evaluate.run import evaluate_verdicts
from moeqa.ingest.verdicts import Reading, read_verdicts
from moeqa.predict.config import Config
from moeqa.predict.folder import Model
from moeqa.prepare.tables import Prepared
from moeqa.train.run import train


def test_the_figures_by_hand():
    pairs = [("yes", "yes"), ("yes", "no"), ("no", "no"), ("mixed", "yes"), ("yes", "mixed"), ("unknown", "unknown")]
    figures = verdict_figures([(Reading("P", "Q", wanted, True), given) for wanted, given in pairs])
    assert {name: (round(own["value"], 2), own["n"]) for name, own in figures.items()} == {
        "agreement": (0.5, 6),
        "always_unknown": (0.17, 6),
        "precision": (0.5, 4),
        "yes_found": (0.33, 3),
        "no_found": (1, 1),
        "opposite": (0.25, 4),
        "mixed_precision": (0, 1),
    }


@pytest.fixture
def verdicts(write, training_data):
    own = {"question": "Is it kosher?", "verdict": "unknown", "sentences": ["It is kosher.", "Red."], "labels": "Y-"}
    products = [*(product.id for product in Prepared(training_data).products()), "absent"]
    return write("verdicts.jsonl", "".join(json.dumps(own | {"product_id": name}) + "\n" for name in products))


def test_the_command_reports_agreement(cli, verdicts, training_data, tmp_path):
    code, out, _ = cli("evaluate", "--data", training_data, "--verdicts", verdicts, "--out", tmp_path)
    figures = json.loads((tmp_path / "metrics.json").read_text())["agreement"]["figures"]
    assert (code, "1 without reviews" in out) == (0, True)
    assert [figures[name]["value"] for name in ("agreement", "right_side", "tally_error")] == [1, 1, 0]
    assert "the same verdict as the reading" in (tmp_path / "report.html").read_text()


def test_a_rule_is_not_reported_on_the_products_that_it_was_fitted_on(verdicts, training_data, tmp_path):
    train(Config.load("default", task="yes_no", max_epochs=1, verdicts=verdicts), training_data, tmp_path / "model")
    metrics = evaluate_verdicts(tmp_path / "model", training_data, verdicts, tmp_path)
    unseen = [product for product in Prepared(training_data).products() if product.fold == 0]
    assert metrics["agreement"]["figures"]["agreement"]["n"] == len(unseen)


def test_without_verdicts_the_readers_rule_stays(training_data, tmp_path):
    train(Config.load("default", task="yes_no", max_epochs=1), training_data, tmp_path / "model")
    assert Model(tmp_path / "model").calibration.rule == Model().calibration.rule


@pytest.mark.parametrize(
    "line", ["[]", '{"product_id": 1, "question": "Red?", "verdict": "maybe"}', '{"question": "Red?"}']
)
def test_a_bad_line_is_named(write, line):
    with pytest.raises(InputError, match=r"bad\.jsonl:2 is not a verdict"):
        read_verdicts(write("bad.jsonl", f"\n{line}\n"))
