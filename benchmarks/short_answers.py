"""How often a short answer is given, and right: python -m benchmarks.short_answers --sets FOLDER

The baseline is the first quantity in the top sentence. An answer is right if it is the value asked for, of the thing
asked about, and most of the relevant sentences with such a value do not contradict it. The labels are a model's, and
name each answer by a hash. Answers that have none yet are written to RUNS/short-answers-unlabelled.jsonl, and left out.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from data_prep.own_labels import reference
from data_prep.public_sets import PublicSets
from data_prep.readings import read_groups
from moeqa import MoEQA
from moeqa.analyse.asked_value import AskedValue
from moeqa.analyse.measures import COUNT, measures
from moeqa.analyse.question import analyse
from moeqa.answer.results import Answer
from moeqa.disk import write_whole
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.predict.folder import Model
from moeqa.train.networks.cached import CachedNetwork

LABELS = Path(__file__).with_name("labels") / "short_answers.tsv"
SYSTEMS = ("short_answer", "first quantity")
_PRODUCTS_A_CATEGORY, _FEWEST_REVIEWS, _ALL_READ = 20, 25, 12
# Model-written for a category, without a look at any product's reviews.
_EVERYDAY_QUESTIONS = {
    "cameras": (
        "How many pictures can you take on one charge?", "How long does the battery last?", "How much does it weigh?",
        "How big is the screen?", "How many megapixels is it?", "How long does the battery take to charge?",
        "How many frames per second does it shoot?", "How much does a spare battery cost?",
        "How long can it record video?", "How long is the warranty?", "How deep can it go under water?",
    ),
    "computers": (
        "How long does the battery last?", "How much does it weigh?", "How long does it take to boot?",
        "How many USB ports does it have?", "How much RAM does it come with?", "How big is the hard drive?",
        "What size is the screen?", "How much did you pay for it?", "How long does it take to charge?",
        "How thick is it?", "How long is the power cord?",
    ),
    "clothing": (
        "How long is it?", "What is the inseam length?", "How much does it cost?", "How many pockets are there?",
    ),
}  # fmt: skip

Product = tuple[str, list[str], list[str]]  # id, reviews, questions


@dataclass(frozen=True)
class Asked:
    product_id: str
    question: str
    answer: Answer

    def given(self, system: str) -> str | None:
        if system == "short_answer":
            return self.answer.short_answer
        top = self.answer.evidence[0].text if self.answer.verdict == "answered" else ""
        with_units_first = sorted(measures(top), key=lambda value: value.dimension == COUNT)
        return next((top[value.start : value.end] for value in with_units_first), None)

    def key(self, system: str) -> str:
        return reference(f"{self.product_id}\n{self.question}\n{self.given(system)}")


def shoppers_questions(sets: PublicSets, model: Model) -> Iterator[Product]:
    """The benchmark's open questions that ask for a number."""
    reviews, questions = defaultdict(list), defaultdict(list)
    for review in sets.amazon_reviews:
        reviews[review.product_id].append(review.text)
    for thread in sets.amazon_threads:
        if len(reviews[thread.product_id]) >= 5 and _asks_for_a_number(thread.question, model):
            questions[thread.product_id].append(thread.question)
    return ((str(product), reviews[product], list(dict.fromkeys(own))) for product, own in questions.items())


def _asks_for_a_number(question: str, model: Model) -> bool:
    if (analysis := analyse(question)).is_yes_no:
        return False
    classifier = model.featurize.answer_types
    answer_type = analysis.answer_type or (classifier and classifier(analysis.text, model.encoder)) or ""
    is_numeric = answer_type.startswith("NUM") and answer_type != "NUM:date"
    return is_numeric or AskedValue.of(analysis) is not None


def everyday_questions(sets: PublicSets, in_readings: bool = False) -> Iterator[Product]:
    """Colours of one product share reviews, so a product that shares one with an earlier or unwanted one is skipped."""
    by_product = defaultdict(list)
    for review in read_groups(sets.root / "shops" / "reviews.jsonl.gz"):
        by_product[review["category"], review["product_id"]].append(review["text"])
    read = {group["product_id"] for group in sets.readings}
    wanted = [key for key, own in by_product.items() if (key[1] in read) == in_readings and len(own) >= _FEWEST_REVIEWS]
    taken = {text for key, own in by_product.items() if (key[1] in read) != in_readings for text in own}
    random.Random(0).shuffle(wanted)
    for category, questions in _EVERYDAY_QUESTIONS.items():
        chosen = 0
        for key in wanted:
            is_new = key[0] == category and not any(len(text) > 200 and text in taken for text in by_product[key])
            if is_new and chosen < _PRODUCTS_A_CATEGORY:
                chosen += 1
                taken.update(by_product[key])
                yield key[1], by_product[key], list(questions)


def _cached_model(folder: Path) -> Model:
    model = Model()
    assert model.reader is not None
    model.featurize = replace(model.featurize, reader=CachedNetwork(model.reader, folder))
    model.encoder = CachedNetwork(model.encoder, folder)  # type: ignore[assignment]
    return model


def _table(title: str, asked: list[Asked], labels: dict[str, str]) -> Table:
    estimate, rows = Bootstrap([own.product_id for own in asked]), []
    right = {system: np.array([labels.get(own.key(system)) == "right" for own in asked]) for system in SYSTEMS}
    answerable = np.any(list(right.values()), axis=0)
    for system in SYSTEMS:
        given = np.array([own.given(system) is not None for own in asked])
        judged = np.array([own.key(system) in labels for own in asked])
        precision, found = (estimate(mean(right[system], among), among.sum()) for among in (judged, answerable))
        rows.append(estimate_row(system, estimate(mean(given)), precision, found))
    return Table(title, ["", "Given", "Right, of those given", "Right, of those that either gets right", "n"], rows)


def _unlabelled(asked: list[Asked], labels: dict[str, str]) -> Iterator[str]:
    for own in asked:
        given = {own.key(system): own.given(system) for system in SYSTEMS if own.given(system)}
        if waiting := {key: value for key, value in given.items() if key not in labels}:
            sentences = [piece.text for piece in own.answer.evidence]
            yield json.dumps({"question": own.question, "answers": waiting, "sentences": sentences}) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="keeps the networks' outputs")
    args = parser.parse_args()
    sets, qa = PublicSets(args.sets), MoEQA(_cached_model(args.runs / "cache"))
    labels = dict(line.split("\t") for line in LABELS.read_text("utf-8").splitlines())
    parts = {
        "Shoppers' questions": shoppers_questions(sets, qa.model),
        "Everyday questions, on products that the readings lack": everyday_questions(sets),
    }
    everything: list[Asked] = []
    for title, products in parts.items():
        asked = [
            Asked(product_id, question, qa.ask(question, reviews, top_k=_ALL_READ))
            for product_id, reviews, questions in products
            for question in questions
        ]
        print(_table(title, asked, labels).markdown(), flush=True)
        everything += asked
    print(_table("Both", everything, labels).markdown())
    waiting = list(_unlabelled(everything, labels))
    write_whole(args.runs / "short-answers-unlabelled.jsonl", "".join(waiting))
    print(f"{len(waiting):,} questions have an answer without a label.")


if __name__ == "__main__":
    main()
