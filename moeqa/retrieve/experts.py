"""A product's distinct sentences, each an expert, and the voices that wrote them."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Self, overload

import numpy as np

from moeqa.ingest.reviews import DESCRIPTION, REVIEW, Review
from moeqa.networks.runtime import Network
from moeqa.retrieve.bm25 import BM25, Postings, grouped
from moeqa.retrieve.codes import codes_of, lengths
from moeqa.retrieve.pacing import politely
from moeqa.retrieve.terms import search_terms, words

_TOO_LONG_FOR_CHANCE = 200  # characters
_SENTENCES_AT_ONCE = 8192

Arrays = dict[str, np.ndarray]
SplitReview = tuple[Review, Sequence[str]]


@dataclass(frozen=True)
class EncodedReview:
    review: Review
    sentences: Sequence[str]
    codes: np.ndarray  # [sentences, D] int8: the vectors' directions

    @property
    def size(self) -> int:
        """Its share of a cache, in sentences."""
        return 1 + len(self.sentences) + len(self.review.text) // 1000


def encode_reviews(
    reviews: Sequence[Review], encoder: Network, sentences: Sequence[Sequence[str]] | None = None
) -> list[EncodedReview]:
    sentences = [review.sentences() for review in reviews] if sentences is None else sentences
    rows = {text: row for row, text in enumerate(dict.fromkeys(text for own in sentences for text in own))}
    texts = list(rows)
    starts = range(0, len(texts) or 1, _SENTENCES_AT_ONCE)
    codes = np.concatenate([codes_of(encoder(texts[start : start + _SENTENCES_AT_ONCE])) for start in starts])
    return [
        EncodedReview(review, own, codes[[rows[text] for text in own]])
        for review, own in zip(reviews, sentences, strict=True)
    ]


def with_positions_as_ids(reviews: Sequence[Review]) -> list[Review]:
    return [replace(r, id=str(position)) if r.id is None else r for position, r in enumerate(reviews)]


@dataclass(frozen=True, slots=True)
class Expert:
    review: Review
    sentences: Sequence[str]  # all of the review's
    position: int
    voices: list[int]  # of all who wrote it; `review` is the first one's

    @property
    def text(self) -> str:
        return self.sentences[self.position]


def _canonical_key(encoded: EncodedReview, place: int) -> tuple[str, str, int]:
    review = encoded.review
    return review.text, repr((review.rating, review.helpful_votes, review.source, review.reviewer, review.id)), place


def _writer(place: int, review: Review) -> object:
    """Unnamed customers can share a few words, but a long text that comes twice is one review."""
    if review.kind == DESCRIPTION:
        return None  # however many rows it has
    return review.reviewer or ((review.text,) if len(review.text) >= _TOO_LONG_FOR_CHANCE else place)


class Experts(Sequence[Expert]):
    """Each is made when it is asked for, since a question reads few of them."""

    def __init__(self, arrays: Arrays, texts: Sequence[SplitReview]) -> None:
        self._texts, self._places, self._positions = texts, arrays["places"], arrays["positions"]
        self._voices, self._starts = arrays["voices"], arrays["voice_starts"]

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, row: int) -> Expert: ...
    @overload
    def __getitem__(self, row: slice) -> list[Expert]: ...
    def __getitem__(self, row: int | slice) -> Expert | list[Expert]:
        rows = range(len(self))[row]
        return self._expert(rows) if isinstance(rows, int) else list(map(self._expert, rows))

    def first_voices(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self._voices[self._starts[rows]])

    def _expert(self, row: int) -> Expert:
        review, sentences = self._texts[self._places[row]]
        voices = self._voices[self._starts[row] : self._starts[row + 1]].tolist()
        return Expert(review, sentences, int(self._positions[row]), voices)


class ProductExperts:
    """The order of the reviews changes nothing here. A sentence that many voices wrote is one expert.

    `arrays` and `texts` are all that it holds, so a store can save them.
    """

    def __init__(self, reviews: Sequence[EncodedReview]) -> None:
        ordered = [reviews[place] for *_, place in sorted(map(_canonical_key, politely(reviews), count()))]
        self._hold(_arrays_of(ordered), [(encoded.review, encoded.sentences) for encoded in ordered])

    @classmethod
    def restored(cls, arrays: Arrays, texts: Sequence[SplitReview]) -> Self:
        product = cls.__new__(cls)
        product._hold(arrays, texts)
        return product

    def _hold(self, arrays: Arrays, texts: Sequence[SplitReview]) -> None:
        self.arrays, self.texts = arrays, texts
        self.size, self.reviews = map(int, arrays["totals"])
        self.customers: set[int] = set(arrays["customers"].tolist())
        self.experts, self.bm25 = Experts(arrays, texts), BM25(arrays)

    def passing(self, test: Callable[[str], bool]) -> np.ndarray:
        """The rows whose text passes a test. They are found once, and join `arrays` under the function's name."""
        if (name := f"passing {test.__name__}") not in self.arrays:
            self.arrays[name] = np.flatnonzero([test(expert.text) for expert in politely(self.experts)])
        return self.arrays[name]


def _arrays_of(reviews: Sequence[EncodedReview]) -> Arrays:
    width = max((encoded.codes.shape[1] for encoded in reviews if encoded.sentences), default=0)
    codes = np.empty((sum(len(encoded.sentences) for encoded in reviews), width), np.int8)
    writers: dict[object, int] = {}
    rows: dict[str, int] = {}
    postings, customers = Postings(), set()
    places, positions, said, voices = (array("i") for _ in range(4))
    for place, encoded in enumerate(politely(reviews)):
        review = encoded.review
        voice = writers.setdefault((review.kind, _writer(place, review)), len(writers))
        if review.kind == REVIEW:
            customers.add(voice)
        for position, text in enumerate(encoded.sentences):
            own_words = words(text)
            # "Leaks? No." is not "Leaks no".
            row = rows.setdefault(" ".join(own_words) + "?" * text.count("?"), len(rows))
            if row == len(places):
                places.append(place)
                positions.append(position)
                postings.add(search_terms(own_words))
                codes[row] = encoded.codes[position]
            said.append(row)
            voices.append(voice)
    counted = sum(encoded.review.kind == REVIEW and bool(encoded.review.text) for encoded in reviews)
    return postings.arrays() | {
        "totals": np.array([sum(encoded.size for encoded in reviews), counted], np.int64),
        "customers": np.array(sorted(customers), np.int32),
        "codes": codes[: len(rows)],
        "code_lengths": lengths(codes[: len(rows)]),
        "places": np.array(places, np.int32),
        "positions": np.array(positions, np.int32),
        "voices": np.array(voices, np.int32)[np.argsort(said, kind="stable")],
        "voice_starts": grouped(np.array(said, np.intp), len(rows)),
    }
