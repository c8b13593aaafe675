"""The tally, with the shipped weights."""

import pytest

from moeqa.analyse.harm import side_of_harm

QUESTION = "Does it leak?"
PLACES = [
    f"{where} {day}" for where in ("in my bag", "at work", "in the car") for day in ("today", "on day two", "twice")
]
LEAKS = [f"{opening} {place}." for opening in ("Water seeped out", "The lid dripped") for place in PLACES]
SEALED = ["It does not leak.", "No leaks.", "It never leaks."]


def counts(answer):
    return answer.verdict, answer.tally["yes"], answer.tally["no"]


def test_forty_people_in_the_same_words_are_forty(qa):
    answer = qa.ask(QUESTION, ["It leaks."] * 40 + SEALED)
    assert (answer.verdict, answer.tally) == ("yes", {"yes": 40, "no": 3, "reviews": 43, "complete": True})
    assert [piece.text for piece in answer.evidence].count("It leaks.") == 1
    assert answer.p_yes > 0.5


def test_one_person_who_writes_ten_times_is_one_and_on_one_side(qa):
    own = [{"text": text, "reviewer_id": "ann"} for text in ["It leaks."] * 10 + LEAKS[:2] + ["It hardly ever leaks."]]
    assert counts(qa.ask(QUESTION, own)) == ("yes", 1, 0)


def test_a_long_review_that_comes_twice_is_one(qa):
    assert counts(qa.ask(QUESTION, ["It leaks. " + "I bought the green one for my daily walk. " * 6] * 2)) == (
        "yes",
        1,
        0,
    )


def test_a_description_testifies_but_is_no_customer(qa):
    answer = qa.ask("Is it dishwasher safe?", [{"text": "Dishwasher safe.", "source": "description"}])
    assert (*counts(answer), answer.tally["reviews"]) == ("yes", 0, 0, 0)


def test_the_side_that_echoes_the_question_cannot_crowd_the_other_out(qa):
    echoes = [f"It does not leak {place}." for place in PLACES] + SEALED
    reviews = echoes + LEAKS * 3 + [f"My flask leaked {place}." for place in PLACES] * 2
    assert qa.ask(QUESTION, reviews).verdict in ("yes", "mixed")


def test_count_all_completes_the_tally(qa):
    reviews = [f"It leaked on day {day}." for day in range(1, 41)] + SEALED[:1]
    quick, whole = (qa.ask(QUESTION, reviews, count_all=count_all) for count_all in (False, True))
    assert not quick.tally["complete"]
    assert quick.tally["yes"] < 40
    assert (*counts(whole), whole.tally["complete"]) == ("yes", 40, 1, True)


def test_an_open_question_has_no_tally(qa):
    assert qa.ask("How big is it?", SEALED).tally is None


def test_one_report_of_harm_among_many_reviews_bars_a_yes(qa):
    reviews = [f"It is perfectly safe for my {age} year old." for age in range(2, 40)]
    assert qa.ask("Is it safe for children?", reviews).verdict == "yes"
    harm = "A wheel came off and she nearly choked on it."
    for options in ({}, {"min_relevance": 0.9}):
        answer = qa.ask("Is it safe for children?", [*reviews, harm], **options)
        assert answer.verdict == "mixed"
        assert [piece.text for piece in answer.evidence if piece.side == "no"] == [harm]


def test_a_word_of_harm_is_not_a_report(qa):
    reviews = ["Totally safe for my sensitive skin.", "No rash at all.", "My old phone battery died."]
    assert qa.ask("Is it safe for sensitive skin?", reviews).verdict == "yes"


@pytest.mark.parametrize(
    ("question", "side"),
    [
        ("Is this safe?", "no"),
        ("ok for someone with a nut allergy?", "no"),
        ("Is it a choking hazard?", "yes"),
        ("Is it non-toxic?", "no"),
        ("Is it dishwasher safe?", None),
        ("Does the safe come with a key?", None),
        ("Is it good for travel?", None),
    ],
)
def test_questions_of_safety(question, side):
    assert side_of_harm(question) == side
