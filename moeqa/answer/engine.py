"""The public object."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from moeqa import limits
from moeqa.answer.compose import compose
from moeqa.answer.highlights import Highlight
from moeqa.answer.highlights.choosing import choose
from moeqa.answer.highlights.keeping import Keeper, Kept
from moeqa.answer.pins import pinned_answer
from moeqa.answer.results import Answer
from moeqa.answer.shelf import Shelf
from moeqa.errors import InputError, several_products, unknown_product
from moeqa.ingest.reviews import Review, reviews_from_values, text_of
from moeqa.ingest.values import parse_id
from moeqa.predict.folder import Model
from moeqa.retrieve.experts import ProductExperts
from moeqa.store.database import Store

Reviews = Iterable[str | Mapping[str, Any] | Review]


class MoEQA:
    """Safe to share between threads."""

    def __init__(self, model: Model, store: Store | None = None) -> None:
        self.model, self.store = model, store
        self._shelf = Shelf(model.encoder)
        self._pinned_highlight = lru_cache(maxsize=4096)(partial(pinned_answer, model))

    @classmethod
    def load(cls, folder: str | Path | None = None, store: str | Path | None = None) -> "MoEQA":
        """The shipped model or a trained folder, and optionally a store made by `moeqa index`."""
        model = Model(folder)
        return cls(model, None if store is None else Store(store, model.encoder))

    def ask(
        self,
        question: str,
        reviews: Reviews | None = None,
        product_id: str | None = None,
        top_k: int = 5,
        min_relevance: float | None = None,
        count_all: bool = False,
    ) -> Answer:
        """Answers from `reviews`, or from the store's pins and reviews of `product_id`.

        `count_all` completes the tally.
        """
        if not isinstance(top_k, Integral) or isinstance(top_k, bool) or not 1 <= int(top_k) <= limits.TOP_K:
            raise InputError(f"top_k must be a whole number from 1 to {limits.TOP_K}")
        if min_relevance is not None and not (isinstance(min_relevance, Real) and 0 <= min_relevance <= 1):
            raise InputError("min_relevance must be a number from 0 to 1")
        question, product = _clean_question(question), self.experts(reviews, product_id)
        pins = self._store.pins.of(self._stored_id(product_id)) if reviews is None else []
        pinned = pinned_answer(self.model, question, pins, product.reviews)
        return pinned or self._answer(product, question, top_k, min_relevance, count_all)

    def highlights(self, reviews: Reviews | None = None, product_id: str | None = None) -> list[Highlight]:
        """The questions that the reviews settle, most talked about first. A stored product's are computed once."""
        if reviews is not None:
            return self._choose(self.experts(reviews, product_id), [])
        product_id = self._stored_id(product_id)
        kept = self._keeper.get(product_id)
        return self._with_pins(
            product_id, kept.highlights if kept and kept.is_current else self._keeper.renew(product_id)
        )

    def stored_highlights(self, product_id: str | None = None) -> Kept | None:
        """Those that `highlights` or `store_highlights` last computed, without reading any review."""
        product_id = self._stored_id(product_id)
        kept = self._keeper.get(product_id)
        return kept and kept._replace(highlights=self._with_pins(product_id, kept.highlights))

    def stale_highlights(self) -> list[str]:
        """The products for which the store lacks current highlights, most reviewed first."""
        return self._keeper.stale()

    def store_highlights(self, product_id: str) -> None:
        """Computes them anew. Unlike `highlights`, it fails if the store cannot be written."""
        self._keeper.renew(self._stored_id(product_id), must_save=True)

    def score_answers(
        self, question: str, candidates: Iterable[str], reviews: Reviews | None = None, product_id: str | None = None
    ) -> list[float]:
        """A score for each candidate answer; higher is better, and none depends on the other candidates."""
        texts = list(candidates) if isinstance(candidates, Iterable) and not isinstance(candidates, str) else [None]
        if not all(isinstance(text, str) for text in texts):
            raise InputError("candidates must be a list of strings")
        question, answers = _clean_question(question), [text_of(text).replace("\n", " ") for text in texts]
        featured = self.model.featurize(question, self.experts(reviews, product_id), answers)
        return [round(score, 5) for score in self.model.predict(question, featured.features).answer_scores.tolist()]

    def _answer(
        self,
        product: ProductExperts,
        question: str,
        top_k: int,
        min_relevance: float | None = None,
        count_all: bool = False,
    ) -> Answer:
        # Only a lowered cut-off can ask for sentences past the model's shortlist.
        at_least = 0 if min_relevance is None else max(top_k, self.model.config.shortlist)
        featured = self.model.featurize(question, product, (), at_least, count_all)
        return compose(self.model, featured, top_k, min_relevance)

    def _choose(self, product: ProductExperts, own_questions: list[str]) -> list[Highlight]:
        return choose(self.model, product, own_questions, partial(self._answer, product, top_k=limits.TOP_K))

    def _with_pins(self, product_id: str, highlights: list[Highlight]) -> list[Highlight]:
        """Pins are laid over what is stored, so that a new one shows at once."""
        pins = tuple(self._store.pins.of(product_id))
        answers = (self._pinned_highlight(own.question, pins, own.tally["reviews"]) for own in highlights)
        return [
            Highlight.of(own.question, pinned) if pinned else own
            for own, pinned in zip(highlights, answers, strict=True)
        ]

    @cached_property
    def _keeper(self) -> Keeper:
        return Keeper(self.model, self._store, lambda name, own: self._choose(self.experts(None, name), own))

    @property
    def _store(self) -> Store:
        if self.store is None:
            raise InputError("give reviews, or load a store to ask by product id")
        return self.store

    def _stored_id(self, product_id: str | None) -> str:
        return parse_id(product_id) or self._store.only_product()

    def experts(self, reviews: Reviews | None, product_id: str | None) -> ProductExperts:
        """The product, ready to be searched. It stays in memory for the next question."""
        if reviews is None:
            return self._shelf.stored(self._store, self._stored_id(product_id))
        product_id = parse_id(product_id)
        return self._shelf.given(_of_one_product(list(reviews_from_values(reviews)), product_id))


def _clean_question(question: str) -> str:
    if not isinstance(question, str):
        raise InputError("the question must be a string")
    limits.require_within(len(question), limits.QUESTION_CHARS, "the question's length in characters")
    cleaned = text_of(question).replace("\n", " ")
    if not any(character.isalnum() for character in cleaned):
        raise InputError("the question is empty")
    return cleaned


def _of_one_product(reviews: list[Review], product_id: str | None) -> list[Review]:
    products = sorted({review.product_id for review in reviews if review.product_id is not None})
    if product_id is None and len(products) > 1:
        raise several_products(products)
    if product_id is None or not products:
        return reviews
    if product_id not in products:
        raise unknown_product(product_id, products)
    return [review for review in reviews if review.product_id == product_id]
