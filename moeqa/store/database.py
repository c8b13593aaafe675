"""The store's schema, and reading and deleting."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from moeqa.errors import InputError, MoEQAError, several_products, unknown_product
from moeqa.read.reviews import Review
from moeqa.read.sentences import sentence_spans
from moeqa.retrieve.experts import EncodedReview
from moeqa.storage import require_supported

FORMAT = 1
REVIEW_COLUMNS = ("text", "rating", "helpful_votes", "total_votes", "reviewer", "source")
_APPLICATION_ID = int.from_bytes(b"MoEQ")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE encoder (fingerprint TEXT NOT NULL)",
    """CREATE TABLE products (
        id TEXT PRIMARY KEY, name TEXT, review_count INTEGER NOT NULL DEFAULT 0,
        next_position INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE reviews (
        number INTEGER PRIMARY KEY AUTOINCREMENT, product_id TEXT NOT NULL, id TEXT, position INTEGER NOT NULL,
        text_key TEXT NOT NULL, stamp TEXT, text TEXT NOT NULL, rating REAL, helpful_votes INTEGER,
        total_votes INTEGER, reviewer TEXT, source TEXT NOT NULL, sentences TEXT NOT NULL, vectors BLOB NOT NULL)""",
    *(f"CREATE INDEX reviews_by_{key} ON reviews (product_id, {key})" for key in ("id", "text_key", "stamp")),
    # A product's revision tells a running server that its cached sentences are stale.
    """CREATE TRIGGER added AFTER INSERT ON reviews BEGIN UPDATE products SET revision = random(),
        review_count = review_count + 1, next_position = next_position + 1 WHERE id = new.product_id; END""",
    """CREATE TRIGGER changed AFTER UPDATE ON reviews BEGIN
        UPDATE products SET revision = random() WHERE id = new.product_id; END""",
    """CREATE TRIGGER removed AFTER DELETE ON reviews BEGIN
        UPDATE products SET revision = random(), review_count = review_count - 1 WHERE id = old.product_id;
        DELETE FROM products WHERE id = old.product_id AND review_count = 0; END""",
)


class Store:
    """Each call opens the file anew, so any thread may call, and another process's changes are seen at once.

    `encoder` is the fingerprint of the encoder in use, or None for work that needs no vectors.
    """

    def __init__(self, path: str | Path, encoder: str | None, create: bool = False) -> None:
        self.path, self.encoder = Path(path).expanduser().absolute(), encoder
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        elif not self.path.is_file():
            raise InputError(f"there is no store at {path}; `moeqa index FILE --store {path}` makes one")
        with self.transaction(write=create, create=create):
            pass

    @contextmanager
    def transaction(self, write: bool = False, create: bool = False) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.as_uri()}?mode={'rwc' if create else 'rw'}"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=120, isolation_level=None)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    for statement in _SCHEMA:
                        database.execute(statement)
                    database.execute("INSERT INTO encoder VALUES (?)", (self.encoder,))
                self._verify(database)
                yield database
        except sqlite3.OperationalError as error:
            raise MoEQAError(f"cannot use the store {self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise MoEQAError(f"{self.path} is damaged or not a store ({error}); index into a new file") from error

    def _verify(self, database: sqlite3.Connection) -> None:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise MoEQAError(f"{self.path} is not a moeqa store; choose another --store")
        require_supported(database.execute("PRAGMA user_version").fetchone()[0], FORMAT, self.path)
        if self.encoder not in (None, database.execute("SELECT fingerprint FROM encoder").fetchone()[0]):
            raise MoEQAError(
                f"{self.path} was indexed with another encoder; use the model that made it, "
                f"or run `moeqa index --store {self.path.name} --reencode`"
            )

    def revision(self, product_id: str) -> int:
        with self.transaction() as database:
            if row := database.execute("SELECT revision FROM products WHERE id = ?", (product_id,)).fetchone():
                return int(row[0])
            # The neighbours in id order and the ids that contain it: enough to suggest from, at any size.
            near = database.execute(
                """SELECT * FROM (SELECT id FROM products WHERE id > ?1 ORDER BY id LIMIT 1000)
                UNION SELECT * FROM (SELECT id FROM products WHERE id < ?1 ORDER BY id DESC LIMIT 1000)
                UNION SELECT * FROM (SELECT id FROM products WHERE instr(lower(id), lower(?1)) LIMIT 100)""",
                (product_id,),
            ).fetchall()
        raise unknown_product(product_id, (name for (name,) in near))

    def only_product(self) -> str:
        with self.transaction() as database:
            some = [name for (name,) in database.execute("SELECT id FROM products LIMIT 3")]
        if len(some) != 1:
            raise several_products(some) if some else InputError(f"the store {self.path.name} holds no reviews")
        return str(some[0])

    def reviews(self, product_id: str) -> list[EncodedReview]:
        with self.transaction() as database:
            rows = database.execute(
                f"SELECT sentences, vectors, coalesce(id, CAST(position AS TEXT)), {', '.join(REVIEW_COLUMNS)} "
                "FROM reviews WHERE product_id = ?",
                (product_id,),
            ).fetchall()
            reviews = [
                decode(Review(id=review_id, **dict(zip(REVIEW_COLUMNS, values, strict=True))), spans, vectors)
                for spans, vectors, review_id, *values in rows
            ]
            if len({encoded.codes.shape[1] for encoded in reviews if encoded.sentences}) > 1:
                raise sqlite3.DatabaseError("a review's vectors are cut short")
            return reviews

    def find_products(self, query: str = "", limit: int = 20) -> list[dict[str, Any]]:
        """Those whose id or name contains `query`, most reviewed first."""
        with self.transaction() as database:
            rows = database.execute(
                """SELECT id, name, review_count FROM products
                WHERE instr(lower(replace(id || ' ' || coalesce(name, ''), '-', ' ')), lower(replace(?1, '-', ' ')))
                ORDER BY id = ?1 DESC, review_count DESC, id LIMIT ?2""",
                (query.strip(), limit),
            ).fetchall()
        return [dict(zip(("product_id", "name", "reviews"), row, strict=True)) for row in rows]

    def delete(self, product_id: str, review_id: str | None = None) -> int:
        """A product or one review, with sentences and vectors, overwritten in the file. Returns how many reviews."""
        self.revision(product_id)
        with self.transaction(write=True) as database:
            if review_id is None:
                return database.execute("DELETE FROM reviews WHERE product_id = ?", (product_id,)).rowcount
            for match in ("id = ?", "id IS NULL AND CAST(position AS TEXT) = ?"):
                statement = f"DELETE FROM reviews WHERE product_id = ? AND {match}"
                if deleted := database.execute(statement, (product_id, review_id)).rowcount:
                    return deleted
        raise InputError(f"product {product_id!r} has no review {review_id!r}")


def encode(encoded: EncodedReview) -> tuple[str, bytes]:
    """The sentences as [start, end] spans of the text, and their vectors."""
    spans = sentence_spans(encoded.review.text, encoded.sentences)
    return json.dumps(spans, separators=(",", ":")), encoded.codes.tobytes()


def decode(review: Review, spans: str, vectors: bytes) -> EncodedReview:
    try:
        sentences = [review.text[start:end] for start, end in json.loads(spans)]
        return EncodedReview(review, sentences, np.frombuffer(vectors, np.int8).reshape(max(len(sentences), 1), -1))
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a review's sentences are unreadable") from error
