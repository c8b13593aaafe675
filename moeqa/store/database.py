"""Reading a store, and deleting from it."""

import json
import logging
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from moeqa.errors import InputError, several_products, unknown_product
from moeqa.ingest.reviews import REVIEW, Review
from moeqa.ingest.sentences import sentence_spans
from moeqa.networks.runtime import Network
from moeqa.retrieve.experts import EncodedReview, encode_reviews
from moeqa.store import sql
from moeqa.store.connection import StoreFile, folded
from moeqa.store.serving import review_in, with_distinct_ids

_log = logging.getLogger(__name__)


class _Stored(NamedTuple):
    number: int
    position: int
    encoder: str
    spans: str
    vectors: bytes
    review: Review


class Store:
    """Each call opens the file anew, so any thread may call, and another process's changes are seen at once.

    `encoder` is the one in use, or None for work that needs no vectors. A product goes by any of its names.
    """

    def __init__(self, path: str | Path, encoder: Network | None) -> None:
        self.file, self.encoder = StoreFile(path), encoder
        self.path, self._has_warned = self.file.path, False
        self.file.require()
        with self.file.transaction():
            pass

    def revision(self, product_id: str) -> int:
        with self.file.transaction() as database:
            return _product(database, product_id)[1]

    def only_product(self) -> str:
        with self.file.transaction() as database:
            some = [name for (name,) in database.execute(sql.SOME_PRODUCTS)]
        if len(some) != 1:
            raise several_products(some) if some else InputError(f"the store {self.path.name} holds no reviews")
        return str(some[0])

    def reviews(self, product_id: str) -> list[EncodedReview]:
        """Those that another encoder stored are encoded now, so that any model can use any store."""
        with self.file.transaction() as database:
            product = database.execute(sql.PRODUCT, (product_id,)).fetchone()
            rows = _rows(database, product[0]) if product else []
            stale = {row.number: row.review for row in rows if self.encoder and row.encoder != self.encoder.fingerprint}
            found = {row.number: _decode(row) for row in rows if row.number not in stale}
            if self.encoder and len({encoded.codes.shape[1] for encoded in found.values() if encoded.sentences}) > 1:
                raise sqlite3.DatabaseError("a review's vectors are cut short")
        if stale and self.encoder:
            found.update(zip(stale, encode_reviews(list(stale.values()), self.encoder), strict=True))
            if not self._has_warned and any(row.encoder for row in rows if row.number in stale):
                self._has_warned = True
                _log.warning(
                    "%s was indexed with another encoder, so a product's first answer is slow; "
                    "`moeqa index --store %s --reencode` ends that",
                    *[self.path] * 2,
                )
        return [found[row.number] for row in rows]

    def find_products(self, query: str = "", limit: int = 20) -> list[dict[str, Any]]:
        """Those with `query` in their title or a name, with their customers' reviews counted, most reviewed first."""
        with self.file.transaction() as database:
            rows = database.execute(sql.FIND_PRODUCTS, (query.strip(), limit, folded(query.strip()))).fetchall()
        return [dict(zip(("product_id", "name", "reviews"), row, strict=True)) for row in rows]

    def delete(self, product_id: str, review_id: str | None = None, kind: str = REVIEW) -> int:
        """A product or one review, with sentences and vectors, overwritten in the file. Returns how many reviews."""
        with self.file.transaction(write=True) as database:
            product = _product(database, product_id)[0]
            rows = _rows(database, product)
            if review_id is None:
                database.execute(sql.DELETE_NAMES, (product,))
            else:
                rows = [_chosen(rows, product_id, review_id, kind)]
            database.executemany(sql.DELETE_REVIEW, [(row.number,) for row in rows])
        return len(rows)


def _product(database: sqlite3.Connection, name: str) -> tuple[str, int]:
    """Its id and revision."""
    if row := database.execute(sql.PRODUCT, (name,)).fetchone():
        return row[0], row[1]
    raise unknown_product(name, (near for (near,) in database.execute(sql.NEAR_NAMES, (name,))))


def _rows(database: sqlite3.Connection, product_id: str) -> list[_Stored]:
    rows = database.execute(sql.REVIEWS, (product_id,)).fetchall()
    reviews = [review_in(dict(zip(sql.SERVED_COLUMNS, row[5:], strict=True))) for row in rows]
    reviews = with_distinct_ids(reviews, [row[1] for row in rows])
    return [_Stored._make((*row[:5], review)) for row, review in zip(rows, reviews, strict=True)]


def _chosen(rows: list[_Stored], product_id: str, label: str, kind: str) -> _Stored:
    alike = [row for row in rows if label.partition("~")[0] == str(row.review.id).partition("~")[0]]
    for row in alike:
        if row.review.kind == kind and label in (row.review.id, f"{row.review.id}~{row.position}"):
            return row
    others = [f"--review {row.review.id}" + f" --kind {row.review.kind}" * (row.review.kind != REVIEW) for row in alike]
    hint = f"; did you mean {' or '.join(others[:5])}?" if others else ""
    raise InputError(f"product {product_id!r} has no single {kind} {label!r}{hint}")


def encode(encoded: EncodedReview) -> dict[str, Any]:
    """The sentences as [start, end] spans of the text, and their vectors."""
    spans = sentence_spans(encoded.review.text, encoded.sentences)
    return {"sentences": json.dumps(spans, separators=(",", ":")), "vectors": encoded.codes.tobytes()}


def _decode(row: _Stored) -> EncodedReview:
    try:
        # No encoder has seen a text that was masked after it was stored.
        sentences = [row.review.text[start:end] for start, end in json.loads(row.spans)] if row.encoder else []
        codes = np.frombuffer(row.vectors if sentences else b"", np.int8)
        return EncodedReview(row.review, sentences, codes.reshape(len(sentences), -1 if sentences else 0))
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a review's sentences are unreadable") from error
