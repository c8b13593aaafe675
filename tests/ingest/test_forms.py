"""Every form of a file gives what the plain one gives, in every command that takes it."""

import json
from datetime import date, datetime

import pytest

from moeqa.ingest.files import FileLoader
from moeqa.predict.config import Config
from moeqa.prepare.tables import Prepared
from moeqa.store.database import Store
from tests.ingest.forms import forms_of, parquet, workbook

GRINDER = 'Café grinder, the "5 inch" one;\nit’s quiet'
REVIEWS = forms_of(
    ["product_id", "text", "rating"], [["007", GRINDER, "4,5"], ["008", "<p>so <b>loud</b></p>", "2 stars"]]
)
THREADS = forms_of(
    ["product_id", "question", "answer"],
    [["007", "Is it quiet; really, it’s said?", "Yes, it is."], ["008", "is it loud", "No."]],
)
BATCHES = forms_of(
    ["product_id", "question"], [["1001", "Is it waterproof; really, it’s said?"], ["1003", "is it loud"]]
)


@pytest.mark.parametrize("name", REVIEWS)
def test_a_review_export_is_indexed(cli, write, tmp_path, name):
    assert cli("index", write(name, REVIEWS[name]), "--store", tmp_path / "shop.db")[1].count("\n") == 1
    stored = [e.review for product in ("007", "008") for e in Store(tmp_path / "shop.db", None).reviews(product)]
    assert [(review.text, review.rating) for review in stored] == [(GRINDER, 4.5), ("so loud", 2)]


@pytest.mark.parametrize("name", THREADS)
def test_a_question_table_is_prepared(cli, write, tmp_path, name):
    questions, reviews = write(f"q-{name}", THREADS[name]), write(f"r-{name}", REVIEWS[name])
    assert cli("prepare", "--questions", questions, "--reviews", reviews, "--out", tmp_path / "data")[::2] == (0, "")
    found = [
        (p.id, p.review_count, q["question"], q["answers"][0]["label"])
        for p in Prepared(tmp_path / "data").products()
        for q in p.questions
    ]
    assert found == [("007", 1, "Is it quiet; really, it’s said?", True), ("008", 1, "is it loud", False)]


@pytest.mark.parametrize("name", BATCHES)
def test_a_batch_is_answered(cli, write, shop_store, qa, monkeypatch, name):
    monkeypatch.setattr("moeqa.answer.engine.Model", lambda _: qa.model)
    _, out, _ = cli("ask", "--questions", write(name, BATCHES[name]), "--store", shop_store, "--json")
    answers = [(row["product_id"], row["question"], row["verdict"]) for row in map(json.loads, out.splitlines())]
    assert answers == [("1001", "Is it waterproof; really, it’s said?", "yes"), ("1003", "is it loud", "yes")]


CONFIG = "name: café\nsubjective: true\nl2: 1e-4\nchecks: [focus, untested]\n"
CONFIGS = {
    "windows": CONFIG.replace("\n", "\r\n").encode("cp1252"),
    "bom": CONFIG.encode("utf-8-sig"),
    "utf-16": CONFIG.encode("utf-16"),
    "typed": "# Mine\n---\nName: 'café'\nSubjective: Yes\nL2: 0.0001  # weak\njudged:\nchecks:\n- focus\n- untested\n",
    "json": '{"name": "café", "subjective": true, "l2": 1e-4, "judged": null, "checks": "focus,untested"}',
}


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_is_read(write, name):
    expected = Config(name="café", subjective=True, l2=1e-4, checks="focus,untested")
    assert Config.load(write("mine.yaml", CONFIGS[name])) == expected


@pytest.mark.parametrize("day", [date(2026, 1, 2), datetime(2026, 1, 2)])
@pytest.mark.parametrize("name", ["typed.xlsx", "typed.parquet"])
def test_numbers_dates_and_ticks_in_cells(write, name, day):
    header = ["sku", "question", "answer", "date", "published"]
    rows = [[1001.0, "Is it red?", "Yes", day, True], [1002.0, "Is it big?", "No", day, False]]
    content = (
        workbook([header, *rows]) if "xlsx" in name else parquet([dict(zip(header, r, strict=True)) for r in rows])
    )
    (thread,) = FileLoader().threads(write(name, content))
    assert (thread.product_id, thread.replies[0].time) == ("1001", 1767312000)
