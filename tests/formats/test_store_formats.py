"""What format 3 added: earlier stores have none of it until the first write, and its own archive keeps all of it."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from moeqa import MoEQA, limits
from moeqa.store.database import Store
from moeqa.store.own_questions import OwnQuestions


def unpacked(name, folder):
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.gz")) as archive:
        archive.extract("./shop.db", folder)
    return Store(folder / "shop.db", None)


@pytest.fixture(params=["format-1", "format-2"])
def earlier(request, tmp_path):
    shop = unpacked(request.param, tmp_path)
    with closing(sqlite3.connect(shop.path)) as database, database:
        database.execute("UPDATE products SET name = 'Café speaker' WHERE id = '1001'")
        if request.param == "format-2":
            database.execute("UPDATE products SET search = '1001 café speaker' WHERE id = '1001'")
    return shop


def contents(shop):
    products = shop.find_products()[0]
    reviews = [(e.review, e.codes.tobytes()) for product in products for e in shop.reviews(product["product_id"])]
    return products, [(review.id, review.text, codes) for review, codes in reviews], shop.find_products("speaker cafe")


def schema(path):
    with closing(sqlite3.connect(path)) as database:
        return sorted(database.execute("SELECT name, sql FROM sqlite_master"), key=str)


def test_an_earlier_store_is_read_without_a_change(earlier, read_only):
    before = earlier.path.read_bytes()
    earlier.check()
    assert earlier.pins.of("1001") == earlier.hidden.all() == earlier.log.entries() == []
    assert (earlier.highlights.get("1001", "key"), "1001" in earlier.highlights.stale("key")) == (None, True)
    assert (earlier.find_products("speaker cafe")[1], earlier.path.read_bytes()) == (1, before)


def test_the_first_write_migrates_it_whole(earlier, shop_store):
    before = contents(earlier)
    earlier.pins.add("1001", "Is it blue?", "Yes.")
    assert (contents(earlier), schema(earlier.path)) == (before, schema(shop_store))
    earlier.hidden.add("1001", earlier.reviews("1001")[0].review.id)
    assert earlier.find_products("1001")[0][0]["reviews"] == before[2][0][0]["reviews"] - 1


def test_format_3_keeps_the_shops_own_data(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(limits, "LOG_DAYS", 100_000)
    shop = unpacked("store-format-3", tmp_path)
    assert [(pin.question, pin.answer, pin.verdict) for pin in shop.pins.all()] == [
        ("Is it blue?", "Yes, navy.", "yes")
    ]
    assert [(entry.question, entry.up) for entry in shop.log.entries()] == [("Is it tall?", False)]
    assert (shop.highlights.get("1001", "key"), OwnQuestions(shop.file).of("1001")) == (
        ("[]", True),
        ["Does it stack?"],
    )
    assert MoEQA.load(store=shop.path).ask("Does the lid leak?").evidence[0].text == "The lid leaks."
    (tmp_path / "again.csv").write_text("id,product_id,body\n2,1001,Rude words.\n4,1002,Deleted words.\n")
    assert cli("index", tmp_path / "again.csv", "--store", shop.path)[0] == 0
    assert [entry.text for entry in shop.hidden.all()] == ["Rude words.", "Deleted words."]
    assert [len(shop.reviews(product)) for product in ("1001", "1002")] == [2, 0]
