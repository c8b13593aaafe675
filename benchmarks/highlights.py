"""Highlights of 30 real products that no reading names: python -m benchmarks.highlights --sets FOLDER

labels/highlights.tsv has, for a product and a question, the verdict that its reviews give, or "unsuited". These are
model-labelled by the readings' guide: mixed is where over a quarter of the customers who speak, and at least
two, dissent. A highlight without a label is listed, and counts as wrong.
"""

import argparse
import csv
import hashlib
import time
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

import numpy as np

from data_prep.public_sets import PublicSets
from data_prep.readings import read_groups
from moeqa import MoEQA
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import Table, estimate_row

LABELS = Path(__file__).with_name("labels") / "highlights.tsv"
REPORTED, FEWEST_REVIEWS = 30, 25
Products = dict[str, list[dict]]


def unread_products(sets: PublicSets) -> Products:
    """In an order that only their ids decide. The first REPORTED are reported, and the rest are for development."""
    products: Products = defaultdict(list)
    for review in read_groups(sets.root / "shops" / "reviews.jsonl.gz"):
        products[review["product_id"]].append(review)
    read = {group["product_id"] for group in sets.readings}
    names = (name for name in products if name not in read and not name.startswith("inferred:"))
    ordered = sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())
    return {name: products[name] for name in ordered if len(products[name]) >= FEWEST_REVIEWS}


def quality_table(qa: MoEQA, products: Products) -> Table:
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {(product, question): verdict for product, question, verdict in csv.reader(file, delimiter="\t")}
    shown = {name: qa.highlights(reviews) for name, reviews in products.items()}
    keys = [(name, own.question) for name in shown for own in shown[name]]
    for key in keys:
        if key not in labels:
            print("no label:", *key)
    given = np.array([own.verdict for own in chain(*shown.values())])
    wanted = np.array([labels.get(key, "") for key in keys])
    counts = np.array([len(own) for own in shown.values()])
    by_product, by_highlight = Bootstrap(list(shown)), Bootstrap([name for name, _ in keys])
    rows = [
        estimate_row("products with at least four", by_product(mean(counts >= 4))),
        estimate_row("highlights a product", by_product(mean(counts))),
        estimate_row("highlights that have a label", by_highlight(mean(wanted != ""))),
        estimate_row("highlights that are right", by_highlight(mean(given == wanted))),
        estimate_row("the same questions, always answered yes", by_highlight(mean(wanted == "yes"))),
    ]
    for verdict in ("yes", "no", "mixed"):
        own = given == verdict
        rows.append(
            estimate_row(f"right, of those shown as {verdict}", by_highlight(mean(given == wanted, own), own.sum()))
        )
    return Table("Highlights", ["", "Share or mean", "n"], rows)


def speed_table(qa: MoEQA, products: Products) -> Table:
    """No product here has over 150 reviews, so those of one category are pooled. They are encoded beforehand."""
    pools: Products = defaultdict(list)
    for review in chain(*products.values()):
        pools[review["category"]].append({"text": review["text"]})
    rows = []
    for size in (50, 200, 800):
        costs = np.median([_cost(qa, pool[:size]) for pool in pools.values() if len(pool) >= size], axis=0)
        rows.append([str(size), f"{costs[0]:.2f}", f"{costs[1]:.2f}"])
    return Table("The median over categories", ["Reviews", "Seconds", "CPU seconds"], rows)


def _cost(qa: MoEQA, reviews: list[dict]) -> tuple[float, float]:
    qa.ask("Is it good?", reviews)
    wall, cpu = time.perf_counter(), time.process_time()
    qa.highlights(reviews)
    return time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--speed", action="store_true", help="time them instead")
    args = parser.parse_args()
    qa, products = MoEQA.load(), unread_products(PublicSets(args.sets))
    table = speed_table(qa, products) if args.speed else quality_table(qa, dict(islice(products.items(), REPORTED)))
    print(table.markdown())


if __name__ == "__main__":
    main()
