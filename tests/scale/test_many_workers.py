"""Two real workers on loopback give what one gives."""

import os
import subprocess
import sys

import pytest

from moeqa import MoEQA
from moeqa.predict.config import Config
from moeqa.store.database import Store
from moeqa.train.run import train

REVIEWS = ["It is not waterproof, rain ruined mine.", "The strap adjusts nicely.", "It is made of solid brass."]


def predictions(model):
    qa = MoEQA.load(model)
    p_yes = [qa.ask(question, REVIEWS).p_yes for question in ("Is it waterproof?", "Is the strap adjustable?")]
    return p_yes + qa.score_answers("What is it made of?", ["The body is brass", "The body is nylon"], REVIEWS)


def test_ddp_trains_the_same_model(training_data, tmp_path):
    # 25 does not divide by two, so the processes' shares differ.
    settings = {"task": "both", "max_epochs": 2, "batch_size": 25}
    train(Config.load("em_moe_s", **settings), training_data, tmp_path / "one")
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    command = ["-m", "moeqa.train", "--config=em_moe_s", f"--data={training_data}", f"--out={tmp_path / 'two'}"]
    flags = [f"--{name}={value}" for name, value in settings.items()]
    subprocess.run(
        [sys.executable, *launch, *command, *flags], check=True, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    )
    assert predictions(tmp_path / "two") == pytest.approx(predictions(tmp_path / "one"), abs=1e-3)


def test_ray_indexes_answers_and_trains_alike(cli, write, training_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    write("r.csv", "sku,text\n" + "".join(f"P{n % 7},It holds {n} cups. It leaks.\n" for n in range(900)))
    write("q.csv", "sku,question\n" + "".join(f"P{n % 8},Does it hold {n} cups?\n" for n in range(70)))
    shop = training_data.parent

    def commands(name, flag):
        prepare = ["prepare", f"--questions={shop}/questions.csv", f"--reviews={shop}/reviews.csv"]
        return [
            ["index", "r.csv", f"--store={name}.db", *flag],
            ["ask", "--questions=q.csv", f"--store={name}.db", "--json", f"--out={name}.jsonl", *flag],
            [*prepare, f"--out={name}-data"],
            ["train", "--config=m_moe", "--max-epochs=1", f"--data={name}-data", f"--out={name}-model", *flag],
        ]

    assert [cli(*command)[0] for command in commands("here", [])] == [0] * 4
    script = (
        "import os, sys, time; from moeqa.cli.main import main; from moeqa.jobs import run_jobs\n"
        f"assert not any(map(main, {commands('ray', ['--ray'])}))\n"
        "print(len(set(run_jobs(lambda _: time.sleep(0.3) or os.getpid(), range(8), True)) - {os.getpid()}))"
    )
    run = subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.PIPE, text=True)
    assert int(run.stdout.split()[-1]) >= 2
    here, on_ray = (
        [(e.review, e.codes.tobytes()) for e in Store(f"{n}.db", None).reviews("P3")] for n in ("here", "ray")
    )
    assert here == on_ray
    assert (tmp_path / "here.jsonl").read_text() == (tmp_path / "ray.jsonl").read_text()
    assert predictions("ray-model") == pytest.approx(predictions("here-model"), abs=1e-4)
