"""Pins, stored highlights, the question log, the search for products and the health check."""

import sqlite3
import time
from contextlib import closing

import pytest

from moeqa import MoEQAError, limits
from moeqa.store.database import Store

EXPORT = "id,handle,product_name,text\n1,mug,Café Crème mug,Fine\n2,mug,Café Crème mug,Big\n3,cup,Tea cup,Small\n"
RENAMING = "product_id,handle,text\n7,mug,Sturdy\n"


@pytest.fixture
def shop(quick_encoder, index, store):
    index(EXPORT)
    return Store(store, None)


def test_pins_are_replaced_listed_and_removed(shop, store):
    shop.pins.add("mug", "Is it big?", "No.", "no")
    big, lid = shop.pins.add("mug", "is it BIG", "Yes.", "yes"), shop.pins.add("cup", "Which lid?", "None.")
    assert (Store(store, None).pins.of("mug"), shop.pins.all()) == ([big], [lid, big])
    assert (shop.pins.remove("mug", "Is it big?"), shop.pins.remove("cup", lid.number)) == (big, lid)
    assert shop.pins.all() == []


@pytest.mark.parametrize(
    "pin", [("jug", "Big?", "No"), ("mug", "?", "No"), ("mug", "Big?", " "), ("mug", "A", "B", "C")]
)
def test_a_bad_pin_is_refused(shop, pin):
    with pytest.raises(MoEQAError):
        shop.pins.add(*pin)


def test_pins_and_the_log_follow_a_rename_and_pins_outlive_deletion(shop, index):
    shop.pins.add("mug", "Is it big?", "Yes.")
    for product in ("mug", "cup"):
        shop.log.add("Is it red?", product, "unknown")
    shop.delete("mug")
    index(EXPORT)
    shop.log.add("Is it blue?", "mug", "unknown")
    index(RENAMING)
    assert [pin.product_id for name in ("mug", "7") for pin in shop.pins.of(name)] == ["7", "7"]
    assert [(e.product_id, e.question) for e in shop.log.entries()] == [("cup", "Is it red?"), ("7", "Is it blue?")]


def test_a_pin_is_found_when_its_product_returns_under_a_new_id(shop, index):
    shop.pins.add("mug", "Is it big?", "Yes.")
    shop.delete("mug")
    index(RENAMING)
    assert len(shop.pins.of("7")) == 1


def test_highlights_go_stale_with_new_reviews(shop, index):
    revision = shop.revision("mug")
    assert (shop.highlights.get("mug", "k"), shop.highlights.stale("k")) == (None, ["mug", "cup"])
    shop.highlights.put("mug", revision, "k", "[1]")
    assert (shop.highlights.get("mug", "k"), shop.highlights.stale("k")) == (("[1]", True), ["cup"])
    index("id,handle,text\n4,mug,Sturdy\n")
    assert not shop.highlights.put("mug", revision, "k", "[2]")
    assert (shop.highlights.get("mug", "k"), shop.highlights.stale("k")) == (("[1]", False), ["mug", "cup"])


@pytest.mark.parametrize("change", ["delete", "delete all", "hide", "edit"])
def test_highlights_go_with_what_they_quote(shop, index, store, change):
    shop.highlights.put("mug", shop.revision("mug"), "k", '["a quotation"]')
    {
        "delete": lambda: shop.delete("mug", "1"),
        "delete all": lambda: shop.delete("mug"),
        "hide": lambda: shop.hidden.add("mug", "1"),
        "edit": lambda: index(EXPORT.replace("Fine", "Poor")),
    }[change]()
    assert b"a quotation" not in store.read_bytes()


def test_the_log_masks_contacts_and_takes_ratings(shop, store):
    entry_id = shop.log.add("Is it red? Mail jo@example.com", "mug", "unknown")
    assert (shop.log.rate(entry_id, False), shop.log.rate("guess", True)) == (True, False)
    assert [(e.question, e.up) for e in shop.log.entries("mug")] == [("Is it red? Mail [email]", False)]
    assert b"jo@example" not in store.read_bytes()


def test_the_log_is_bounded_in_rows_and_time(shop, store, monkeypatch):
    monkeypatch.setattr(limits, "LOG_ENTRIES", 2)
    for question in ("first", "second", "third"):
        shop.log.add(question, "mug", "yes")
    assert [entry.question for entry in shop.log.entries()] == ["second", "third"]
    later = time.time() + 86_400 * (limits.LOG_DAYS + 1)
    monkeypatch.setattr(time, "time", lambda: later)
    assert shop.log.entries() == []
    shop.log.add("fourth", None, "yes")
    assert (b"third" in store.read_bytes(), shop.log.forget(1), shop.log.forget(-1)) == (False, 0, 1)


def test_the_log_does_not_wait_for_a_writer_and_loses_nothing(shop, store):
    with closing(sqlite3.connect(store)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        shop.log.add("first", "mug", "yes")
        shop.check()
    shop.log.add("second", "mug", "yes")
    assert [entry.question for entry in shop.log.entries()] == ["first", "second"]


@pytest.mark.parametrize("query", ["mug creme", "CRÈME caf", "mug"])
def test_all_words_match_in_any_order_without_accents(shop, query):
    assert shop.find_products(query) == ([{"product_id": "mug", "name": "Café Crème mug", "reviews": 2}], 1)


def test_products_come_in_pages(shop):
    page, total = shop.find_products("", limit=1, offset=1)
    assert ([found["product_id"] for found in page], total, shop.find_products("tea mug")) == (["cup"], 2, ([], 0))


@pytest.mark.parametrize("kept", [None, 0, 4096, 20_000])
def test_the_check_fails_on_a_missing_or_cut_store(shop, store, kept):
    shop.check()
    store.unlink() if kept is None else store.write_bytes(store.read_bytes()[:kept])
    for call in (shop.check, lambda: shop.log.add("Is it red?", "mug", "yes")):
        with pytest.raises(MoEQAError):
            call()


def test_the_check_fails_on_damage_that_a_question_met(shop, store):
    whole = store.read_bytes()
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE reviews SET sentences = 'x' WHERE id = '2'")
    for call in (lambda: shop.reviews("mug"), shop.check):
        with pytest.raises(MoEQAError, match="damaged"):
            call()
    store.write_bytes(whole)
    shop.check()
