"""Time and memory on products of 50,000 reviews: python -m benchmarks.large_products --sets FOLDER

No real product here is that large, so one is made of real reviews of many products, and stored under three ids.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.large_askers import COMMAND, HTTP, PYTHON, Timings
from data_prep.public_sets import PublicSets
from data_prep.readings import read_groups
from moeqa import __version__
from moeqa.disk import staged_file
from moeqa.evaluate.tables import Table
from moeqa.ingest.files import FileLoader
from moeqa.networks.runtime import Network
from moeqa.predict.folder import load_encoder
from moeqa.store.connection import StoreFile
from moeqa.store.indexing import Import, Indexer
from moeqa.store.sql import ADD_PRODUCT, STORED_COLUMNS

_LARGE_REVIEWS, _SMALL_REVIEWS = 50_000, 200
_LARGE, _SMALL = ["large-1", "large-2", "large-3"], ["small-1", "small-2", "small-3"]
_ROUNDS, _QUESTIONS_A_ROUND = 3, 13


def large_store(sets: PublicSets, runs: Path, encoder: Network) -> Path:
    """Made once for an encoder and a release."""
    path = runs / f"large-products-{__version__}-{encoder.fingerprint}.db"
    if path.exists():
        return path
    reviews = read_groups(sets.root / "shops" / "reviews.jsonl.gz")
    random.Random(0).shuffle(reviews)
    products = [_LARGE[0]] * _LARGE_REVIEWS + _SMALL * _SMALL_REVIEWS
    runs.mkdir(parents=True, exist_ok=True)
    with staged_file(path) as store, tempfile.TemporaryDirectory() as work:
        rows = (
            {"product_id": product, "text": review["text"], "rating": review["rating"]}
            for product, review in zip(products, reviews, strict=False)
        )
        (export := Path(work, "reviews.jsonl")).write_text("\n".join(map(json.dumps, rows)))
        Indexer(store, encoder).run(Import([export], FileLoader()))
        for product in _LARGE[1:]:
            _copy_product(StoreFile(store), product)
    return path


def _copy_product(file: StoreFile, product: str) -> None:
    columns = STORED_COLUMNS.replace("product_id, ", "")
    with file.transaction(write=True) as database:
        database.execute(ADD_PRODUCT, {"product_id": product})
        copy = f"INSERT INTO reviews (product_id, {columns}) SELECT ?, {columns} FROM reviews WHERE product_id = ?"
        database.execute(copy, (product, _LARGE[0]))
        copy = "INSERT INTO search_arrays SELECT NULL, ?, stamp, name, data FROM search_arrays WHERE product_id = ?"
        database.execute(f"{copy} ORDER BY number", (product, _LARGE[0]))


def _measured(store: Path, questions: list[str], trials: list[str], **more: str) -> Timings:
    timings: Timings = defaultdict(list)
    for number in range(_ROUNDS):
        job = {"store": str(store), "questions": questions[number::_ROUNDS], "small": _SMALL, "large": _LARGE} | more
        for trial in trials:
            command = [sys.executable, "-m", "benchmarks.large_askers", trial]
            for name, values in json.loads(subprocess.check_output(command, input=json.dumps(job), text=True)).items():
                timings[name] += values
    return timings


def _cell(timings: Timings, names: tuple[str, ...], percentile: int) -> str:
    if names[0] not in timings:
        return "–"
    scale = 1 if names[0].startswith("MB") else 1000
    figures = " / ".join(f"{scale * np.percentile(timings[name], percentile):,.0f}" for name in names)
    return f"{figures} (n = {' / '.join(dict.fromkeys(str(len(timings[name])) for name in names))})"


def tables(sets: PublicSets, runs: Path) -> Iterator[Table]:
    store = large_store(sets, runs, load_encoder(None))
    asked = sorted({group["question"] for group in sets.verdicts})
    questions = random.Random(0).sample(asked, _ROUNDS * _QUESTIONS_A_ROUND)
    ways = {way: _measured(store, questions, ["alone", "together"], way=way) for way in (PYTHON, HTTP)}
    ways[COMMAND] = _measured(store, questions, ["by_command"])
    measures = {
        "First question, median ms, large / small": (("first", "first, small"), 50),
        "Peak memory by then, MB": (("MB",), 100),
        "Later questions, median ms, large / small": (("later", "later, small"), 50),
        "Later questions, p95 ms, large / small": (("later", "later, small"), 95),
        "Questions of safety, median ms, large / small": (("safety", "safety, small"), 50),
        "Three large products' first questions at once, slowest ms": (("three at once",), 100),
        "Small products' p95 ms, meanwhile / beside three small / alone": (
            ("beside large", "beside small", "undisturbed"),
            95,
        ),
        "Peak memory with all three, MB": (("MB, three",), 100),
    }
    rows = [[name, *(_cell(timings, *measure) for timings in ways.values())] for name, measure in measures.items()]
    title = f"Stored products of {_LARGE_REVIEWS:,} and {_SMALL_REVIEWS} reviews; the command from process start"
    yield Table(title, ["", *ways], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="keeps the store, of about 1.2 GB")
    args = parser.parse_args()
    for table in tables(PublicSets(args.sets), args.runs):
        print(table.markdown(), flush=True)


if __name__ == "__main__":
    main()
