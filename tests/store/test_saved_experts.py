import csv
import sqlite3
from contextlib import closing

import pytest

from moeqa import MoEQA
from moeqa.store import saved_experts
from moeqa.store.database import Store

EXPORT = "id,sku,text\n1,A,Fine. Très bon.\n2,A,Rude words\n3,A,Fine\n4,A,Sturdy\n5,B,Alone\n"
QUESTIONS = ("Is it waterproof?", "How long does the battery last?", "Is it safe for children?")


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(saved_experts, "SAVED_FROM", 2)
    monkeypatch.setattr(saved_experts, "_PART_BYTES", 2000)


@pytest.fixture
def shop(quick_encoder, index, store):
    index(EXPORT)
    return Store(store, quick_encoder)


def saved(shop, product="A"):
    experts = saved_experts.load_experts(shop.file, product, shop.encoder.fingerprint)
    return experts and {expert.text: len(expert.voices) for expert in experts.experts}


def test_saved_built_and_given_reviews_answer_alike(qa, root, index, store):
    with (root / "examples" / "reviews.csv").open() as file:
        texts = [row["body"] for row in csv.DictReader(file)] + ["It burned my son's hand.", "Très bon."]
    lines = (f'{number},A,{number % 5 + 1},"{text.replace(chr(34), "")}"\n' for number, text in enumerate(texts))
    index(export := "id,sku,rating,text\n" + "".join(lines))
    shop = Store(store, qa.model.encoder)

    def answers(**reviews):
        return [MoEQA(qa.model, shop).ask(question, **reviews) for question in QUESTIONS]

    assert saved(shop)
    from_saved = answers()
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("DELETE FROM search_arrays")
    assert from_saved == answers() == answers(reviews=list(csv.DictReader(export.splitlines(True))))
    assert any("burned" in evidence.text for evidence in from_saved[2].evidence)


def test_they_follow_every_change_and_deleted_text_does_not_linger(shop, index, store):
    assert (saved(shop), saved(shop, "B")) == ({"Fine": 2, "Très bon.": 1, "Rude words": 1, "Sturdy": 1}, None)
    shop.hidden.add("A", "2")
    assert "Rude words" not in saved(shop)
    shop.hidden.remove("A", "2")
    index("id,sku,text\n6,A,New\n")
    assert {"Rude words", "New"} <= set(saved(shop))
    shop.delete("A", "2")
    assert (len(saved(shop)), b"rude" in store.read_bytes().lower()) == (4, False)
    shop.delete("A")
    assert b"sturd" not in store.read_bytes().lower()


@pytest.mark.parametrize("name", ["contents", "codes", "texts"])
def test_damaged_ones_are_passed_over(shop, store, name):
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE search_arrays SET data = zeroblob(length(data)) WHERE name = ?", (name,))
    assert (saved(shop), len(shop.experts("A").experts)) == (None, 4)


def test_another_releases_are_passed_over_until_the_next_import(shop, index, monkeypatch):
    monkeypatch.setattr(saved_experts, "__version__", "later")
    assert saved(shop) is None
    index("id,sku,text\n5,B,Alone\n")
    assert saved(shop)


def test_none_are_saved_of_a_product_that_changed_meanwhile(shop, store, monkeypatch):
    parts = saved_experts._parts

    def with_a_change(arrays):
        with closing(sqlite3.connect(store)) as database, database:
            database.execute("DELETE FROM reviews WHERE id = '2'")
        return parts(arrays)

    monkeypatch.setattr(saved_experts, "_parts", with_a_change)
    saved_experts.save_experts(shop.file, "A")
    assert saved(shop) is None
