"""The products in memory, ready to be searched."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from moeqa.ingest.reviews import Review
from moeqa.networks.runtime import Network
from moeqa.retrieve.experts import EncodedReview, ProductExperts, encode_reviews, with_positions_as_ids
from moeqa.store.database import Store

# In sentences. Large products have their own room, so that one of them does not push out all the small ones.
_CACHED_SENTENCES, _CACHED_PRODUCTS = 60_000, 200
_LARGE_FROM, _CACHED_LARGE_SENTENCES = 15_000, 1_200_000


class _Loaded(NamedTuple):
    revision: int
    product: ProductExperts

    @property
    def share_of_cache(self) -> int:
        """Small products are quick to load again, and thousands of them would only hold memory.

        A product past the room's size takes all of it, and so the latest always stays.
        """
        return min(max(self.product.size, _CACHED_SENTENCES // _CACHED_PRODUCTS), _CACHED_LARGE_SENTENCES)


class Shelf:
    """Safe to share between threads. One caller loads a product, and only that product's other callers wait."""

    def __init__(self, encoder: Network) -> None:
        self._encoder = encoder
        self._lock = threading.Lock()
        self._loading: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._small: LRUCache[Hashable, _Loaded] = LRUCache(_CACHED_SENTENCES, attrgetter("share_of_cache"))
        self._large: LRUCache[Hashable, _Loaded] = LRUCache(_CACHED_LARGE_SENTENCES, attrgetter("share_of_cache"))
        self._encoded: LRUCache[Hashable, EncodedReview] = LRUCache(_CACHED_SENTENCES, attrgetter("size"))

    def given(self, reviews: list[Review]) -> ProductExperts:
        numbered = tuple(with_positions_as_ids(reviews))
        with self._turn_at(numbered):
            return self._remembered(numbered, 0, lambda: ProductExperts(self._encode(numbered)))

    def stored(self, store: Store, name: str) -> ProductExperts:
        product_id, revision = store.product(name)
        if product := self._held(product_id, revision):
            return product
        with self._turn_at(product_id):
            # The revision may have changed during the wait.
            return self._remembered(product_id, store.revision(product_id), lambda: store.experts(product_id))

    def _turn_at(self, key: Hashable) -> threading.Lock:
        with self._lock:
            return self._loading.setdefault(key, threading.Lock())

    def _held(self, key: Hashable, revision: int) -> ProductExperts | None:
        with self._lock:
            loaded = self._small.get(key) or self._large.get(key)
        return loaded.product if loaded and loaded.revision == revision else None

    def _remembered(self, key: Hashable, revision: int, load: Callable[[], ProductExperts]) -> ProductExperts:
        if product := self._held(key, revision):
            return product
        with self._lock:  # an earlier revision makes room first
            self._small.pop(key, None)
            self._large.pop(key, None)
        product = load()
        with self._lock:
            (self._large if product.size >= _LARGE_FROM else self._small)[key] = _Loaded(revision, product)
        return product

    def _encode(self, reviews: tuple[Review, ...]) -> list[EncodedReview]:
        with self._lock:
            known = {key: self._encoded[key] for r in reviews if (key := (r.text, r.kind)) in self._encoded}
        fresh = encode_reviews([r for r in reviews if (r.text, r.kind) not in known], self._encoder)
        with self._lock:
            for encoded in fresh:
                key = encoded.review.text, encoded.review.kind
                known[key] = encoded
                with suppress(ValueError):  # too large to keep
                    self._encoded[key] = encoded
        return [replace(known[review.text, review.kind], review=review) for review in reviews]
