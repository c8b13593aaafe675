"""A product and its stored rows, within a transaction."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from moeqa.errors import InputError, unknown_product
from moeqa.ingest.reviews import REVIEW, Review
from moeqa.ingest.sentences import sentence_spans
from moeqa.retrieve.experts import EncodedReview
from moeqa.retrieve.pacing import politely
from moeqa.store import sql
from moeqa.store.serving import review_in, with_distinct_ids


class Stored(NamedTuple):
    number: int
    position: int
    hidden: int | None
    encoder: str
    spans: str
    vectors: bytes
    review: Review


def product_named(database: sqlite3.Connection, name: str) -> tuple[str, int]:
    """Its id and revision."""
    if row := database.execute(sql.PRODUCT, (name,)).fetchone():
        return row[0], row[1]
    raise unknown_product(name, (near for (near,) in database.execute(sql.NEAR_NAMES, (name,))))


def id_of(database: sqlite3.Connection, name: str) -> str:
    """A product that is gone goes by the id that it had."""
    return str((database.execute(sql.PRODUCT, (name,)).fetchone() or [name])[0])


def rows_of(database: sqlite3.Connection, product_id: str) -> list[Stored]:
    return _parsed(database.execute(sql.REVIEWS, (product_id,)).fetchall())


def shown_rows(database: sqlite3.Connection, product_id: str) -> list[Stored]:
    """All but the hidden. It ends the transaction, since a large product's would keep writers waiting."""
    rows = database.execute(sql.REVIEWS, (product_id,)).fetchall()
    database.commit()
    return [row for row in _parsed(rows) if not row.hidden]


def _parsed(rows: list[Any]) -> list[Stored]:
    reviews = [review_in(dict(zip(sql.SERVED_COLUMNS, row[6:], strict=True))) for row in politely(rows)]
    reviews = with_distinct_ids(reviews, [row[1] for row in rows])
    return [Stored._make((*row[:6], review)) for row, review in zip(rows, reviews, strict=True)]


def labelled(rows: list[Stored], product_id: str, label: str, kind: str) -> Stored:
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


def decoded(rows: Sequence[Stored]) -> list[EncodedReview]:
    reviews = [_decode(row) for row in politely(rows)]
    widths = {(row.encoder, own.codes.shape[1]) for row, own in zip(rows, reviews, strict=True) if own.sentences}
    if len(widths) > len(dict(widths)):
        raise sqlite3.DatabaseError("a review's vectors are cut short")
    return reviews


def _decode(row: Stored) -> EncodedReview:
    try:
        # No encoder has seen a text that was masked after it was stored.
        sentences = [row.review.text[start:end] for start, end in json.loads(row.spans)] if row.encoder else []
        codes = np.frombuffer(row.vectors if sentences else b"", np.int8)
        return EncodedReview(row.review, sentences, codes.reshape(len(sentences), -1 if sentences else 0))
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a review's sentences are unreadable") from error
