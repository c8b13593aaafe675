"""Brings a store up to date with review files, a short transaction at a time."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

from tqdm import tqdm

from moeqa.errors import InputError
from moeqa.jobs import batched, run_jobs
from moeqa.networks.runtime import Network, digest
from moeqa.read.files import FileReader
from moeqa.read.reviews import DESCRIPTION, Review, kind_of
from moeqa.retrieve.experts import encode_reviews
from moeqa.store.database import REVIEW_COLUMNS, Store, encode

_REVIEWS_A_TRANSACTION = 400
_TIME_OF_DAY = re.compile(r"(?<![\d:+-])(?!0?0:00:00)\d?\d:\d\d:\d\d|^\d{13}$")
_COMPARED = ("id", "text_key", "stamp", *REVIEW_COLUMNS)
Vectors = tuple[str, bytes]  # as `encode` gives them


def _text_key(review: Review) -> str:
    return digest(f"{review.kind} {review.text}".encode())


def _stamp(review: Review) -> str | None:
    """What marks an edited row as the same one, where the export has no review ids."""
    if review.kind == DESCRIPTION:
        return review.source
    if review.written and (review.reviewer or _TIME_OF_DAY.search(review.written)):
        return digest(f"{review.reviewer} {review.written}".encode())
    return None


def _with_all_vectors(encoder: Network, batch: list[tuple[Review, Vectors | None]]) -> list[tuple[Review, Vectors]]:
    fresh = iter(encode_reviews([review for review, vectors in batch if vectors is None], encoder))
    return [(review, vectors or encode(next(fresh))) for review, vectors in batch]


class Indexer:
    """One run. A stored row is claimed by at most one row of the files, so rows that look alike are all kept."""

    def __init__(self, path: Path, encoder: Network, on_ray: bool = False) -> None:
        self.path, self.encoder, self.on_ray = path, encoder, on_ray
        self.changes: Counter[str] = Counter()
        self._claimed: set[int] = set()
        self._products: set[str | None] = set()

    @cached_property
    def store(self) -> Store:
        """Made only once there is something to put in it."""
        return Store(self.path, self.encoder.fingerprint, create=True)

    def run(self, paths: Sequence[Path], reader: FileReader, replace: bool = False) -> Counter[str]:
        """With `replace`, the files' products also lose the stored reviews that the files do not have."""
        withheld: list[Review] = []
        reviews = tqdm(reader.reviews(paths, withheld.append), "indexing", unit=" reviews", delay=2, mininterval=2)
        batches = map(self._with_stored_vectors, batched(reviews, _REVIEWS_A_TRANSACTION))
        for batch in run_jobs(partial(_with_all_vectors, self.encoder), batches, self.on_ray):
            with self.store.transaction(write=True) as database:
                self.changes.update(self._upsert(database, review, *vectors) for review, vectors in batch)
        if not self.changes and not (withheld and self.path.exists()):
            raise InputError("; ".join(["the files hold nothing to index", *reader.tally.problem_lines()]))
        with self.store.transaction(write=True) as database:
            self._remove(database, (row[0] for review in withheld if (row := self._match(database, review))))
            for product in self._products if replace else ():
                rows = database.execute("SELECT number FROM reviews WHERE product_id = ?", (product,)).fetchall()
                self._remove(database, (number for (number,) in rows if number not in self._claimed))
        return self.changes

    def _remove(self, database: sqlite3.Connection, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.changes["removed"] += database.execute("DELETE FROM reviews WHERE number = ?", (number,)).rowcount

    def _with_stored_vectors(self, batch: list[Review]) -> list[tuple[Review, Vectors | None]]:
        query = "SELECT sentences, vectors FROM reviews WHERE product_id = ? AND text_key = ? LIMIT 1"
        with self.store.transaction() as database:
            return [(r, database.execute(query, (r.product_id, _text_key(r))).fetchone()) for r in batch]

    def _upsert(self, database: sqlite3.Connection, review: Review, spans: str, vectors: bytes) -> str:
        self._products.add(review.product_id)
        database.execute(
            "INSERT INTO products (id, name) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2 WHERE name IS NOT ?2 "
            "AND ?2 IS NOT NULL",
            (review.product_id, review.product_name),
        )
        values = (review.id, _text_key(review), _stamp(review), *(getattr(review, name) for name in REVIEW_COLUMNS))
        columns, marks = ", ".join((*_COMPARED, "sentences", "vectors")), ", ".join("?" * (len(values) + 2))
        if (row := self._match(database, review)) is None:
            added = database.execute(
                f"INSERT INTO reviews ({columns}, product_id, position) "
                f"SELECT {marks}, id, next_position FROM products WHERE id = ?",
                (*values, spans, vectors, review.product_id),
            )
            self._claimed.add(added.lastrowid or 0)
            return "added"
        self._claimed.add(row[0])
        if row[1:] == values:
            return "unchanged"
        database.execute(
            f"UPDATE reviews SET ({columns}) = ({marks}) WHERE number = ?", (*values, spans, vectors, row[0])
        )
        return "updated"

    def _match(self, database: sqlite3.Connection, review: Review) -> tuple[int, ...] | None:
        """The stored row that this one is: by id, else by text, else by its stamp."""
        keys = {"id": review.id, "text_key": _text_key(review), "stamp": None if review.id else _stamp(review)}
        for column, key in keys.items():
            rows = database.execute(
                f"SELECT number, {', '.join(_COMPARED)} FROM reviews WHERE product_id = ? AND {column} = ? "
                + ("" if column == "id" else "AND id IS NULL"),
                (review.product_id, key),
            )
            # A catalogue numbers its rows apart from the reviews, so equal ids of two kinds are two rows.
            unclaimed = (row for row in rows if row[0] not in self._claimed and kind_of(row[-1]) == review.kind)
            if row := next(unclaimed, None):
                return tuple(row)
        return None


def reencode(path: Path, encoder: Network) -> None:
    """Makes every vector again with this encoder, in one transaction."""
    with Store(path, None).transaction(write=True) as database:
        numbers = [number for (number,) in database.execute("SELECT number FROM reviews")]
        for number in tqdm(numbers, "encoding", unit=" reviews", delay=2, mininterval=2):
            text, source = database.execute("SELECT text, source FROM reviews WHERE number = ?", (number,)).fetchone()
            (encoded,) = encode_reviews([Review(text, source=source)], encoder)
            database.execute(
                "UPDATE reviews SET sentences = ?, vectors = ? WHERE number = ?", (*encode(encoded), number)
            )
        database.execute("UPDATE encoder SET fingerprint = ?", (encoder.fingerprint,))
