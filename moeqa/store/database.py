"""Reading a store, and deleting from it."""

import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from moeqa.errors import InputError, several_products
from moeqa.ingest.reviews import REVIEW
from moeqa.ingest.text import clean_line
from moeqa.networks.runtime import Network
from moeqa.retrieve.experts import EncodedReview, ProductExperts, encode_reviews
from moeqa.store import sql
from moeqa.store.connection import BusyError, StoreFile, folded
from moeqa.store.hidden import Hidden
from moeqa.store.highlights import StoredHighlights
from moeqa.store.log import QuestionLog
from moeqa.store.pins import Pins
from moeqa.store.rows import decoded, labelled, product_named, rows_of, shown_rows
from moeqa.store.saved_experts import load_experts, save_experts

_log = logging.getLogger(__name__)
_CHECK_PATIENCE = 0.25  # seconds


class Store:
    """Each call opens the file anew, so any thread may call, and another process's changes are seen at once.

    `encoder` is the one in use, or None for work that needs no vectors. A product goes by any of its names.
    """

    def __init__(self, path: str | Path, encoder: Network | None) -> None:
        self.file, self.encoder = StoreFile(path), encoder
        self.path, self._has_warned = self.file.path, False
        self.pins, self.hidden = Pins(self.file), Hidden(self.file)
        self.highlights, self.log = StoredHighlights(self.file), QuestionLog(self.file)
        self.file.require()
        with self.file.transaction():
            pass

    def check(self) -> None:
        """Raises if the file is missing or damaged. It reads a few pages, and a busy store passes."""
        self.file.require()
        self.file.require_no_known_damage()
        with suppress(BusyError), self.file.transaction(patience=_CHECK_PATIENCE) as database:
            database.execute(sql.PROBE).fetchall()

    def product(self, name: str) -> tuple[str, int]:
        """Its id and revision."""
        with self.file.transaction() as database:
            return product_named(database, name)

    def revision(self, product_id: str) -> int:
        return self.product(product_id)[1]

    def experts(self, product_id: str) -> ProductExperts:
        """As `index` saved them, or else made from the reviews."""
        saved = self.encoder and load_experts(self.file, product_id, self.encoder.fingerprint)
        return saved or ProductExperts(self.reviews(product_id))

    def only_product(self) -> str:
        with self.file.transaction() as database:
            some = [name for (name,) in database.execute(sql.SOME_PRODUCTS)]
        if len(some) != 1:
            raise several_products(some) if some else InputError(f"the store {self.path.name} holds no reviews")
        return str(some[0])

    def reviews(self, product_id: str) -> list[EncodedReview]:
        """All but the hidden. Those that another encoder stored are encoded now, so any model can use any store."""
        with self.file.transaction() as database:
            product = database.execute(sql.PRODUCT, (product_id,)).fetchone()
            rows = shown_rows(database, product[0]) if product else []
            stale = {row.number: row.review for row in rows if self.encoder and row.encoder != self.encoder.fingerprint}
            current = [row for row in rows if row.number not in stale]
            found = dict(zip((row.number for row in current), decoded(current), strict=True))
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

    def find_products(self, query: str = "", limit: int = 20, offset: int = 0) -> tuple[list[dict[str, Any]], int]:
        """A page of those with every word of `query` in their title or names, most reviewed first, and their total."""
        query = clean_line(query)
        values = {"query": query, "words": json.dumps(folded(query).split()), "limit": limit, "offset": offset}
        with self.file.transaction() as database:
            rows = database.execute(sql.FIND_PRODUCTS, values).fetchall()
            (total,) = database.execute(sql.COUNT_PRODUCTS, values).fetchone()
        return [dict(zip(("product_id", "name", "reviews"), row, strict=True)) for row in rows], total

    def delete(self, product_id: str, review_id: str | None = None, kind: str = REVIEW) -> int:
        """A product or one review, with all that quotes it, overwritten in the file. Returns how many reviews."""
        with self.file.transaction(write=True) as database:
            product = product_named(database, product_id)[0]
            rows = rows_of(database, product)
            if review_id is None:
                for statement in sql.FORGET_PRODUCT:
                    database.execute(statement, (product,))
            else:
                rows = [labelled(rows, product_id, review_id, kind)]
            database.executemany(sql.DELETE_REVIEW, [(row.number,) for row in rows])
        save_experts(self.file, product)
        return len(rows)
