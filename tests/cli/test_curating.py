import csv
import io
import json
import shutil

import pytest


@pytest.fixture
def shop(cli, shop_store, tmp_path):
    store = shutil.copy(shop_store, tmp_path)
    return lambda *arguments, product="1001": cli(*arguments, "--store", store, *["--product", product] * bool(product))


def asked(shop, question, **where):
    return json.loads(shop("ask", question, "--json", **where)[1])


def test_a_pin_overrules_its_products_reviews_until_it_is_undone(shop):
    assert shop("pin", "Is it waterproof?", "Only against splashes.", "--verdict", "no")[0] == 0
    shown = shop("ask", "is it waterproof")[1]
    assert shown.startswith("No (the shop's own answer)\n\n  Q: Is it waterproof?\n  A: Only against splashes.")
    assert "shop" not in shop("ask", "Is it waterproof?", product="1003")[1]
    assert shop("pin", "Is it waterproof?", "--undo")[1].startswith("Removed pin 1")
    assert asked(shop, "Is it waterproof?")["verdict"] == "yes"


def test_pinning_again_replaces_the_pin_and_shows_what_is_lost(shop):
    shop("pin", "Is it waterproof?", "Yes.")
    assert "It replaces pin 1" in shop("pin", "is it waterproof", "No, sorry.")[1]
    (listed,) = json.loads(shop("pin", "--list", "--json", product=None)[1])
    assert (listed["answer"], listed["verdict"]) == ("No, sorry.", "no")
    assert shop("pin", listed["number"], "--undo")[0] == 0
    assert shop("pin", "--list")[1] == "There are none.\n"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("Yes it is.", "yes"), ("No.", "no"), ("No problem in rain.", None), ("No-drip seals help.", None),
     ("Yes and no.", None), ("It is rated IPX4.", None)],
)  # fmt: skip
def test_only_a_plain_opening_stands_for_a_verdict(shop, answer, verdict):
    said = shop("pin", "Is it waterproof?", answer)[1]
    assert ("without a Yes or No" in said) == (verdict is None)
    assert json.loads(shop("pin", "--list", "--json")[1])[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pin", "Is it loud? Does it leak?", "No."], "one question at a time"),
        (["pin", "How loud is it?", "40 dB.", "--verdict", "no"], "open question"),
        (["pin", "Is it loud?", "No, it hums.", "--verdict", "yes"], "opens with no"),
        (["pin", "Is it loud?", " "], "needs a question and an answer"),
        (["pin", "Is it loud?"], '"ANSWER"'),
        (["pin", "Is it loud?", "--undo"], "has no pin"),
        (["hide"], "--review ID"),
        (["hide", "--review", "999"], "no single review"),
        (["hide", "--review", "2", "--undo"], "no hidden review"),
    ],
)
def test_a_mistake_is_named_and_stores_nothing(shop, arguments, message):
    code, _, error = shop(*arguments)
    assert (code, message in error) == (1, True)
    assert shop("pin", "--list")[1] == shop("hide", "--list")[1] == "There are none.\n"


def test_listing_a_mistyped_product_is_an_error(shop):
    assert shop("pin", "--list", product="1010")[0] == 1


def test_the_table_names_the_shop_and_keeps_its_answer_text(shop, write):
    shop("pin", "Is it waterproof?", "=IPX4")
    table = shop("ask", "--questions", write("asked.csv", "question\nIs it waterproof?\n"))[1]
    (row,) = csv.DictReader(io.StringIO(table))
    assert [row[name] for name in ("verdict", "p_yes", "evidence", "source")] == ["answered", "", "'=IPX4", "shop"]


def test_a_review_whose_source_is_shop_is_still_a_customers(cli, write):
    reviews = write("reviews.csv", "text,source\nThe lid leaks badly.,shop\n")
    assert cli("ask", "Does the lid leak?", "--reviews", reviews)[1].startswith("Yes (1 customer says yes")


def test_a_hidden_review_leaves_the_answers_until_it_is_undone(shop):
    assert shop("hide", "--review", "2")[1].startswith("Hid review 2 of product 1001")
    assert "Good for trips" in shop("hide", "--list", product=None)[1]
    assert asked(shop, "How much does it weigh?")["short_answer"] is None
    assert shop("hide", "--review", "2", "--undo")[0] == 0
    assert asked(shop, "How much does it weigh?")["short_answer"] == "about 300 grams"
