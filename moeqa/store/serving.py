"""A product's rows as the reviews that answers cite and count."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from moeqa.ingest.reviews import Review
from moeqa.retrieve.pacing import politely
from moeqa.store import sql
from moeqa.store.identity import key_of


def review_in(row: Mapping[str, Any]) -> Review:
    """A guest is known by address and name together: importers give many one address, and many share a name."""
    guest = key_of(row["email"] + row["author"]) if row["email"] and row["author"] else None
    review = Review(**{name: row[name] for name in sql.REVIEW_COLUMNS})
    return review if review.reviewer or not guest else replace(review, reviewer=guest)


def with_distinct_ids(reviews: Sequence[Review], positions: Sequence[int]) -> list[Review]:
    """A review without an id goes by its position. Where that leaves two of a kind alike, "7" becomes "7~12"."""
    given = Counter((review.kind, review.id) for review in reviews)
    labelled = []
    for review, position in zip(politely(reviews), positions, strict=True):
        label = str(position) if review.id is None else review.id
        is_shared = given[review.kind, label] > (review.id is not None)
        label = f"{label}~{position}" if is_shared else label
        labelled.append(review if label == review.id else replace(review, id=label))
    return labelled
