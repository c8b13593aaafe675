import csv
import io
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from moeqa.ingest.files import FileLoader
from moeqa.store.database import Store
from moeqa.store.indexing import Import, Indexer
from moeqa.store.unstored import reviews_by_product

LONG = "The lid began to leak after a week, and the handle came off in the second."
# Two exports, a row after each semicolon, and what the store then holds.
HISTORIES = {
    "two apps with one layout": (
        "id,sku,text;1,A,Red;2,A,Big",
        "id,sku,text;1,A,Old;2,B,Hot",
        "A Red,A Big,A Old,B Hot",
    ),
    "one number, two dates": (
        "id,sku,text,date;1,A,Red,2026-01-01",
        "id,sku,text,date;1,A,Big,2026-02-01",
        "A Red,A Big",
    ),
    "one number, two customers": ("id,sku,text,user_id;1,A,Red,u", "id,sku,text,user_id;1,A,Red,v", "A Red,A Red"),
    "another app's spam": ("id,sku,text;1,A,Red", "id,sku,text,status;1,A,Pills,spam", "A Red"),
    "another app's bare rating": ("id,sku,text;1,A,Red", "Review ID,sku,body,rating;1,A,,5;2,A,Big,4", "A Red,A Big"),
    "spam in the same second": (
        "sku,text,date;A,Red,2026-01-05 12:00:01",
        "sku,text,date,status;A,Pills,2026-01-05 12:00:01,spam",
        "A Red",
    ),
    "same words, two ids": ("id,sku,text;1,A,Red", "id,sku,text;2,A,Red", "A Red,A Red"),
    "same words, two names": ("sku,text,author;A,Red,Ada", "sku,text,author;A,Red,Bo", "A Red,A Red"),
    "same words, two days": ("sku,text,date;A,Red,2026-01-05", "sku,text,date;A,Red,2026-01-06", "A Red,A Red"),
    "one of two alike is spam": ("sku,text;A,Red;A,Red", "sku,text,spam;A,Red,1;A,Red,0", "A Red"),
    "numbers within each product": ("id,sku,text;1,A,Red", "id,sku,text;1,B,Red", "A Red,B Red"),
    "a review of two products": ("id,sku,text;r1,A,Red", "id,sku,text;r1,B,Red;r1,A,Red", "A Red,B Red"),
    "two answerers": (
        "sku,question,answer,answered_by;A,Big?,Yes,u",
        "sku,question,answer,answered_by;A,Big?,No,v",
        "A Q: Big? A: Yes,A Q: Big? A: No",
    ),
    "saved by a spreadsheet": (
        "sku,text,date;A,Red,2026-01-05 12:00:31",
        "SKU,Text,Date;A,Red,5/1/2026 12:00",
        "A Red",
    ),
    "overlapping pages": ("id,sku,text;1,A,Red;1,A,Red", "id,sku,text;1,A,Red;2,A,Big;2,A,Big", "A Red,A Big"),
    "taken to another app": (f'id,sku,text;1,A,"{LONG}"', f'Review ID,sku,body;77,A,"{LONG}"', f"A {LONG}"),
    "a lone edit": ("id,sku,text;7,A,Red", "id,sku,text;7,A,Big", "A Big"),
    "two apps that share only their first number": (
        "id,sku,text;1,A,Red",
        "id,sku,text;1,A,Big;2,A,Hot",
        "A Red,A Big,A Hot",
    ),
    "the first review edited": ("id,sku,text,author;1,A,Red,Ada", "id,sku,text,author;1,A,Big,Ada", "A Big"),
    "the first review edited beside another": (
        "id,sku,text;1,A,Red;2,A,Hot",
        "id,sku,text;1,A,Big;2,A,Hot",
        "A Big,A Hot",
    ),
    "the first review erased": ("id,sku,text;1,A,Red", "id,sku,text;1,A,", ""),
    "the first review hidden": ("id,sku,text;1,A,Red", "id,sku,text,hidden;1,A,Red,1", ""),
    "two apps that began on one day": (
        "id,sku,text,date;1,A,Red,2026-01-01;2,A,Big,2026-01-02",
        "id,sku,text,date;1,A,Old,2026-01-01;2,A,Hot,2026-01-05",
        "A Red,A Big,A Old,A Hot",
    ),
    "an answer edited under its question's id": (
        "id,sku,question,answer;1,A,Big?,Yes;1,A,Big?,Very",
        "id,sku,question,answer;1,A,Big?,Yes;1,A,Big?,No",
        "A Q: Big? A: Yes,A Q: Big? A: No",
    ),
    "edits that keep their dates": (
        "id,sku,text,date;1,A,Red,2026-01-01;2,A,Big,2026-01-02",
        "id,sku,text,date;1,A,Old,2026-01-01;2,A,Hot,2026-01-02",
        "A Old,A Hot",
    ),
    "an edit in another layout": (
        "id,sku,text;1,A,It died in the first rain;2,A,Big",
        "Review ID,sku,body;1,A,It died in the first rain;2,A,Hot",
        "A It died in the first rain,A Hot",
    ),
    "two apps that agree by chance": (
        "id,sku,text;1,A,Red;2,A,Big",
        "Review ID,sku,body;1,A,Red;2,A,Hot",
        "A Red,A Big,A Red,A Hot",
    ),
    "two apps that share a past and then count on": (
        "id,sku,text,date;1,A,It died in the first rain,2026-01-01;2,A,Big,2026-01-02",
        "Review ID,sku,body,date;1,A,It died in the first rain,2026-01-01;2,A,Hot,2026-01-03",
        "A It died in the first rain,A Big,A Hot",
    ),
    "one app in two layouts": ("id,sku,text;1,A,Red;2,A,Big", "Review ID,sku,body;1,A,Red;2,A,Big", "A Red,A Big"),
    "an edit without ids": (
        "sku,text,email,date;A,Red,a@example.com,2026-01-05",
        "sku,text,email,date;A,Big,A@example.com,2026-01-05",
        "A Big",
    ),
    "an answer edited without ids": (
        "sku,question,answer;A,Big?,Yes",
        "sku,question,answer;A,Big?,No",
        "A Q: Big? A: No",
    ),
    "an answer erased": ("sku,question,answer;A,Big?,Yes", "sku,question,answer;A,Big?,", ""),
    "a description erased": ("sku,description;A,Wood;B,Tin", "sku,description;A,;B,Tin", "B Tin"),
    "erased with its writer's name": (
        "id,sku,text,author,date;1,A,Red,Ada,2026-01-01;2,A,Big,Bo,2026-01-02",
        "id,sku,text,author,date;1,A,,Deleted user,2026-01-01;2,A,Big,Bo,2026-01-02",
        "A Big",
    ),
    "withdrawn without its product": ("id,sku,text;r1,A,Red", "id,sku,text,status;r1,,Red,deleted", ""),
    "moved under a number": (
        "id,sku,text;1,A,It died in the first rain",
        "id,sku,text;1,B,It died in the first rain",
        "B It died in the first rain",
    ),
    "an old export comes last": (
        "id,sku,text,updated_at,status;r1,A,Big,2026-02-01,ok",
        "id,sku,text,updated_at,status;r1,A,Red,2026-01-01,pending",
        "A Big",
    ),
}


def held(path):
    store = Store(path, None)
    products = [product["product_id"] for product in store.find_products()[0]]
    return Counter(f"{product} {encoded.review.text}" for product in products for encoded in store.reviews(product))


@pytest.mark.parametrize("name", HISTORIES)
def test_two_exports_in_turn_together_or_without_a_store(quick_encoder, write, tmp_path, name):
    *exports, result = HISTORIES[name]
    expected = Counter([result] if LONG in result else filter(None, result.split(",")))
    paths = [write(f"{number}.csv", export.replace(";", "\n")) for number, export in enumerate(exports)]
    for store, commands in {"apart.db": [paths[:1], paths[1:], paths[1:]], "together.db": [paths]}.items():
        for command in commands:
            Indexer(tmp_path / store, quick_encoder).run(Import(command, FileLoader()))
        assert held(tmp_path / store) == expected, store
    read = reviews_by_product(paths, FileLoader(), {"A", "B"})
    assert Counter(f"{product} {review.text}" for product, own in read.items() for review in own) == expected


APPS = (
    {"id": "id", "text": "body"},
    {"id": "Review ID", "text": "Review Content", "date": "Review Date"},
    {"text": "comment", "date": "date", "name": "author"},
)
REVIEWS = st.lists(
    st.fixed_dictionaries(
        {
            "app": st.integers(0, len(APPS) - 1),
            "sku": st.sampled_from("AB"),
            "text": st.sampled_from(["Red", "Big", "It leaks"]),
            "date": st.sampled_from(["2026-01-05 12:00:00", "2026-01-05 12:00:00", "2026-02-01"]),
        }
    ),
    min_size=1,
    max_size=10,
)


@st.composite
def shops(draw):
    """Reviews in three apps, and exports of any of them in any order. Ids, words and times collide throughout."""
    reviews = draw(REVIEWS)
    for number, review in enumerate(reviews):
        in_app = sum(earlier["app"] == review["app"] for earlier in reviews[:number]) + 1
        review |= {"number": number, "id": in_app, "name": f"Customer {number}"}
        # The same words in two apps, with nothing to tell their writers apart, count as a copy.
        review["text"] += "!" * review["app"]
    exports = []
    for app in draw(st.lists(st.sampled_from([review["app"] for review in reviews]), min_size=1, max_size=5)):
        own = [review for review in reviews if review["app"] == app]
        rows = draw(st.lists(st.sampled_from(own), min_size=1, unique_by=lambda review: review["number"]))
        exports.append([row | {"status": draw(st.sampled_from(["ok", "ok", "ok", "spam"]))} for row in rows])
    return exports, draw(st.lists(st.booleans(), min_size=len(exports), max_size=len(exports)))


def as_csv(rows):
    columns, text = APPS[rows[0]["app"]] | {"sku": "sku", "status": "status"}, io.StringIO()
    csv.writer(text).writerows([columns.values(), *([row[field] for field in columns] for row in rows)])
    return text.getvalue()


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(shops())
def test_no_review_is_lost_or_repeated_in_any_grouping_and_order(quick_encoder, shop):
    exports, starts_a_command = shop
    with tempfile.TemporaryDirectory() as folder:
        store, commands = Path(folder, "shop.db"), []
        Indexer(store, quick_encoder).run(Import([saved(folder, "other", "sku,text\nC,Fine\n")], FileLoader()))
        for number, (rows, is_first) in enumerate(zip(exports, starts_a_command, strict=True)):
            commands += [[]] * (is_first or not commands)
            commands[-1].append(saved(folder, number, as_csv(rows)))
        for paths in commands:
            Indexer(store, quick_encoder).run(Import(paths, FileLoader(), allow_removals=True))
        last = {row["number"]: row for rows in exports for row in rows}
        published = Counter(f"{row['sku']} {row['text']}" for row in last.values() if row["status"] == "ok")
        note(exports)
        assert held(store) == published + Counter(["C Fine"])


def saved(folder, name, content):
    (path := Path(folder, f"{name}.csv")).write_text(content)
    return path
