"""The imports of tests/cases/cases.json."""

import json
from pathlib import Path

import pytest

from moeqa.store.database import Store

FOLDER = Path(__file__).parents[1] / "cases"
CASES = [case for case in json.loads((FOLDER / "cases.json").read_text("utf-8")) if "questions" not in case]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_store_holds_what_the_shop_publishes(cli, quick_encoder, store, monkeypatch, case):
    monkeypatch.chdir(FOLDER)
    for arguments in case["index"]:
        code, _, err = cli("index", *arguments, "--store", store)
        assert code == 0, err
    shop = Store(store, None)
    counts = {product["product_id"]: product["reviews"] for product in shop.find_products()}
    for expected in case.get("reviews", []):
        found = [e.review for e in shop.reviews(expected["product_id"]) if expected["text"] in e.review.text]
        assert found, expected
        assert found[0].rating == expected.get("rating", found[0].rating)
    everything = "\n".join(encoded.review.text for product in counts for encoded in shop.reviews(product))
    assert [text for text in case.get("absent", []) if text in everything] == []
    assert counts == case.get("count", counts)
    assert " 0 added, 0 updated" in cli("index", *case["index"][-1], "--store", store)[1]
