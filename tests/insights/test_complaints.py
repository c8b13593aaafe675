import pytest

from moeqa.ingest.reviews import reviews_from_values
from moeqa.insights import complaints
from moeqa.insights.complaints import find_complaints
from moeqa.retrieve.experts import encode_reviews

REVIEWS = [
    {"id": "a", "text": "Nice color. The lid leaks badly. It leaks all over my bag.", "rating": 1},
    {"id": "b", "text": "It leaks every time I use it.", "rating": 2},
    {"id": "c", "text": "It never leaks.", "rating": 4},
    {"id": "d", "text": "Perfect, and the one I had before leaks.", "rating": 5},
    {"id": "e", "text": "It stopped working after a month."},
    {"text": "Warning: it leaks if the lid is loose.", "source": "description"},
]


@pytest.fixture
def complaints_in(qa):
    return lambda values: find_complaints(
        qa.model.reader, encode_reviews(list(reviews_from_values(values)), qa.model.encoder)
    )


def test_each_review_that_complains_counts_once(complaints_in):
    found = complaints_in(REVIEWS)
    ids = [(own.name, sorted(quote.review.id for quote in own.quotes)) for own in found.commonest]
    assert ids == [("Leaks", ["a", "b"]), ("Stops working", ["e"])]
    assert (found.reviews, found.complete) == (5, True)


def test_among_many_reviews_one_is_no_pattern(complaints_in):
    found = complaints_in(REVIEWS + [f"I have {number} of them." for number in range(20)])
    assert [own.name for own in found.commonest] == ["Leaks"]


def test_the_reading_is_bounded_and_the_faults_share_it(complaints_in, monkeypatch):
    monkeypatch.setattr(complaints, "_SENTENCES_READ", 4)
    found = complaints_in([f"It leaks badly, on day {number} too." for number in range(9)] + REVIEWS[4:])
    assert [(own.name, len(own.quotes)) for own in found.commonest] == [("Leaks", 3), ("Stops working", 1)]
    assert not found.complete


@pytest.mark.parametrize("values", [[], ["Lovely."]])
def test_no_complaints(complaints_in, values):
    assert complaints_in(values).commonest == []
