"""Real products and questions for the timings, and stores made of them."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

from benchmarks.processes import run_moeqa
from data_prep.public_sets import PublicSets
from moeqa.ingest.reviews import Review
from moeqa.store.connection import StoreFile
from moeqa.store.sql import STORED_COLUMNS

SIZES = (10, 200, 800)
_PRODUCTS_A_SIZE = 3


class Workload:
    """For each size, the products nearest to it. No question is timed twice on one system."""

    def __init__(self, sets: PublicSets, folder: Path) -> None:
        by_product = defaultdict(list)
        for review in sets.amazon_reviews:
            by_product[str(review.product_id)].append(review)
        self.products = {size: _nearest(by_product, size) for size in SIZES}
        self.reviews = {product: by_product[product] for products in self.products.values() for product in products}
        threads = (thread for thread in sets.amazon_threads if len(by_product.get(str(thread.product_id), ())) >= 100)
        self._questions = sorted({thread.question for thread in threads}, key=lambda text: text[::-1][3:])
        self.folder, self.store = folder, folder / "shop.db"

    def questions(self, size: int, count: int, series: int = 0) -> list[tuple[str, str]]:
        """(question, product) pairs. Each size and series has its own questions."""
        own = self._questions[SIZES.index(size) + len(SIZES) * series :: 3 * len(SIZES)]
        return [(own[n * len(own) // count], self.products[size][n % _PRODUCTS_A_SIZE]) for n in range(count)]

    def index(self) -> float:
        """Seconds, from process start."""
        export = self.folder / "reviews.jsonl"
        rows = ({"product_id": product, "text": r.text} for product, reviews in self.reviews.items() for r in reviews)
        export.write_text("\n".join(map(json.dumps, rows)))
        return run_moeqa("index", export, "--store", self.store).seconds

    def large_store(self, sentences: int) -> tuple[Path, list[str]]:
        """The store's rows again under new ids. Memory does not depend on their being distinct."""
        path = Path(shutil.copy(self.store, self.folder / "large.db"))
        columns = STORED_COLUMNS.replace("product_id, ", "")
        with StoreFile(path).transaction(write=True) as database:
            own, last = database.execute(
                "SELECT sum(json_array_length(sentences)), max(number) FROM reviews"
            ).fetchone()
            for copy in range(sentences // own):
                ids = [[f"{product}-{copy}"] for product in self.reviews]
                database.executemany("INSERT INTO products (id, search) VALUES (?, '')", ids)
                database.execute(
                    f"INSERT INTO reviews (product_id, {columns}) "
                    f"SELECT product_id || '-{copy}', {columns} FROM reviews WHERE number <= {last}"
                )
            return path, [product for (product,) in database.execute("SELECT id FROM products ORDER BY rowid")]


def _nearest(by_product: dict[str, list[Review]], size: int) -> list[str]:
    return sorted(by_product, key=lambda product: (abs(len(by_product[product]) - size), product))[:_PRODUCTS_A_SIZE]
