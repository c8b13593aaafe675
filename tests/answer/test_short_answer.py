import csv
import io

import pytest

QUESTION = "How long is the cord?"
AGREEING = ["The cord is about six feet long.", "It comes with a 6 ft cord.", "The cord measures 72 inches."]


def test_the_value_that_most_give_is_quoted_from_the_evidence(qa):
    answer = qa.ask(QUESTION, [*AGREEING, "The cord is 3 feet long.", "Lovely colour."])
    assert answer.short_answer in ("about six feet long", "6 ft", "72 inches")
    assert any(answer.short_answer in piece.text for piece in answer.evidence)


@pytest.mark.parametrize("top_k", [1, 2])
def test_nothing_is_quoted_that_is_not_shown(qa, top_k):
    answer = qa.ask(QUESTION, [*AGREEING, "The length of the cord is 3 feet.", "The cord is very long."], top_k=top_k)
    shown = " ".join(piece.text for piece in answer.evidence)
    assert answer.short_answer in shown if answer.short_answer else top_k == 1


@pytest.mark.parametrize(
    "reviews",
    [
        ["The cord is 3 feet long.", "The cord is 10 feet long."],
        ["The cord is long enough.", "It weighs 6 pounds."],
        ["The cord is fine and the hose is 6 feet long."],
        [{"text": "The cord is 3 feet long.", "reviewer_id": "a"}, {"text": "The cord is 3 ft.", "reviewer_id": "a"},
         {"text": "The cord is 10 feet long.", "reviewer_id": "b"}],
    ],
)  # fmt: skip
def test_there_is_none_without_a_majority_on_the_thing_asked(qa, reviews):
    assert qa.ask(QUESTION, reviews).short_answer is None


def test_customers_who_wrote_the_same_sentence_each_count(qa):
    reviews = ["The cord is 3 feet long."] * 3 + AGREEING[:2]
    assert qa.ask(QUESTION, reviews).short_answer == "3 feet long"


def test_a_yes_no_question_has_none(qa):
    assert qa.ask("Is the cord long?", AGREEING).short_answer is None


def test_the_command_shows_it_in_text_and_in_the_table(cli, write):
    reviews = write("reviews.csv", "text\nThe cord is about six feet long.\n")
    assert cli("ask", QUESTION, "--reviews", reviews)[1].startswith("From the reviews: about six feet long\n")
    table = cli("ask", "--questions", write("asked.csv", f"question\n{QUESTION}\n"), "--reviews", reviews)[1]
    assert next(csv.DictReader(io.StringIO(table)))["short_answer"] == "about six feet long"


def test_start_marks_the_sentence_and_not_an_earlier_copy_of_its_words(qa):
    review = "🙂 The ad says nobody thinks It leaks. It leaks."
    pieces = qa.ask("Does it leak?", [review], min_relevance=0).evidence
    assert {piece.text: piece.start for piece in pieces} == {review[:-10]: 0, "It leaks.": len(review) - 9}
