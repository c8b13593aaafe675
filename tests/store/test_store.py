import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from moeqa import MoEQA, UnknownProductError
from moeqa.ingest.files import FileLoader
from moeqa.ingest.values import pseudonym
from moeqa.store.database import Store
from moeqa.store.unstored import reviews_by_product


def test_indexing_again_adds_updates_and_withdraws(index, stored):
    index("id,sku,text,status\n1,A,Red,ok\n2,A,Big,ok\n3,A,Buy pills,ok\n4,A,Old,ok\n")
    summary = index("id,sku,text,status\n1,A,Red,ok\n2,A,Small,ok\n3,A,Buy pills,spam\n5,A,New,ok\n")
    assert "1 added, 1 updated, 1 unchanged, 1 removed" in summary
    assert stored() == {"1": "Red", "2": "Small", "4": "Old", "5": "New"}


def test_a_repeated_id_loses_no_review(index, store):
    index("id,sku,text\n1,A,Red\n1,A,Big\n1,B,Loud\n")
    assert "3 unchanged" in index("id,sku,text\n1,A,Red\n1,A,Big\n1,B,Loud\n")


def test_replace_touches_only_the_files_products(index, stored):
    index("sku,text\nA,Red\nA,Big\nB,Loud\n")
    index("sku,text\nA,Big\n", "--replace")
    assert (stored(), stored("B")) == ({"1": "Big"}, {"0": "Loud"})


def test_a_new_description_replaces_the_old(index, stored):
    index("sku,text\nA,Red\n")
    index("sku,description\nA,Made of wood.\n")
    index("sku,description\nA,Made of steel.\n")
    assert stored() == {"0": "Red", "1": "Made of steel."}


def test_a_catalogues_row_id_does_not_overwrite_a_review(index):
    index("id,sku,text\n7,A,Red\n")
    assert "1 added, 0 updated" in index("id,sku,description\n7,A,Made of wood.\n")


def test_people_are_never_stored(index, store):
    index("sku,text,name,email,ip,user_id\nA,Red,Zebedee,z@example.com,192.0.2.7,zeb@example.com\n")
    assert not any(secret in store.read_bytes() for secret in (b"Zebedee", b"example.com", b"192.0.2"))


def test_a_loaded_model_sees_changes_and_deletion_leaves_no_trace(index, cli, store):
    index("id,sku,text\n1,A,The lid leaks like a sieve.\n2,A,Nice colour.\n")
    qa = MoEQA.load(store=store)
    assert qa.ask("Does the lid leak?", product_id="A").verdict == "yes"
    assert cli("delete", "--store", store, "--product", "A", "--review", "1")[0] == 0
    assert qa.ask("Does the lid leak?", product_id="A").verdict == "unknown"
    assert b"sieve" not in store.read_bytes()
    cli("delete", "--store", store, "--product", "A")
    with pytest.raises(UnknownProductError):
        qa.ask("Does the lid leak?", product_id="A")


@pytest.mark.parametrize("cure", ["--reencode", "more.csv"])
def test_another_encoders_store_answers_and_is_encoded_again(index, cli, write, store, caplog, monkeypatch, cure):
    index("sku,text\nA,The lid leaks.\n")
    before = MoEQA.load(store=store).ask("Does it leak?")
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE reviews SET encoder = 'other', vectors = x'00'")
    assert MoEQA.load(store=store).ask("Does it leak?") == before
    monkeypatch.chdir(write("more.csv", "sku,text\nB,Red\n").parent)
    assert cli("index", cure, "--store", store)[0] == 0
    assert MoEQA.load(store=store).ask("Does it leak?", product_id="A") == before
    assert caplog.text.count("another encoder") == 1


def test_evidence_has_its_date(index, store):
    index("sku,text,date\nA,The lid leaks.,02/03/2026\nB,Red,31/03/2026\n")
    assert MoEQA.load(store=store).ask("Does it leak?", product_id="A").evidence[0].date == "2026-03-02"


def test_each_store_hashes_a_reviewer_in_its_own_way(cli, quick_encoder, write, tmp_path):
    export, reviewers = write("export.csv", "sku,text,user_id\nA,Red,u1\nA,Big,u1\n"), []
    for path in (tmp_path / "one.db", tmp_path / "two.db"):
        cli("index", export, "--store", path)
        reviewers.append({encoded.review.reviewer for encoded in Store(path, None).reviews("A")})
    assert [len(own) for own in reviewers] == [1, 1]
    assert len({pseudonym("u1"), None}.union(*reviewers)) == 4


@pytest.mark.parametrize(
    ("first", "second", "customers"),
    [
        (",a@example.com,Ada", "0,A@example.com,ada", 1),
        (",import@example.com,Ada", ",import@example.com,Bo", 2),
        (",a@example.com,Ada", ",b@example.com,Ada", 2),
        ("u,a@example.com,Ada", "u,b@example.com,Bo", 1),
        (",,Ada", ",import@example.com,", 0),
        (",import@example.com,Anonymous", ",import@example.com,Verified Buyer", 0),
    ],
)
def test_a_guest_is_known_by_address_and_name(index, quick_encoder, store, first, second, customers):
    index(f"sku,text,user_id,email,name\nA,Red,{first}\nA,Big,{second}\n")
    unstored = reviews_by_product([store.with_name("export.csv")], FileLoader(), {"A"})["A"]
    for reviews in (unstored, [encoded.review for encoded in Store(store, None).reviews("A")]):
        assert len({review.reviewer for review in reviews} - {None}) == customers
        assert [bool(review.reviewer) for review in reviews] == [bool(customers)] * 2


def test_deleting_a_review_spares_others_with_its_id(index, quick_encoder, cli, store, stored):
    index("id,sku,text\n3,A,Red\n")
    index("id,sku,question,answer\n3,A,Is it big?,Yes\n")
    assert "1 added beside" in index("Review ID,sku,Review Content\n3,A,Loud\n")
    delete = ("delete", "--store", store, "--product", "A", "--review")
    assert "--review 3~0 or --review 3 --kind answer or --review 3~2" in cli(*delete, "3")[2]
    assert [cli(*delete, label)[0] for label in ("3~2", "3~2", "3", "3")] == [0, 1, 0, 1]
    assert stored() == {"3": "Q: Is it big? A: Yes"}
    assert (cli(*delete, "3", "--kind", "answer")[0], stored()) == (0, {})


def test_a_large_removal_needs_consent(index, quick_encoder, refusal, stored):
    rows = "".join(f"{number},A,Review {number},STATUS\n" for number in range(20))
    index("id,sku,text,status\n" + rows.replace("STATUS", "ok"))
    assert "remove 20 of the store's 20 reviews (20 skipped, not published" in refusal(
        "id,sku,text,status\n99,A,New,ok\n" + rows.replace("STATUS", "pending")
    )
    assert "--replace removes" in refusal("sku,text\nA,Review 1\n", "--replace")
    index("sku,text\nA,Review 1\n", "--replace", "--allow-removals")
    assert stored() == {"1": "Review 1"}


def test_an_unknown_status_stops_the_import_until_it_is_explained(index, quick_encoder, refusal, stored):
    index("id,sku,text\n1,A,Red\n2,A,Big\n")
    export = "id,sku,text,status\n3,A,New,ok\n1,A,Red,Freigegeben\n2,A,Big,Gesperrt\n"
    assert "export.csv:3: column 'status' holds 'Freigegeben'" in refusal(export)
    index(export, "--published", "freigegeben", "--unpublished", "gesperrt")
    assert stored() == {"1": "Red", "3": "New"}


def test_a_dry_run_tells_what_the_run_does(index, quick_encoder, store):
    assert "2 added" in index("id,sku,text\n1,A,Red\n2,A,Big\n", "--dry-run")
    assert not store.exists()
    index("id,sku,text\n1,A,Red\n2,A,Big\n")
    before, export = store.read_bytes(), "id,sku,text\n1,A,\n2,A,Small\n3,A,New\n"
    preview = index(export, "--dry-run")
    assert store.read_bytes() == before
    assert "1 added, 1 updated, 0 unchanged, 1 removed" in preview
    assert preview.startswith(index(export))


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("-", "standard input"), ("no.csv", "no file")])
def test_what_is_no_file_is_named(cli, store, name, cause):
    assert cause in cli("index", name, "--store", store)[2]
    assert cause in cli("ask", "Is it red?", "--reviews", name)[2]


@pytest.mark.parametrize(("change", "cause"), [("user_version = 4", "upgrade"), ("application_id = 0", "not a moeqa")])
def test_a_newer_or_foreign_database_is_left_alone(index, cli, write, store, change, cause):
    index("sku,text\nA,Red\n")
    with closing(sqlite3.connect(store)) as database:
        database.execute(f"PRAGMA {change}")
    before = store.read_bytes()
    code, _, err = cli("index", write("more.csv", "sku,text\nA,Big\n"), "--store", store)
    assert (code, cause in err, store.read_bytes()) == (1, True, before)


def test_a_file_that_is_no_database_is_left_alone(cli, write):
    export = write("export.csv", "sku,text\n" + "A,Red\n" * 200)
    code, _, err = cli("index", export, "--store", export)
    assert (code, "not a store" in err, export.read_text().count("Red")) == (1, True, 200)


def test_two_indexers_at_once_lose_and_repeat_nothing(write, store, stored):
    export = write("export.csv", "sku,text\n" + "".join(f"A,Review {number}\n" for number in range(900)))
    command = [sys.executable, "-m", "moeqa", "index", export, "--store", store]
    assert [process.wait() for process in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert sorted(stored().values()) == sorted(f"Review {number}" for number in range(900))
