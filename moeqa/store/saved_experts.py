"""A large product's search arrays, saved so that its first question need not make them.

They are only ever a copy: a trigger deletes them with any change to the product, and where they are missing,
damaged or another release's, the reviews are read instead.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from moeqa import __version__
from moeqa.analyse.harm import may_report_harm
from moeqa.ingest.reviews import Review
from moeqa.ingest.sentences import sentence_spans
from moeqa.jobs import batched
from moeqa.retrieve.experts import Arrays, ProductExperts, SplitReview
from moeqa.store import sql
from moeqa.store.connection import StoreFile
from moeqa.store.rows import decoded, id_of, shown_rows

SAVED_FROM = 1_000  # reviews
_PART_BYTES, _PARTS_A_TRANSACTION = 2**20, 8  # so that readers never wait long
_REVIEWS_A_BLOCK = 16
_CONTENTS = "contents"  # the part that is written last, and describes the others
_LARGE = "SELECT id, revision FROM products WHERE review_count >= ?"
_REVISION = f"SELECT revision FROM ({_LARGE}) WHERE id = ?"
_UNSAVED = f"""SELECT id FROM ({_LARGE}) WHERE NOT EXISTS (
    SELECT 1 FROM search_arrays WHERE product_id = id AND stamp = ? AND name = '{_CONTENTS}')"""
_PARTS = "SELECT data FROM search_arrays WHERE product_id = ? AND stamp = ? AND name = ? ORDER BY number"
_DROP = "DELETE FROM search_arrays WHERE product_id = ?"
_ADD = "INSERT INTO search_arrays VALUES (NULL, ?, ?, ?, ?)"


def _stamp(encoder: str) -> str:
    """Any release may change what a word or a search term is."""
    return f"{__version__} {encoder}"


class _PackedTexts(Sequence[SplitReview]):
    """Reviews as compressed blocks of JSON lines, in one array of bytes."""

    def __init__(self, arrays: Arrays) -> None:
        self._bytes, self._starts, self._count = arrays["texts"], arrays["text_starts"], int(arrays["text_count"][0])

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: int) -> SplitReview:  # type: ignore[override]
        block, line = divmod(range(self._count)[place], _REVIEWS_A_BLOCK)
        lines = zlib.decompress(self._bytes[self._starts[block] : self._starts[block + 1]].data).split(b"\n")
        spans, fields = json.loads(lines[line])
        review = Review(**dict(zip(sql.REVIEW_COLUMNS, fields, strict=True)))
        return review, [review.text[start:end] for start, end in spans]

    @staticmethod
    def arrays(texts: Sequence[SplitReview]) -> Arrays:
        lines = (
            json.dumps([sentence_spans(review.text, sentences), attrgetter(*sql.REVIEW_COLUMNS)(review)])
            for review, sentences in texts
        )
        blocks = [zlib.compress("\n".join(block).encode()) for block in batched(lines, _REVIEWS_A_BLOCK)]
        return {
            "texts": np.frombuffer(b"".join(blocks), np.uint8),
            "text_starts": np.cumsum([0, *map(len, blocks)]),
            "text_count": np.array([len(texts)]),
        }


def unsaved_products(file: StoreFile, encoder: str) -> list[str]:
    with file.transaction() as database:
        return [product_id for (product_id,) in database.execute(_UNSAVED, (SAVED_FROM, _stamp(encoder)))]


def save_experts(file: StoreFile, product_id: str) -> None:
    """If the product is large, and one encoder made all its vectors. It gives up if the product changes meanwhile."""
    with file.transaction() as database:
        revision = database.execute(_REVISION, (SAVED_FROM, product_id)).fetchone()
        rows = shown_rows(database, product_id) if revision else []
        encoders, reviews = {row.encoder for row in rows}, decoded(rows)
    if len(encoders) != 1:
        return
    product, stamp = ProductExperts(reviews), _stamp(encoders.pop())
    product.passing(may_report_harm)
    parts = _parts(product.arrays | _PackedTexts.arrays(product.texts))
    for number, batch in enumerate(batched(parts, _PARTS_A_TRANSACTION)):
        with file.transaction(write=True) as database:
            if database.execute(_REVISION, (SAVED_FROM, product_id)).fetchone() != revision:
                return
            if number == 0:
                database.execute(_DROP, (product_id,))
            database.executemany(_ADD, [(product_id, stamp, *part) for part in batch])


def _parts(arrays: Arrays) -> Iterator[tuple[str, bytes]]:
    contents = {}
    for name, array in arrays.items():
        data = array.reshape(-1).view(np.uint8)
        contents[name] = array.dtype.str, array.shape, zlib.crc32(data.data)
        for start in range(0, len(data), _PART_BYTES):
            yield name, data[start : start + _PART_BYTES].tobytes()
    yield _CONTENTS, zlib.compress(json.dumps(contents).encode())  # for its checksum


def load_experts(file: StoreFile, product: str, encoder: str) -> ProductExperts | None:
    with file.transaction() as database:
        owner = id_of(database, product), _stamp(encoder)

        def read(name: str, dtype: str, shape: list[int], checksum: int) -> np.ndarray:
            array = np.empty(shape, dtype)
            data, end = array.reshape(-1).view(np.uint8), 0
            for (part,) in database.execute(_PARTS, (*owner, name)):
                data[end : (end := end + len(part))] = np.frombuffer(part, np.uint8)
            if zlib.crc32(data.data) != checksum:
                raise ValueError(name)
            return array

        if not (contents := database.execute(_PARTS, (*owner, _CONTENTS)).fetchone()):
            return None
        try:
            arrays = {name: read(name, *form) for name, form in json.loads(zlib.decompress(contents[0])).items()}
        except (ValueError, TypeError, zlib.error):
            return None
    return ProductExperts.restored(arrays, _PackedTexts(arrays))
