import multiprocessing
import os
import runpy
from pathlib import Path

import pytest
from hypothesis import settings

from moeqa import MoEQA
from moeqa.cli.main import main
from tests.faults.victim import run_with_fault

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def public_sets():
    folder = Path(os.environ.get("MOEQA_SETS", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are not here; set MOEQA_SETS to their folder")
    from data_prep.public_sets import PublicSets

    return PublicSets(folder)


@pytest.fixture(scope="session")
def qa():
    return MoEQA.load()


@pytest.fixture
def cli(capsys):
    """Runs a command, and returns its exit code, stdout and stderr."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def victim(tmp_path_factory):
    """Runs a command in a process that meets a fault, and returns its exit code and stderr."""
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["moeqa.train.run", "moeqa.evaluate.run", "datasets"])

    def run(*arguments, **fault):
        log = tmp_path_factory.mktemp("victim") / "stderr"
        process = forks.Process(target=run_with_fault, args=(list(map(str, arguments)), log), kwargs=fault)
        process.start()
        process.join()
        return process.exitcode, log.read_text()

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write_file


@pytest.fixture(scope="session")
def shop_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "shop.db"
    assert main(["index", str(ROOT / "examples" / "reviews.csv"), "--store", str(path)]) == 0
    return path


@pytest.fixture(scope="session")
def training_data(tmp_path_factory):
    from moeqa.prepare.build import prepare

    folder = tmp_path_factory.mktemp("training shop")
    runpy.run_path(str(ROOT / "examples" / "make_training_shop.py"))["write_shop"](folder)
    prepare([folder / "questions.csv"], [folder / "reviews.csv"], folder / "data")
    return folder / "data"


@pytest.fixture(scope="session")
def trained_model(training_data, tmp_path_factory):
    from moeqa.predict.config import Config
    from moeqa.train.run import train

    out = tmp_path_factory.mktemp("trained") / "model"
    train(Config.load("em_moe_s", task="both", max_epochs=8, learning_rate=0.1), training_data, out)
    return out
