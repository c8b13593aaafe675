import csv
import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moeqa import limits
from moeqa.errors import InputError, LimitError
from moeqa.ingest.columns import Columns
from moeqa.ingest.files import FileLoader
from moeqa.ingest.text import clean
from tests.ingest.forms import forms_of, table

HEADER = ["product_id", "text", "rating"]
ROWS = [["007", 'Café grinder, the "5 inch" one;\nit’s quiet', "4"], ["008", "Loud", "2"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


FORMS = forms_of(HEADER, ROWS)
CSV = FORMS["plain.csv"]


def read(path, **options):
    loader = FileLoader(**options)
    return list(loader.reviews([path])), loader.log


@pytest.mark.parametrize(
    ("header", "shown", "withheld"),
    [
        ("product_id,body,rating,curated", "ok", "spam"),
        ("Product ID,Review Content,Review Score,Review Status", "Published", "Pending"),
        ("productId,review,rating,status", "Active", "Rejected"),
        ("comment_post_ID,comment_content,rating,comment_approved", "1", "0"),
        ("sku,comment,stars,published", "TRUE", "FALSE"),
    ],
)
def test_exports_keep_only_what_the_shop_shows(write, header, shown, withheld):
    reviews, log = read(write("export.csv", f"{header}\nA,Good,5,{shown}\nA,Hidden,1,{withheld}\n"))
    assert [(r.product_id, r.text, r.rating) for r in reviews] == [("A", "Good", 5)]
    assert "export.csv:3" in log.problem_lines()[0]


@pytest.mark.parametrize(
    ("record", "votes"),
    [
        ({"asin": "A", "reviewText": "Fine", "summary": "Five Stars", "overall": 5, "helpful": [2, 3]}, (2, 3)),
        ({"asin": "A", "reviewText": "Fine", "overall": 5, "vote": "1,200"}, (1200, None)),
        ({"asin": "child", "parent_asin": "A", "text": "Fine", "rating": 5, "helpful_vote": 4}, (4, None)),
    ],
)
def test_amazon_2014_2018_and_2023(write, record, votes):
    (review,), _ = read(write("reviews.json", json.dumps(record)))
    assert (review.product_id, review.text, review.helpful_votes, review.total_votes) == ("A", "Fine", *votes)


def test_unquoted_tsv_keeps_rows_with_stray_quotes(write):
    texts = ['"Best ever', 'It is 5"', '"Great" it is not']
    reviews, _ = read(write("a.tsv", "product_id\treview_body\tstar_rating\n" + "".join(f"A\t{t}\t5\n" for t in texts)))
    assert [review.text for review in reviews] == texts


@pytest.mark.parametrize("rows", [['"Great\tIt is 15"'], ['Big\t"Too', 'Old\tIt is 15"'], ['"Big\tToo', 'Old\t15"']])
def test_quotes_in_unquoted_tsv_do_not_pair_up(write, rows):
    reviews, _ = read(write("a.tsv", "sku\ttitle\tbody\trating\n" + "".join(f"A\t{row}\t5\n" for row in rows)))
    assert [(review.text, review.rating) for review in reviews] == [(row.replace("\t", "\n"), 5) for row in rows]


def test_the_process_wide_limit_on_a_cell_is_neither_used_nor_changed(write):
    usual = csv.field_size_limit(5)
    try:
        reviews, _ = read(write("a.csv", f'sku,text,photo\nA,"Red, and big",{"x" * 2 * usual}\n'))
    finally:
        assert csv.field_size_limit(usual) == 5
    assert [review.text for review in reviews] == ["Red, and big"]


@pytest.mark.parametrize("rows_between", [0, 3000])
def test_a_stray_byte_spoils_nothing_else(write, rows_between):
    rows = "sku,text\nA,It’s très bon\n" + f"A,{'plain ' * 100}\n" * rows_between
    reviews, _ = read(write("a.csv", rows.encode() + b"B,Caf\xe9 " + "crème\n".encode()))
    assert (reviews[0].text, reviews[-1].text) == ("It’s très bon", "Café crème")


@pytest.mark.parametrize(
    "parts",
    [
        [("Nescafé® only", "cp1252"), ("It’s “très” bon", "cp1252")],
        [("Чайник хороший", "utf-8"), ("Café", "cp1252")],
        [("It’s “très” bon", "cp1252"), ("Crème", "utf-8")],
    ],
    ids=["Windows-1252", "a stray byte among Cyrillic", "two exports joined"],
)
def test_no_character_is_garbled(write, parts):
    rows = b"".join(f'A,"{text}"\n'.encode(encoding) for text, encoding in parts)
    assert [review.text for review in read(write("a.csv", b"sku,text\n" + rows))[0]] == [text for text, _ in parts]


def test_half_an_emoji_in_utf_16_leaves_no_letters(write):
    (review,), _ = read(write("a.csv", "sku,text\nA,Red \ud83d\n".encode("utf-16", "surrogatepass")))
    assert review.text == "Red \ufffd"


def test_an_unclosed_quote_costs_only_its_own_row(write):
    reviews, log = read(write("a.csv", 'product_id,text\nA,"Open, never closed\nB,Next\nC,"Last, quoted"\n'))
    assert [review.product_id for review in reviews] == ["B", "C"]
    assert "a.csv:2" in log.problem_lines()[0]


def test_broken_lines_are_reported_and_never_run(write, tmp_path):
    attack = f"{{'asin': open({str(tmp_path / 'ran')!r}, 'w')}}"
    reviews, log = read(write("a.json", f"{{'asin': 'A', 'rev\n{attack}\n{RECORDS[1]!r}\n{'[' * 5000}\n"))
    assert len(reviews) == 1
    assert log.places["skipped, broken line"] == ["a.json:1", "a.json:2", "a.json:4"]
    assert not (tmp_path / "ran").exists()


def test_the_encoding_is_judged_where_it_shows(write):
    rows = "product_id,text\n" + f"A,{'plain ' * 100}\n" * 2000 + "B,Café’s best\n"
    assert read(write("late.csv", rows.encode("cp1252")))[0][-1].text == "Café’s best"


def test_a_column_can_be_named(write):
    path = write("a.csv", "Artikel,Meinung,text\nA,Good,ignored\n")
    (review,), _ = read(path, columns=Columns({"product_id": "Artikel", "text": "Meinung"}))
    assert (review.product_id, review.text) == ("A", "Good")


def test_descriptions_and_answered_questions_are_marked(write):
    (description,), _ = read(write("catalogue.csv", "sku,description\nA,<p>Steel body</p>\n"))
    (answer,), _ = read(write("asked.csv", "sku,question,answer\nA,Is it steel?,Yes. All of it.\n"))
    assert (description.source, description.text) == ("description", "Steel body")
    assert (answer.source, answer.sentences()) == ("answer", ["Q: Is it steel? A: Yes. All of it."])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "foo,bar\n1,2\n", "--column text="),
        ("a.csv", "text\nGood\n", "no product column"),
        ("a.csv", "sku,text,text\nA,b,c\n", "two columns"),
        ("a.jsonl", '{"foo": 1}\n', "--column text="),
        ("a.json", '[{"text": "a"', "not valid JSON"),
        ("a.xml", "<reviews><review>", "not valid XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "a.csv">]><review><text>&e;</text></review>', "declares entities"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-12], "cut short"),
        ("a.xlsx", FORMS["book.xlsx"][:200], "not a readable workbook"),
        ("a.parquet", FORMS["columns.parquet"][:-20], "not a readable Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_bad_files_name_their_cause(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(name, content))


def test_an_endless_line_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARS", 1000)
    with pytest.raises(LimitError, match="1,000"):
        read(write("a.csv.gz", gzip.compress(b"x" * 100_000)))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(alphabet='ab ,;"\n\té', max_size=20), max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(write, texts, separator):
    rows = [HEADER, *(["A", f"x{text}", "5"] for text in texts)]
    reviews, _ = read(write("a.csv", table(rows, separator)))
    assert [review.text for review in reviews] == [clean(f"x{text}") for text in texts]


@settings(max_examples=1500, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(FORMS)), st.integers(0, 9999), st.binary(max_size=12), st.booleans())
def test_damage_gives_reviews_or_a_clear_error(write, name, position, noise, overwrites):
    content = FORMS[name] if isinstance(FORMS[name], bytes) else FORMS[name].encode()
    position %= len(content)
    try:
        reviews, _ = read(write(name, content[:position] + noise + content[position + overwrites * len(noise) :]))
    except InputError as error:
        assert name in str(error)
    else:
        assert all(review.text and review.product_id for review in reviews)
