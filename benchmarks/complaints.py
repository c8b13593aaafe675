"""How often a sentence that `moeqa insights` lists under a complaint makes that complaint.

labels/complaints.tsv is model-labelled: a product, a sentence's hash, a complaint, and 1 if the sentence makes it about
that product. Its rows are a random sample of the sentences with a cue, so they depend on no model.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from data_prep.own_labels import reference
from data_prep.readings import read_groups
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.ingest.reviews import reviews_from_values
from moeqa.insights.complaints import find_complaints
from moeqa.predict.folder import Model
from moeqa.retrieve.experts import EncodedReview

_LABELS = Path(__file__).with_name("labels") / "complaints.tsv"


def table(sets: Path) -> Table:
    rows = [line.split("\t") for line in _LABELS.read_text("utf-8").splitlines()]
    by_product = defaultdict(list)
    for review in read_groups(sets / "shops" / "reviews.jsonl.gz"):
        by_product[review["product_id"]].append({name: review[name] for name in ("text", "rating")})
    reader, shown = Model().reader, set()
    assert reader is not None
    for product in {row[0] for row in rows}:
        reviews = [EncodedReview(own, own.sentences(), np.empty(0)) for own in reviews_from_values(by_product[product])]
        for complaint in find_complaints(reader, reviews).commonest:
            shown |= {(product, reference(quote.text), complaint.name) for quote in complaint.quotes}
    is_right = np.array([row[3] == "1" for row in rows])
    is_shown = np.array([tuple(row[:3]) in shown for row in rows])
    estimate = Bootstrap([row[0] for row in rows])
    figures = [
        estimate_row("listed sentences that make the complaint", estimate(mean(is_right, is_shown), is_shown.sum())),
        estimate_row("the same, by the cues alone", estimate(mean(is_right))),
        estimate_row("complaints with a cue that are listed", estimate(mean(is_shown, is_right), is_right.sum())),
    ]
    return Table(f"Complaints of {len({row[0] for row in rows})} products", ["", "Share", "n"], figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    print(table(parser.parse_args().sets).markdown())
