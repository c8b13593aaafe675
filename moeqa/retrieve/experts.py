"""A product's distinct sentences, each an expert, and the shortlist for a question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from moeqa.networks.runtime import Network
from moeqa.read.reviews import Review
from moeqa.retrieve.bm25 import BM25
from moeqa.retrieve.terms import search_terms, words

_BM25_WEIGHT = 0.3
_SENTENCES_A_VOICE = 2
_ALWAYS_READ = 6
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
    voice: int  # one for each reviewer, or else each review

    @property
    def text(self) -> str:
        return self.sentences[self.position]


@dataclass(frozen=True)
class Shortlist:
    experts: list[Expert]
    vectors: np.ndarray
    bm25: np.ndarray
    cosine: np.ndarray
    heard: int  # this many, from the top, join the mixture


def _canonical_order(encoded: EncodedReview) -> tuple[str, str]:
    review = encoded.review
    return review.text, repr((review.rating, review.helpful_votes, review.source, review.reviewer, review.id))


class ProductExperts:
    """Neither the order of the reviews nor copies of a sentence change anything here."""

    def __init__(self, reviews: Sequence[EncodedReview]) -> None:
        self.experts: list[Expert] = []
        self.size = sum(encoded.size for encoded in reviews)
        voices: dict[object, int] = {}
        seen: set[str] = set()
        documents, codes = [], []
        for encoded in sorted(reviews, key=_canonical_order):
            review = encoded.review
            voice = voices.setdefault(review.reviewer or (review.text,), len(voices))
            for position, text in enumerate(encoded.sentences):
                own_words = words(text)
                if (wording := " ".join(own_words) + "?" * text.endswith("?")) not in seen:
                    seen.add(wording)
                    self.experts.append(Expert(review, encoded.sentences, position, voice))
                    documents.append(search_terms(own_words))
                    codes.append(encoded.codes[position])
        self._bm25 = BM25(documents)
        self._vectors = np.array(codes, np.float32)
        self._vectors /= np.linalg.norm(self._vectors, axis=-1, keepdims=True).clip(1e-9)

    def shortlist(
        self, terms: Sequence[str], vector: np.ndarray, size: int, floor: float = 0, at_least: int = 0
    ) -> Shortlist:
        """The best by BM25 and cosine together, ending early below `floor`. `at_least` only appends to it."""
        vectors = self._vectors.reshape(-1, len(vector))
        # einsum, since BLAS would start threads that then spin against the reader's.
        bm25, cosine = self._bm25.scores(terms), np.einsum("nd,d->n", vectors, vector)
        fused = cosine + _BM25_WEIGHT * bm25
        order = np.argsort(-fused, kind="stable")[:2000]
        spoken: Counter[int] = Counter()
        chosen: list[int] = []
        deferred: list[int] = []
        for row in order.tolist():
            if len(chosen) == max(size, at_least):
                break
            voice = self.experts[row].voice
            spoken[voice] += 1
            (chosen if spoken[voice] <= _SENTENCES_A_VOICE else deferred).append(row)
        rows = chosen + deferred
        heard = [row for rank, row in enumerate(rows[:size]) if rank < _ALWAYS_READ or not floor or fused[row] >= floor]
        rows = list(dict.fromkeys(heard + rows))[: max(len(heard), at_least)]
        return Shortlist([self.experts[row] for row in rows], vectors[rows], bm25[rows], cosine[rows], len(heard))
