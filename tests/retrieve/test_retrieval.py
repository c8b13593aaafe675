import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.ingest.reviews import Review
from moeqa.retrieve.bm25 import BM25, Postings
from moeqa.retrieve.experts import EncodedReview, ProductExperts, encode_reviews
from moeqa.retrieve.search import Search
from moeqa.retrieve.terms import rouge_l, search_terms, words

TEXTS = st.lists(st.sampled_from("abcde"), max_size=12)


@given(TEXTS, TEXTS)
def test_rouge_l_agrees_with_the_textbook_recurrence(first, second):
    longest = np.zeros((len(first) + 1, len(second) + 1))
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            longest[i + 1, j + 1] = longest[i, j] + 1 if a == b else max(longest[i, j + 1], longest[i + 1, j])
    assert rouge_l(first, second) == pytest.approx(2 * longest[-1, -1] / max(len(first) + len(second), 1))


@given(st.lists(TEXTS.filter(len), min_size=1, max_size=6))
def test_bm25_agrees_with_the_formula(documents):
    query, mean_length = set(documents[0]), np.mean([len(document) for document in documents])
    having = {term: sum(term in document for document in documents) for term in query}
    idf = {term: math.log(1 + (len(documents) - n + 0.5) / (n + 0.5)) for term, n in having.items()}
    expected = [
        sum(idf[t] * d.count(t) * 2.5 / (d.count(t) + 1.5 * (0.25 + 0.75 * len(d) / mean_length)) for t in query)
        for d in documents
    ]
    postings = Postings()
    for document in documents:
        postings.add(document)
    assert BM25(postings.arrays()).scores(query) * sum(idf.values()) == pytest.approx(expected, rel=1e-4)


def test_spellings_of_an_identifier_share_terms():
    assert search_terms(words("the PS4")) == search_terms(words("a ps 4")) == ["ps", "4", "ps4"]


def test_one_long_review_cannot_fill_the_shortlist(qa):
    long = " ".join(f"The battery lasts {hours} hours." for hours in range(20))
    experts = ProductExperts(encode_reviews([Review(long), Review("It dies fast.")], qa.model.encoder))
    shortlist = Search(experts, ["batteri"], qa.model.encoder(["How is the battery?"])[0]).shortlist(4)
    assert len(shortlist) == 4
    assert "It dies fast." in [experts.experts[row].text for row in shortlist]


def test_the_shortlist_ends_where_relevance_falls_off(qa):
    texts = [f"The battery lasts {n} hours." for n in range(8)] + [f"Shipping took {n} days." for n in range(20)]
    experts = ProductExperts(encode_reviews(list(map(Review, texts)), qa.model.encoder))

    def search(question):
        return Search(experts, search_terms(words(question)), qa.model.encoder([question])[0])

    battery = search("How is the battery?")
    assert battery.shortlist(12, 0.4) == battery.best(20)[:8]
    assert len(search("Is it kosher?").shortlist(12, 0.4)) == 6


@given(st.integers(0, 2500), st.integers(1, 40), st.integers(0, 9))
def test_the_search_agrees_with_a_plain_sort(size, width, seed):
    random = np.random.default_rng(seed)
    codes = random.choice(np.array([-127, -40, 90, 127], np.int8), (size, width))
    reviews = [EncodedReview(Review(f"{n:04}"), [f"{n:04}"], codes[n : n + 1]) for n in range(size)]
    question = random.choice([-1.0, 1.0], width) / math.sqrt(width)
    search = Search(ProductExperts(reviews), [], question)
    cosines = codes @ question / np.linalg.norm(codes, axis=1)
    assert cosines[search.best(30)] == pytest.approx(np.sort(cosines)[::-1][:30], abs=1e-5)
    assert search.found(search.best(30)).cosine == pytest.approx(cosines[search.best(30)], abs=1e-5)
    assert set(np.flatnonzero(cosines > 0.2501)) <= set(search.candidates()) <= set(np.flatnonzero(cosines > 0.2499))
    assert list(search.candidates(besides=search.best(3))) == list(search.candidates()[3:])
