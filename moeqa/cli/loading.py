"""Files of questions and reviews, for the commands that use them without a store."""

from pathlib import Path

from moeqa.cli.render import print_problems
from moeqa.errors import InputError
from moeqa.ingest.columns import Columns
from moeqa.ingest.files import FileLoader
from moeqa.ingest.reviews import Review
from moeqa.ingest.threads import Thread
from moeqa.store.unstored import reviews_by_product


def load_questions(path: Path, columns: dict[str, str]) -> list[Thread]:
    # Questions that await an answer are often not published yet.
    loader = FileLoader(Columns({"status": "", "published": "", **columns}), needs_product=False)
    threads = list(loader.threads(path))
    print_problems(loader.log)
    if not threads:
        raise InputError(f"{path} holds no questions; name their column with --column question=COLUMN")
    return threads


def load_reviews(paths: list[Path], columns: dict[str, str], wanted: set[str | None]) -> dict[str | None, list[Review]]:
    loader = FileLoader(Columns(columns), needs_product=False)
    by_product = reviews_by_product(paths, loader, wanted)
    if None in by_product and len(by_product) > 1:
        for _ in by_product.pop(None):
            loader.log.skip("no product id", paths[0].name)
    print_problems(loader.log)
    return by_product
