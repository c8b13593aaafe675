"""Each product's computed highlights. They go at once when a review is deleted, hidden or rewritten."""

from typing import NamedTuple

from moeqa.store.connection import StoreFile
from moeqa.store.rows import id_of, product_named

_GET = "SELECT json, revision FROM highlights WHERE product_id = ? AND key = ?"
_CURRENT = "SELECT id FROM products WHERE id = ? AND revision = ?"
_PUT = "INSERT OR REPLACE INTO highlights VALUES (?, ?, ?, ?)"
_STALE = """SELECT id FROM products p WHERE NOT EXISTS (
    SELECT 1 FROM highlights WHERE product_id = id AND key = ? AND revision = p.revision)
    ORDER BY review_count DESC, id"""


class StoredJson(NamedTuple):
    json: str
    is_current: bool  # else the product has had reviews added since


class StoredHighlights:
    """`key` names what else they depend on, such as the model and the questions."""

    def __init__(self, file: StoreFile) -> None:
        self._file = file

    def get(self, product: str, key: str) -> StoredJson | None:
        with self._file.transaction() as database:
            product_id, revision = product_named(database, product)
            row = database.execute(_GET, (product_id, key)).fetchone()
        return StoredJson(row[0], row[1] == revision) if row else None

    def put(self, product: str, revision: int, key: str, json: str) -> bool:
        """Refused, with False, if the product has changed since `revision`: they might quote a hidden review."""
        with self._file.transaction(write=True) as database:
            product_id = id_of(database, product)
            if is_current := bool(database.execute(_CURRENT, (product_id, revision)).fetchone()):
                database.execute(_PUT, (product_id, key, revision, json))
        return is_current

    def stale(self, key: str) -> list[str]:
        """The products without current ones, most reviewed first."""
        with self._file.transaction() as database:
            return [product_id for (product_id,) in database.execute(_STALE, (key,))]
