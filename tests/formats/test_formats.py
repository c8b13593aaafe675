"""What earlier releases stored must open whole. The archives are never made again."""

import json
import tarfile
from pathlib import Path

import pytest

from moeqa import MoEQA
from moeqa.prepare.tables import Prepared
from moeqa.store.database import Store


@pytest.fixture(params=["format-1", "format-2"])
def released(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.gz")) as archive:
        archive.extractall(tmp_path)
    return tmp_path, json.loads((tmp_path / "expected.json").read_text())


def test_the_store_is_whole_answers_and_takes_updates(released, cli, root):
    folder, expected = released
    store = Store(folder / "shop.db", None)
    stored = [
        [product["product_id"], encoded.review.rating, encoded.review.text.split("\n")[-1]]
        for product in store.find_products()[0]
        for encoded in store.reviews(product["product_id"])
    ]
    assert sorted(stored) == expected["store"]
    assert MoEQA.load(store=store.path).ask("Is it waterproof?", product_id="1001").verdict == "yes"
    assert " 0 added" in cli("index", root / "examples" / "reviews.csv", "--store", store.path)[1]
    assert store.reviews("pebble-speaker")[0].review.date == "2026-03-02"


def test_the_prepared_data_is_whole_and_trains(released, cli):
    folder, expected = released
    data = Prepared(folder / "data")
    found = {p.id: [[q["question"] for q in p.questions], data.reviews_of(p)[1]] for p in data.products()}
    assert found == expected["data"]
    assert cli("train", "--config=moe", "--max-epochs=1", "--data", data.folder, "--out", folder / "new")[0] == 0


def test_the_model_gives_its_old_probabilities(released):
    folder, expected = released
    qa = MoEQA.load(folder / "model")
    p_yes = {question: qa.ask(question, expected["reviews"]).p_yes for question in expected["p_yes"]}
    # int8 arithmetic differs slightly between processors.
    assert p_yes == pytest.approx(expected["p_yes"], abs=0.02)
    assert max(p_yes.values()) - min(p_yes.values()) > 0.2
