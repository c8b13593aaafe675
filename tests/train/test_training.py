import subprocess
import sys
import time
from pathlib import Path

import pytest

from moeqa import MoEQA
from moeqa.errors import InputError
from moeqa.predict.config import Config
from moeqa.predict.folder import Model
from moeqa.prepare.build import prepare
from moeqa.prepare.tables import Prepared
from moeqa.train.examples import OPEN_ENDED, YES_NO, ExampleSource
from moeqa.train.run import train

CONFIGS = sorted(path.stem for path in (Path(__file__).parents[2] / "configs").glob("*.yaml"))
REVIEWS = ["It is not waterproof, rain ruined mine.", "The strap adjusts nicely.", "It is made of solid brass."]


@pytest.mark.parametrize("name", CONFIGS)
def test_every_packaged_config_trains_and_answers(name, training_data, tmp_path):
    train(Config.load(name, max_epochs=1), training_data, tmp_path / "model")
    qa = MoEQA.load(tmp_path / "model")
    assert qa.ask("Is it waterproof?", reviews=REVIEWS, min_relevance=0).evidence[0].text == REVIEWS[0]
    assert qa.ask("Is it waterproof?", reviews=[]).verdict == "unknown"
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_the_papers_model_learns_to_vote_and_to_rank(trained_model):
    qa = MoEQA.load(trained_model)
    assert qa.ask("Is it waterproof?", reviews=REVIEWS).p_yes < 0.4
    assert qa.ask("Is the strap adjustable?", reviews=REVIEWS).p_yes > 0.6
    right, wrong = qa.score_answers("What is it made of?", ["The body is brass", "The body is nylon"], REVIEWS)
    assert right > wrong
    assert "validation_loss" in (trained_model / "training_log.csv").read_text()


@pytest.mark.parametrize("optimizer", ["adam", "lbfgs"])
def test_a_killed_run_resumes_to_the_same_model(training_data, tmp_path, capsys, optimizer):
    settings = {"max_epochs": 8, "patience": 8, "optimizer": optimizer}
    flags = [f"--{name}={value}" for name, value in settings.items()]
    command = [sys.executable, "-m", "moeqa.train", "--config=em_moe", f"--data={training_data}", *flags]
    with subprocess.Popen([*command, f"--out={tmp_path / 'killed'}"], stderr=subprocess.DEVNULL) as process:
        while not list(tmp_path.glob("killed.training/*/*/latest.ckpt")) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "killed").exists()
    answers, epochs = [], []
    for name in ("killed", "whole"):
        train(Config.load("em_moe", **settings), training_data, tmp_path / name)
        answers.append(MoEQA.load(tmp_path / name).ask("Is it waterproof?", REVIEWS, min_relevance=0))
        epochs.append(capsys.readouterr().err.count("epoch"))
    assert answers[0] == answers[1]
    assert epochs[0] < epochs[1] == 8


def test_training_stops_early(training_data, tmp_path, capsys):
    train(Config.load("moe", learning_rate=1e-8, patience=2), training_data, tmp_path / "model")
    assert capsys.readouterr().err.count("epoch") == 3


def test_wandb_logs_offline(training_data, tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_PROJECT", "my-project")
    monkeypatch.chdir(tmp_path)
    train(Config.load("moe", max_epochs=1, logger="wandb"), training_data, tmp_path / "model")
    (run,) = tmp_path.glob("wandb/offline-run-*/*.wandb")
    assert b"validation_loss" in run.read_bytes()
    assert b"my-project" in run.read_bytes()


@pytest.mark.parametrize(("reviewed", "cause"), [("other", "same product ids"), ("P", "both yes and no")])
def test_useless_data_is_named(write, tmp_path, reviewed, cause):
    questions = "sku,question,answer\n" + "".join(f"P{n},Is it red?,Yes\n" for n in range(20))
    reviews = "sku,text\n" + "".join(f"{reviewed}{n},Review {r}\n" for n in range(20) for r in range(5))
    prepare([write("q.csv", questions)], [write("r.csv", reviews)], tmp_path / "data")
    with pytest.raises(InputError, match=cause):
        train(Config.load("moe"), tmp_path / "data", tmp_path / "model")


def test_a_model_is_not_overwritten_unasked(trained_model, training_data):
    with pytest.raises(InputError, match="--overwrite"):
        train(Config(), training_data, trained_model)


def test_earlier_answers_exclude_the_own_thread_and_later_ones(training_data):
    config = Config(earlier_answers=True)
    examples = ExampleSource(Prepared(training_data), config, Model().encoder, None).examples(YES_NO)
    threads = {s.split(" A: ")[0] for e in examples if "case" in e.question for s in e.sentences if s.startswith("Q: ")}
    assert threads == {"Q: Is it waterproof?"}


def test_non_answers_are_never_the_questions_own(training_data):
    for example in ExampleSource(Prepared(training_data), Config(), Model().encoder, None).examples(OPEN_ENDED):
        assert set(example.features["answer_roles"]) == {1, 2, 3}
        assert example.answers[0] not in example.answers[1:]
