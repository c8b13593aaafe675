"""The imports and questions of tests/cases/cases.json."""

import json
from pathlib import Path

import pytest

from moeqa import MoEQA
from moeqa.store.database import Store

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", [case for case in CASES if "questions" not in case], ids=lambda case: case["name"])
def test_the_store_holds_what_the_shop_publishes(cli, quick_encoder, store, monkeypatch, case):
    monkeypatch.chdir(FOLDER)
    for arguments in case["index"]:
        code, _, err = cli("index", *arguments, "--store", store)
        assert code == 0, err
    shop = Store(store, None)
    counts = {product["product_id"]: product["reviews"] for product in shop.find_products()[0]}
    for expected in case.get("reviews", []):
        found = [e.review for e in shop.reviews(expected["product_id"]) if expected["text"] in e.review.text]
        assert found, expected
        assert found[0].rating == expected.get("rating", found[0].rating)
    everything = "\n".join(encoded.review.text for product in counts for encoded in shop.reviews(product))
    assert [text for text in case.get("absent", []) if text in everything] == []
    assert counts == case.get("count", counts)
    assert " 0 added, 0 updated" in cli("index", *case["index"][-1], "--store", store)[1]


@pytest.mark.parametrize("case", [case for case in CASES if "questions" in case], ids=lambda case: case["name"])
def test_the_verdict_is_one_that_a_person_would_accept(cli, qa, store, monkeypatch, case):
    monkeypatch.chdir(FOLDER)
    for arguments in case["index"]:
        assert cli("index", *arguments, "--store", store)[0] == 0
    shop = MoEQA(qa.model, Store(store, qa.model.encoder))
    for asked in case["questions"]:
        answer = shop.ask(asked["question"], product_id=asked["product_id"])
        assert answer.verdict in asked["verdicts"], asked
        assert "quote" not in asked or asked["quote"] in answer.evidence[0].text
