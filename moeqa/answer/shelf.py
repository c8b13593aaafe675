"""The products in memory, ready to be searched."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from cachetools import LRUCache

from moeqa.ingest.reviews import Review
from moeqa.networks.runtime import Network
from moeqa.retrieve.experts import EncodedReview, ProductExperts, encode_reviews, with_positions_as_ids
from moeqa.store.database import Store

_CACHED_SENTENCES, _CACHED_PRODUCTS = 60_000, 200


def _share_of_cache(product: ProductExperts) -> int:
    """Small products are quick to load again, and thousands of them would only hold memory."""
    return max(product.size, _CACHED_SENTENCES // _CACHED_PRODUCTS)


class Shelf:
    """Safe to share between threads."""

    def __init__(self, encoder: Network) -> None:
        self._encoder = encoder
        self._lock = threading.Lock()
        self._products: LRUCache[Hashable, ProductExperts] = LRUCache(_CACHED_SENTENCES, _share_of_cache)
        self._encoded: LRUCache[Hashable, EncodedReview] = LRUCache(_CACHED_SENTENCES, attrgetter("size"))

    def given(self, reviews: list[Review]) -> ProductExperts:
        numbered = tuple(with_positions_as_ids(reviews))
        return self._remembered(numbered, lambda: self._encode(numbered))

    def stored(self, store: Store, product_id: str) -> ProductExperts:
        return self._remembered((product_id, store.revision(product_id)), lambda: store.reviews(product_id))

    def _remembered(self, key: Hashable, load: Callable[[], list[EncodedReview]]) -> ProductExperts:
        with self._lock:
            experts = self._products.get(key)
        if experts is None:
            experts = ProductExperts(load())
            with self._lock:
                if experts.size > self._products.maxsize:  # the latest product always stays, however large
                    self._products = LRUCache(experts.size, self._products.getsizeof)
                self._products[key] = experts
        return experts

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
