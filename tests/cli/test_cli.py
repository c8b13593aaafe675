import csv
import json
import os
import re

import pytest

from moeqa import MoEQA
from moeqa.cli.render import TABLE_COLUMNS, table_row


@pytest.fixture
def export(root):
    return root / "examples" / "reviews.csv"


def test_python_the_store_and_the_file_agree(cli, shop_store, export):
    question = "Does the battery last long?"
    expected = MoEQA.load(store=shop_store).ask(question, product_id="1001").to_dict()
    for source in (("--store", shop_store), ("--reviews", export)):
        assert json.loads(cli("ask", question, *source, "--product", "1001", "--json")[1]) == expected


def test_the_terminal_shows_both_sides(cli, shop_store):
    _, out, _ = cli("ask", "Does the battery last long?", "--store", shop_store, "--product", "1001")
    assert re.match(r"Mixed: the reviews disagree \(\d customers? says? yes, \d customers? says? no\)", out)
    assert out.index("Say yes") < out.index("whole weekend") < out.index("Say no") < out.index("does not last")


def test_unknown_has_no_count(cli, shop_store):
    _, out, _ = cli("ask", "Does it work with Alexa?", "--store", shop_store, "--product", "1001")
    assert out == "Unknown: the reviews don't say.\n"


@pytest.mark.parametrize(("flags", "cause"), [([], "--product"), (["--product", "10001"], "did you mean '1001'")])
def test_the_product_must_be_named_rightly(cli, shop_store, export, flags, cause):
    for source in (("--store", shop_store), ("--reviews", export)):
        code, out, err = cli("ask", "Is it loud?", *source, *flags)
        assert (code, out, cause in err) == (1, "", True)


def test_a_plain_list_of_reviews_needs_no_product(cli, write):
    assert cli("ask", "Does it leak?", "--reviews", write("notes.txt", "Nice, red.\nIt leaks badly.\n"))[1].startswith(
        "Yes"
    )


def test_a_file_of_questions_becomes_a_safe_table(cli, write, shop_store, tmp_path):
    questions = write("asked.csv", "Product;Question\n1003;Is it loud?\n1003;=1+1 is it kosher?\n9;Is it red?\n")
    command = ("ask", "--questions", questions, "--store", shop_store, "--out", tmp_path / "answers.csv")
    assert cli(*command)[0] == 0
    loud, formula, missing = csv.DictReader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines())
    assert (loud["verdict"], formula["verdict"], formula["question"]) == ("yes", "unknown", "'=1+1 is it kosher?")
    assert "no reviews of product '9'" in missing["error"]
    assert "--overwrite" in cli(*command)[2]


def test_the_index_summary_says_what_was_skipped(cli, export, tmp_path):
    _, out, _ = cli("index", export, "--store", tmp_path / "shop.db")
    assert "Read 17 reviews" in out
    assert "1 skipped, not published (status 'spam'): reviews.csv:9" in out


def test_a_failed_first_index_leaves_no_store(cli, write, tmp_path):
    assert cli("index", write("odd.csv", "foo,bar\n1,2\n"), "--store", tmp_path / "shop.db")[0] == 1
    assert not (tmp_path / "shop.db").exists()


def test_usage_errors_exit_with_2(cli):
    with pytest.raises(SystemExit, match="2"):
        cli("ask", "Is it red?")


def test_serving_beyond_loopback_needs_a_token(cli, monkeypatch):
    monkeypatch.delenv("MOEQA_TOKEN", raising=False)
    code, _, err = cli("serve", "--host", "0.0.0.0")
    assert (code, "MOEQA_TOKEN" in err) == (1, True)


def test_pending_questions_are_answered_and_a_second_one_is_flagged(cli, write, shop_store):
    questions = write("asked.csv", "sku,question,status\n1003,Is it loud? Is it red?,pending\n")
    (row,) = csv.DictReader(cli("ask", "--questions", questions, "--store", shop_store)[1].splitlines())
    assert (row["verdict"], row["error"]) == ("yes", "not answered, ask separately: Is it red?")


def test_a_pipe_is_refused_and_left_alone(cli, root, shop_store, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert "is a pipe" in cli("ask", "Is it red?", "--reviews", pipe)[2]
    batch = ("ask", "--questions", root / "examples" / "questions.csv", "--store", shop_store)
    assert "not an ordinary file" in cli(*batch, "--out", pipe, "--overwrite")[2]
    assert "answers.csv" in cli(*batch, "--out", tmp_path / "answers.xlsx")[2]


def test_the_table_quotes_the_verdicts_own_side():
    evidence = [{"side": "yes", "text": "It lasts."}, {"side": "no", "text": "It died."}]
    row = {"verdict": "no", "evidence": evidence, "tally": {"yes": 1, "no": 9}}
    cells = dict(zip(TABLE_COLUMNS, table_row(row), strict=True))
    assert (cells["evidence"], cells["say_yes"], cells["say_no"]) == ("It died.", 1, 9)
