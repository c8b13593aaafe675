"""Damaged files get one line with the cause and the remedy, and nothing reaches out of its folder or machine."""

import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import onnx
import pytest

from moeqa import MoEQA, MoEQAError
from moeqa.predict.folder import model_path
from moeqa.train.networks.export import sentence_transformer

MODEL_FILES = ["model.json", "mixture.onnx", "prior.*", "encoder.json", "reader.onnx", "words-*", "tok*", "*types*"]


def assert_one_line(result, *parts):
    code, *_, err = result
    assert (code, len(err.splitlines())) == (1, 1), err
    assert all(part in err for part in parts), err


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("pattern", MODEL_FILES)
def test_a_model_file_cut_short(cli, shop_store, tmp_path, pattern):
    folder = shutil.copytree(model_path(None), tmp_path / "model")
    cut_in_half(next(folder.glob(pattern)))
    assert_one_line(cli("ask", "Is it red?", "--store", shop_store, "--model", folder), "damaged", "restore it")


@pytest.mark.parametrize("name", ["manifest.json", "questions.arrow", "reviews.arrow"])
def test_prepared_data_cut_short(cli, training_data, tmp_path, name):
    data = shutil.copytree(training_data, tmp_path / "data", ignore=shutil.ignore_patterns("cache"))
    cut_in_half(data / name)
    assert_one_line(cli("train", "--data", data, "--out", tmp_path / "model"), "damaged", "moeqa prepare")


@pytest.mark.parametrize("change", [None, "sentences = '['", "vectors = x'000102'", "vectors = substr(vectors, 7)"])
def test_a_damaged_store(cli, shop_store, tmp_path, change):
    store = tmp_path / "shop.db"
    shutil.copy(shop_store, store)
    with closing(sqlite3.connect(store)) as database, database:
        database.execute(f"UPDATE reviews SET {change}") if change else cut_in_half(store)
    assert_one_line(cli("ask", "Is it loud?", "--store", store, "--product=1003"), "damaged", "index into a new file")


def test_a_graph_cannot_read_other_files(tmp_path, monkeypatch):
    folder = shutil.copytree(model_path(None), tmp_path / "model")
    onnx.save(onnx.load(folder / "encoder.onnx"), tmp_path / "graph", save_as_external_data=True, location="outside")
    shutil.move(tmp_path / "graph", folder / "encoder.onnx")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MoEQAError, match="damaged"):
        MoEQA.load(folder)


def test_no_command_uses_the_network(victim, root, training_data, tmp_path):
    sentence_transformer("sentence-transformers/all-MiniLM-L6-v2")  # the one download
    shop, store, data, model = training_data.parent, *(tmp_path / name for name in ("shop.db", "data", "model"))
    commands = [
        ("index", root / "examples" / "reviews.csv", "--store", store),
        ("ask", "Is it loud?", "--store", store, "--product=1003"),
        ("prepare", "--questions", shop / "questions.csv", "--reviews", shop / "reviews.csv", "--out", data),
        ("train", "--config=embedding", "--max-epochs=1", "--data", data, "--out", model),
        ("evaluate", "--model", model, "--data", data, "--out", tmp_path / "report"),
    ]
    assert [victim(*command)[0] for command in commands] == [0] * len(commands)


def test_a_missing_base_model_while_offline(training_data, tmp_path):
    command = [sys.executable, "-m", "moeqa.train", "--config=embedding", "--data", training_data, "--out=model"]
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # and never listens
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}", "HF_HOME": "hub", "MOEQA_CACHE": "cache"}
        run = subprocess.run(command, cwd=tmp_path, env=hub, capture_output=True, text=True)
    assert_one_line((run.returncode, run.stderr), "all-MiniLM-L6-v2", "connect once")
