"""Reviews that the shop keeps out of answers. They stay stored, so that imports still know them."""

import sqlite3
from dataclasses import dataclass

from moeqa.errors import InputError
from moeqa.ingest.reviews import REVIEW
from moeqa.store.connection import StoreFile
from moeqa.store.identity import Identity, Pair, is_hidden_again
from moeqa.store.rows import id_of, labelled, product_named, rows_of
from moeqa.store.saved_experts import save_experts

_ADD = "INSERT INTO hidden VALUES (NULL, ?, ?, ?, date())"
_HIDE = "UPDATE reviews SET hidden = ? WHERE number = ? AND hidden IS NULL"
_ENTRIES = "SELECT * FROM hidden ORDER BY number"
_PLACES = "SELECT hidden, product_id FROM reviews WHERE hidden NOT NULL"
_IS_GONE = "SELECT NOT EXISTS (SELECT 1 FROM reviews WHERE hidden = ?)"
_REMOVE = (
    "UPDATE reviews SET hidden = NULL WHERE hidden = ?",
    "DELETE FROM hidden_forms WHERE hidden = ?",
    "DELETE FROM hidden WHERE number = ?",
)
_FIELDS = Identity._fields[1:]
_LOOKALIKES = f"""SELECT label, r.number, {", ".join(f"r.{name}" for name in _FIELDS)}, f.*
    FROM reviews r CROSS JOIN hidden_forms f USING (product_id, kind) JOIN hidden ON hidden.number = f.hidden
    WHERE r.number > ? AND r.hidden IS NULL AND r.product_id IN (SELECT product_id FROM hidden_forms)
        AND (r.words = f.words OR r.id = f.id OR r.reviewer = f.reviewer OR r.email = f.email)
    ORDER BY r.words != f.words, r.number"""


@dataclass(frozen=True)
class HiddenReview:
    number: int
    product_id: str
    review_id: str
    kind: str
    date: str  # when it was hidden, as 2024-01-31
    text: str | None  # None while the review is not in the store


class Hidden:
    def __init__(self, file: StoreFile) -> None:
        self._file = file

    def add(self, product: str, review_id: str, kind: str = REVIEW) -> HiddenReview:
        """Its copies in the product are hidden with it. To hide it twice changes nothing."""
        with self._file.transaction(write=True) as database:
            product_id = product_named(database, product)[0]
            row = labelled(rows_of(database, product_id), product, review_id, kind)
            if (number := row.hidden) is None:
                number = database.execute(_ADD, (product_id, row.review.id, kind)).lastrowid
                database.execute(_HIDE, (number, row.number))
                hide_returning(database, after=0)
            entry = next(entry for entry in _entries(database, product_id) if entry.number == number)
        save_experts(self._file, product_id)
        return entry

    def all(self, product: str | None = None) -> list[HiddenReview]:
        with self._file.transaction() as database:
            return _entries(database, product and id_of(database, product))

    def remove(self, product: str, review_id: str, kind: str = REVIEW) -> HiddenReview:
        chosen = [entry for entry in self.all(product) if (entry.review_id, entry.kind) == (review_id, kind)]
        if not chosen:
            raise InputError(f"product {product[:100]!r} has no hidden {kind} {review_id[:100]!r}")
        entry = min(chosen, key=lambda entry: entry.text is None)
        with self._file.transaction(write=True) as database:
            for statement in _REMOVE:
                database.execute(statement, (entry.number,))
        save_experts(self._file, entry.product_id)
        return entry


def hide_returning(database: sqlite3.Connection, after: int) -> None:
    """Hides the rows numbered past `after` that are hidden reviews, come back."""
    for label, *cells in database.execute(_LOOKALIKES, (after,)).fetchall():
        row, form = Identity._make(cells[: len(Identity._fields)]), Identity._make(cells[len(Identity._fields) :])
        (is_gone,) = database.execute(_IS_GONE, (form.number,)).fetchone()
        if is_hidden_again(Pair(row, form, withdraws=False), "~" not in label, is_gone):
            database.execute(_HIDE, (form.number, row.number))


def _entries(database: sqlite3.Connection, product_id: str | None) -> list[HiddenReview]:
    """A review that is in the store is listed as it is now, since imports may move it or change its label."""
    places = dict(database.execute(_PLACES))
    products = {place for place in places.values() if product_id in (None, place)}
    stored = {row.hidden: row.review for own in products for row in reversed(rows_of(database, own)) if row.hidden}
    entries = []
    for number, former_product, label, kind, date in database.execute(_ENTRIES):
        review, place = stored.get(number), places.get(number, former_product)
        if product_id in (None, place):
            entries.append(
                HiddenReview(
                    number, place, str(review.id) if review else label, kind, date, review.text if review else None
                )
            )
    return entries
