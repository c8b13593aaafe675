import pytest

from moeqa.answer import pins
from moeqa.answer.pins import pinned_answer
from moeqa.store.pins import Pin


def pin(question, answer="No, it hums.", verdict="no", number=1):
    return Pin(number, "1001", question, answer, verdict, "2026-01-31")


@pytest.fixture
def judged(monkeypatch):
    """Gives every pin one likeness, so that what follows from it is tested apart from the matcher."""
    return lambda likeness: monkeypatch.setattr(pins, "alike", lambda _, others: [(0, likeness)])


def test_the_shop_answers_and_is_no_customer(qa):
    answer = pinned_answer(qa.model, "is it LOUD", [pin("Is it heavy?", number=2), pin("Is it loud?")], 7)
    (piece,) = answer.evidence
    assert (answer.verdict, answer.p_yes) == (piece.side, piece.p_yes) == ("no", 0)
    assert answer.tally == {"yes": 0, "no": 0, "reviews": 7, "complete": False}
    assert (piece.source, piece.review_id, piece.date) == ("shop", "pin-1", "2026-01-31")
    assert piece.review_text[piece.start :] == piece.text == "No, it hums."


def test_a_pin_without_a_verdict_takes_no_side(qa):
    answer = pinned_answer(qa.model, "Is it loud?", [pin("Is it loud?", "That depends.", None)], 7)
    assert (answer.verdict, answer.p_yes, answer.evidence[0].side) == ("answered", 0.5, None)


def test_an_open_pin_has_no_side_even_if_one_was_stored(qa):
    answer = pinned_answer(qa.model, "How loud is it?", [pin("How loud is it?")], 7)
    assert (answer.verdict, answer.p_yes, answer.tally, answer.evidence[0].side) == ("answered", None, None, None)


def test_the_opposite_question_gets_the_other_side_and_the_pins_own_question(qa, judged):
    judged("opposite")
    answer = pinned_answer(qa.model, "Is it quiet?", [pin("Is it loud?")], 7)
    (piece,) = answer.evidence
    assert (answer.verdict, answer.p_yes, piece.side) == ("yes", 1, "yes")
    assert piece.text == piece.snippet == "Q: Is it loud?\nA: No, it hums."


def test_what_has_no_side_is_not_reversed(qa, judged):
    judged("opposite")
    assert pinned_answer(qa.model, "Is it quiet?", [pin("Is it loud?", verdict=None)], 7) is None
    assert pinned_answer(qa.model, "What is good about it?", [pin("What is bad about it?")], 7) is None


@pytest.mark.parametrize(
    ("pinned", "asked"),
    [
        ("Does it fit a D3300?", "Does it fit a D3200?"),
        ("Does it fit a D3300?", "Does it fit?"),
        ("Does it fit an iPhone 6?", "Does it fit an iPhone 6+?"),
        ("Does it fit?", "Does it fit? I have a D3300."),
        ("Does it fit a 15 inch laptop?", "Does it fit a 15.4 inch laptop?"),
        ("Does it hold 1.5 lbs?", "Does it hold 1/5 lbs?"),
        ("Does it sleep two people?", "Does it sleep four people?"),
        ("Does it sleep one person?", "Does it sleep 3 people?"),
        ("Does it film in 720p?", "Does it film in 1080p?"),
        ("Does it fit the second generation?", "Does it fit the third generation?"),
        ("Does it last a day?", "Does it last a week?"),
        ("Is it loud?", "How loud is it?"),
        ("Is it loud?", "Is it loud and heavy?"),
        ("Is it loud?", "Is it loud? Bulky?"),
    ],
)
def test_particulars_must_match_whatever_the_matcher_says(qa, judged, pinned, asked):
    judged("same")
    assert pinned_answer(qa.model, asked, [pin(pinned)], 7) is None


@pytest.mark.parametrize(
    ("pinned", "asked"),
    [
        ("Does it work on a PS4?", "Will this one work with my PlayStation 4?"),
        ("Is the cord 6 ft?", "Is the cord 72 inches?"),
        ("Does it sleep two people?", "Can 2 people sleep in it?"),
        ("Is it loud?", "Is it noisy or not?? Thanks"),
    ],
)
def test_particulars_match_however_they_are_spelled(qa, judged, pinned, asked):
    judged("same")
    assert pinned_answer(qa.model, asked, [pin(pinned)], 7).verdict == "no"


def test_a_second_question_is_handed_back(qa):
    answer = pinned_answer(qa.model, "Is it loud? Does it leak?", [pin("Is it loud?")], 7)
    assert answer.analysis["other_questions"] == ["Does it leak?"]
    assert pinned_answer(qa.model, "Does it leak? Is it loud?", [pin("Is it loud?")], 7) is None


@pytest.mark.parametrize(
    ("asked", "verdict"),
    [("is it noisy", "no"), ("Is it quiet?", "yes"), ("Is it heavy?", None), ("Does it come in blue?", None)],
)
def test_the_matcher_tells_a_rewording_from_an_opposite_and_another_subject(qa, asked, verdict):
    answer = pinned_answer(qa.model, asked, [pin("Is it loud?")], 7)
    assert (answer and answer.verdict) == verdict
