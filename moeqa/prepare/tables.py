"""Prepared data: questions.arrow and reviews.arrow, each in product order, and a manifest."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from moeqa.disk import FolderFormat
from moeqa.ingest.reviews import Review
from moeqa.predict.config import FOLDS

PREPARED_DATA = FolderFormat("prepared data", "manifest.json", 1, "moeqa prepare")
_ANSWER = pa.struct(
    {
        "text": pa.string(),
        "label": pa.bool_(),  # the file's where it has one, else the autolabeler's
        "auto_label": pa.bool_(),
        "answerer": pa.string(),
        "time": pa.int64(),
    }
)
SCHEMAS = {
    "questions": pa.schema(
        {
            "product_id": pa.string(),
            "category": pa.string(),
            "fold": pa.int8(),
            "question": pa.string(),
            "is_yes_no": pa.bool_(),
            "answers": pa.list_(_ANSWER),  # most helpful first
            "first_review": pa.int64(),
            "review_count": pa.int64(),
        }
    ),
    "reviews": pa.schema(
        {
            "product_id": pa.string(),
            "id": pa.string(),
            "text": pa.string(),
            "sentences": pa.list_(pa.string()),
            "rating": pa.float64(),
            "helpful_votes": pa.int64(),
            "total_votes": pa.int64(),
            "reviewer": pa.string(),
            "source": pa.string(),
        }
    ),
}

QuestionRow = dict[str, Any]  # a row of questions.arrow


@contextmanager
def table_writer(path: Path, schema: pa.Schema, rows_a_batch: int = 2000) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Yields a function that adds one row to an Arrow file."""
    rows: list[dict[str, Any]] = []
    with pa.ipc.new_stream(str(path), schema) as writer:

        def add(row: dict[str, Any]) -> None:
            rows.append(row)
            if len(rows) == rows_a_batch:
                writer.write(pa.Table.from_pylist(rows, schema))
                rows.clear()

        yield add
        writer.write(pa.Table.from_pylist(rows, schema))


def fold_of(product_id: str) -> int:
    return int(hashlib.sha256(product_id.encode()).hexdigest(), 16) % FOLDS


def labels_of(question: QuestionRow) -> list[bool]:
    return [answer["label"] for answer in question["answers"] if answer["label"] is not None]


@dataclass(frozen=True)
class Product:
    id: str
    fold: int
    first_review: int
    review_count: int
    questions: list[QuestionRow]


class Prepared:
    """The tables are memory-mapped, so their size does not matter."""

    def __init__(self, folder: str | Path) -> None:
        from datasets import Dataset

        self.folder = Path(folder)
        self.manifest = PREPARED_DATA.read(self.folder)
        try:
            self.questions, self.reviews = (Dataset.from_file(str(self.folder / f"{name}.arrow")) for name in SCHEMAS)
            if [len(self.questions), len(self.reviews)] != [self.manifest["counts"][name] for name in SCHEMAS]:
                raise OSError("a table is cut short")
        except (OSError, KeyError, pa.ArrowException) as error:
            raise PREPARED_DATA.damaged(self.folder, error) from error

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    def products(self) -> Iterator[Product]:
        rows = (row for batch in self.questions.with_format("arrow").iter(1024) for row in batch.to_pylist())
        shared = itemgetter("product_id", "fold", "first_review", "review_count")
        for (name, fold, first, count), questions in groupby(rows, shared):
            yield Product(name, fold, first, count, list(questions))

    def reviews_of(self, product: Product) -> tuple[list[Review], list[list[str]]]:
        """The reviews, and the sentences of each."""
        rows = self.reviews.data.slice(product.first_review, product.review_count).to_pylist()
        sentences = [row.pop("sentences") for row in rows]
        return [Review(**row) for row in rows], sentences
