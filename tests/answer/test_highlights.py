import json
import shutil
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa import InputError, MoEQA, UnknownProductError
from moeqa.answer.highlights.bank import CueIndex, everyday_questions, parse_cues, unfitness
from moeqa.answer.highlights.choosing import MOST_SHOWN
from moeqa.answer.highlights.leads import evenly
from moeqa.errors import MoEQAError
from moeqa.store.database import Store

CHARGER = "Does it come with a charger?"
BLENDER = [
    "The motor is very loud. It is easy to clean.",
    "This blender is so noisy that it wakes the baby. Very easy to clean.",
    "Not quiet at all, it is really loud. Cleaning is easy.",
    "A noisy motor, far from quiet. It is easy to clean, though.",
    "The jug leaks from the bottom.",
    "The lid leaks every time.",
    "It has never leaked.",
    "Mine does not leak at all.",
]


@pytest.fixture
def path(shop_store, tmp_path):
    return shutil.copy(shop_store, tmp_path / "shop.db")


@pytest.fixture
def shop(qa, path):
    return MoEQA(qa.model, Store(path, qa.model.encoder))


@pytest.fixture(scope="module")
def blender(qa):
    return qa.highlights(BLENDER)


def by_question(highlights):
    return {own.question: own for own in highlights}


def test_the_bank_holds_hundreds_of_yes_no_questions_each_of_one_topic():
    bank = everyday_questions()
    assert len({entry.question for entry in bank}) > 400
    assert [entry.question for entry in bank if unfitness(entry.question)] == []
    assert all(part for entry in bank for parts in entry.cues for part in parts)
    assert all(a.topic == b.topic for a, b in combinations(bank, 2) if a.question == b.question)


@pytest.mark.parametrize(
    ("cues", "rows"),
    [("leak drip", {0, 1}), ("lid + leak drip", {0}), ("see-through", {2}), ("lid + leak; tap", {0, 1}), ("", set())],
)
def test_cues(cues, rows):
    index = CueIndex(["The lid leaked.", "A dripping tap.", "It is see through.", "Through it I see the lid."])
    assert index.matching(parse_cues(cues)) == rows


@given(st.integers(0, 300), st.integers(1, 50))
def test_an_even_sample_has_no_repeats_and_no_wide_gaps(size, most):
    sample = evenly(range(size), most)
    assert len(set(sample)) == min(size, most)
    assert all(later - earlier <= size // most + 1 for earlier, later in zip(sample, [*sample[1:], size], strict=False))


def test_praise_complaints_and_disputes_are_shown_without_repeats(blender):
    verdicts = {own.question: own.verdict for own in blender}
    assert (verdicts["Is it easy to clean?"], verdicts["Does it leak?"]) == ("yes", "mixed")
    noise = {"Is it loud?": "yes", "Is it noisy?": "yes", "Is it quiet?": "no"}
    assert len(noise.items() & verdicts.items()) == len(noise.keys() & verdicts.keys()) == 1
    assert {piece.side for piece in by_question(blender)["Does it leak?"].evidence} == {"yes", "no"}
    counts = [own.tally["yes"] + own.tally["no"] for own in blender]
    assert counts == sorted(counts, reverse=True)


def test_a_click_gets_the_same_answer(qa, blender):
    for own in blender:
        answer = qa.ask(own.question, BLENDER, top_k=100)
        assert (answer.verdict, answer.tally) == (own.verdict, own.tally)
        assert own.evidence and all(piece in answer.evidence for piece in own.evidence)


def test_a_complaint_keeps_its_place_among_much_praise(qa):
    praise = [
        "It is easy to clean", "It is easy to use", "It is very lightweight", "It is well made", "It is very stylish",
        "It is easy to assemble", "The instructions are clear", "It is worth the money", "It is very compact",
        "It is waterproof",
    ]  # fmt: skip
    reviews = [f"{words}, {ending}." for words in praise for ending in ("I must say", "in my view", "for sure")]
    shown = qa.highlights([*reviews, "It rusted in a week.", "It is covered in rust."])
    assert len(shown) == MOST_SHOWN
    assert by_question(shown)["Does it rust?"].verdict == "yes"


def test_a_question_for_another_kind_of_product_is_not_shown(qa):
    reviews = ["This lens is soft in the corners.", "Pictures from this camera look soft.", "A very soft lens."]
    assert not [own.question for own in qa.highlights(reviews) if "soft" in own.question]


@pytest.mark.parametrize("reviews", [[], [""], ["It is easy to clean."], ["Das Gerät ist sehr laut und undicht."] * 3])
def test_too_little_to_go_by(qa, reviews):
    assert qa.highlights(reviews) == []


def test_an_answered_question_is_shown_once(qa):
    exchanges = [
        "Q: Does it work on 220 volts? A: Yes, it works on 220 volts.",
        "Q: Is the blender loud? A: Yes, it is very loud.",
        "Q: How tall is it? A: Ten inches.",
    ]
    shown = by_question(qa.highlights([*BLENDER, *({"text": text, "source": "answer"} for text in exchanges)]))
    assert shown["Does it work on 220 volts?"].verdict == "yes"
    assert "How tall is it?" not in shown
    assert sum(any(word in question for word in ("loud", "nois", "quiet")) for question in shown) == 1


def test_they_are_computed_once(qa, shop, path):
    assert shop.stored_highlights("1001") is None
    first = shop.highlights(product_id="1001")
    assert by_question(first)[CHARGER].verdict == "no"
    assert shop.stale_highlights() == ["1002", "1003"]
    later = MoEQA.load(store=path)
    later.model.featurize = None
    assert later.highlights(product_id="pebble-speaker") == first
    assert later.stored_highlights("1001") == (first, True)


def test_another_model_computes_its_own(shop, path):
    shop.highlights(product_id="1001")
    other = MoEQA.load(store=path)
    other.model.reader.fingerprint = "another"
    assert other.stored_highlights("1001") is None


def test_a_new_review_makes_them_stale(shop, path, cli, write):
    before = by_question(shop.highlights(product_id="1001"))[CHARGER].tally["no"]
    cli("index", write("new.csv", "product_id,text\n1001,It does not come with a charger.\n"), "--store", path)
    assert not shop.stored_highlights("1001").is_current
    assert by_question(shop.highlights(product_id="1001"))[CHARGER].tally["no"] == before + 1


def test_a_hidden_review_is_out_at_once(shop):
    quoted = by_question(shop.highlights(product_id="1001"))[CHARGER].evidence[0].review_id
    shop.store.hidden.add("1001", quoted)
    assert shop.stored_highlights("1001") is None
    assert quoted not in [piece.review_id for own in shop.highlights(product_id="1001") for piece in own.evidence]


def test_a_pin_wins_at_once_in_both_until_it_is_removed(shop):
    before = shop.highlights(product_id="1001")
    pin = shop.store.pins.add("1001", CHARGER, "Since June, it does.", "yes")
    stored = by_question(shop.stored_highlights("1001").highlights)[CHARGER]
    for answer in (stored, shop.ask(CHARGER, product_id="pebble-speaker")):
        assert (answer.verdict, [piece.source for piece in answer.evidence]) == ("yes", ["shop"])
    assert shop.ask(CHARGER, product_id="1003").verdict == "unknown"
    shop.store.pins.remove("1001", pin.number)
    assert shop.highlights(product_id="1001") == before


def test_a_store_that_cannot_be_written_keeps_them_in_memory(shop, monkeypatch, caplog):
    def refuse(*_):
        raise MoEQAError("attempt to write a readonly database")

    monkeypatch.setattr(shop.store.highlights, "put", refuse)
    shown = shop.highlights(product_id="1001")
    assert shown and shop.stored_highlights("1001") == (shown, True)
    assert "not saved" in caplog.text
    with pytest.raises(MoEQAError, match="readonly"):
        shop.store_highlights("1002")


def test_bad_requests(qa, shop):
    with pytest.raises(InputError, match="give reviews"):
        qa.highlights(product_id="1001")
    with pytest.raises(InputError, match="several products"):
        shop.highlights()
    with pytest.raises(UnknownProductError, match="did you mean"):
        shop.stored_highlights("100")


def test_the_command(cli, shop, path):
    assert cli("highlights", "--store", path, "--all")[:2] == (0, "Products brought up to date: 3.\n")
    assert shop.stale_highlights() == []
    assert f"{CHARGER} No" in cli("highlights", "--store", path, "--product", "1001")[1]
    printed = json.loads(cli("highlights", "--store", path, "--product", "1001", "--json")[1])
    assert printed == [own.to_dict() for own in shop.highlights(product_id="1001")]


def test_the_shops_questions_reach_a_running_reader_of_the_store(cli, shop, path, write):
    wet = "Does it survive getting wet?"
    before = shop.highlights(product_id="1001")
    table = write("own.csv", f"question,product_id\n{wet},pebble-speaker\nIs it red?,\nHow heavy is it?,\n")
    code, _, errors = cli("highlights", "--store", path, "--questions", table)
    assert code == 0 and "not a yes/no question: 'How heavy is it?'" in errors
    assert cli("highlights", "--store", path, "--list-questions")[1] == f"{wet}  [product '1001']\nIs it red?\n"
    assert shop.stored_highlights("1001") is None
    cli("highlights", "--store", path, "--clear-questions")
    assert shop.highlights(product_id="1001") == before


def test_the_shops_question_is_shown_where_the_reviews_settle_it(cli, shop, path, write):
    reviews = "product_id,text\n9,It floats on water.\n9,It floats in the pool.\n9,Mine floats nicely.\n"
    cli("index", write("new.csv", reviews), "--store", path)
    cli("highlights", "--store", path, "--questions", write("own.txt", "Does it float?\nIs it red?\n"))
    assert [(own.question, own.verdict) for own in shop.highlights(product_id="9")] == [("Does it float?", "yes")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question\nHow big is it?\n", "no yes/no questions"),
        ("question,product_id\nIs it red?,77\n", "no reviews of product '77'"),
        ("question\n" + "Is it red?\n" * 1001, "limit of 1,000"),
    ],
    ids=["open", "unknown product", "too many"],
)
def test_a_bad_file_of_questions_loses_nothing(cli, path, write, content, message):
    cli("highlights", "--store", path, "--questions", write("own.txt", "Does it float?\n"))
    code, _, errors = cli("highlights", "--store", path, "--questions", write("bad.csv", content))
    assert code == 1 and message in errors
    assert cli("highlights", "--store", path, "--list-questions")[1] == "Does it float?\n"
