"""The archive holds an export and the store that 0.2.0 made of it: garbled, unmasked, and one product as two."""

import tarfile
from pathlib import Path

import pytest

from moeqa import MoEQA, MoEQAError
from moeqa.ingest.values import pseudonym
from moeqa.store.database import Store


@pytest.fixture
def store(tmp_path):
    with tarfile.open(Path(__file__).with_name("store-format-1-flaws.tar.gz")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "shop.db"


def counts(store):
    return {product["product_id"]: product["reviews"] for product in Store(store, None).find_products()[0]}


def leak(store):
    return MoEQA.load(store=store).ask("Does the lid leak?", product_id="1001").evidence[0].review_text


def test_it_serves_from_a_read_only_file(store, read_only):
    before = store.read_bytes()
    assert leak(store) == "The lid leaks. Mail me at [email]."
    assert counts(store) == {"1001": 1, "mug": 1, "1002": 2}
    with pytest.raises(MoEQAError, match="readonly"):
        Store(store, None).delete("1002")
    assert store.read_bytes() == before


def test_any_write_migrates_it_and_erases_what_was_private(store):
    private = (b"jo@example.com", pseudonym("u1").encode())
    assert all(text in store.read_bytes() for text in private)
    Store(store, None).delete("1002", "3")
    assert not any(text in store.read_bytes() for text in private)
    assert (leak(store), counts(store)) == ("The lid leaks. Mail me at [email].", {"1001": 1, "mug": 1, "1002": 1})


def test_its_export_adds_nothing_and_an_edit_is_still_an_edit(store, cli, write):
    command, before = ("index", store.with_name("export.csv"), "--store", store), store.read_bytes()
    assert (" 0 added" in cli(*command, "--dry-run")[1], store.read_bytes()) == (True, before)
    assert " 0 added" in cli(*command)[1]
    assert counts(store) == {"1001": 2, "1002": 2}
    assert " 0 added, 1 updated" in cli("index", write("a.csv", "id,handle,body\n3,cup,Blue.\n"), "--store", store)[1]
