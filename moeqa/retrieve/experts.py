"""A product's distinct sentences, each an expert, and the voices that wrote them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from moeqa.ingest.reviews import DESCRIPTION, REVIEW, Review
from moeqa.networks.runtime import Network
from moeqa.retrieve.bm25 import BM25
from moeqa.retrieve.terms import search_terms, words

_TOO_LONG_FOR_CHANCE = 200  # characters
_SENTENCES_AT_ONCE = 8192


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
    codes = np.concatenate([_codes(encoder(texts[start : start + _SENTENCES_AT_ONCE])) for start in starts])
    return [
        EncodedReview(review, own, codes[[rows[text] for text in own]])
        for review, own in zip(reviews, sentences, strict=True)
    ]


def _codes(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max(1, keepdims=True, initial=1e-9))), np.int8)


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


def _canonical_order(encoded: EncodedReview) -> tuple[str, str]:
    review = encoded.review
    return review.text, repr((review.rating, review.helpful_votes, review.source, review.reviewer, review.id))


def _writer(place: int, review: Review) -> object:
    """Unnamed customers can share a few words, but a long text that comes twice is one review."""
    if review.kind == DESCRIPTION:
        return None  # however many rows it has
    return review.reviewer or ((review.text,) if len(review.text) >= _TOO_LONG_FOR_CHANCE else place)


class ProductExperts:
    """The order of the reviews changes nothing here. A sentence that many voices wrote is one expert."""

    def __init__(self, reviews: Sequence[EncodedReview]) -> None:
        self.size = sum(encoded.size for encoded in reviews)
        self.reviews = sum(encoded.review.kind == REVIEW and bool(encoded.review.text) for encoded in reviews)
        self.customers: set[int] = set()
        voices: dict[object, int] = {}
        by_wording: dict[str, Expert] = {}
        documents, codes = [], []
        for place, encoded in enumerate(sorted(reviews, key=_canonical_order)):
            review = encoded.review
            voice = voices.setdefault((review.kind, _writer(place, review)), len(voices))
            if review.kind == REVIEW:
                self.customers.add(voice)
            for position, text in enumerate(encoded.sentences):
                own_words = words(text)
                # "Leaks? No." is not "Leaks no".
                wording = " ".join(own_words) + "?" * text.count("?")
                if wording not in by_wording:
                    by_wording[wording] = Expert(review, encoded.sentences, position, [])
                    documents.append(search_terms(own_words))
                    codes.append(encoded.codes[position])
                by_wording[wording].voices.append(voice)
        self.experts = list(by_wording.values())
        self.bm25 = BM25(documents)
        self.vectors = np.array(codes, np.float32)
        self.vectors /= np.linalg.norm(self.vectors, axis=-1, keepdims=True).clip(1e-9)
