"""The default design on the Amazon benchmark's five folds, and the shipped model on AmazonQA."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.public_models import EMBEDDER, cached
from moeqa.answer.compose import compose
from moeqa.evaluate.metrics import Metrics, model_metrics
from moeqa.evaluate.outcomes import EXPERTS_ONLY, MODEL, NON_ANSWERS, QUESTION_ONLY, pair_auc
from moeqa.evaluate.run import cross_validate, evaluate, fold_models, pooled_outcomes
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import Table, details, estimate_row
from moeqa.predict.config import Config
from moeqa.predict.folder import Model
from moeqa.prepare.build import prepare
from moeqa.prepare.tables import Prepared
from moeqa.retrieve.experts import ProductExperts, encode_reviews
from moeqa.train.examples import OPEN_ENDED, TRUE_ANSWER, ExampleSource
from moeqa.train.networks.export import sentence_transformer

_ABLATIONS: dict[str, dict[str, Any]] = {
    "the whole model": {},
    "no null expert": {"null_expert": False},
    "always 12 sentences": {"shortlist_floor": 0},
    "no checks": {"checks": ""},
    "top answer in place of EM": {"labels": "top"},
    "no human judgements in the mixture": {"judged": ""},
    "with ratings, helpfulness and reviewers": {"subjective": True},
    "words in place of the reader": {
        "scorer": "bag_of_words",
        "shortlist": 48,
        "shortlist_floor": 0,
        "learning_rate": 0.02,
    },
}
_MISMATCHED_QUESTIONS = 600


@dataclass
class AmazonBenchmark:
    runs: Path

    @cached_property
    def data(self) -> Prepared:
        return Prepared(self.runs / "amazon-prepared")

    @cached_property
    def config(self) -> Config:
        """The shipped networks, which saw no benchmark product, under a mixture trained for each fold."""
        return Config.load("default", judged=self.runs / "pairs" / "judged.jsonl")

    def _metrics(self, config: Config, validation: bool = False) -> Metrics:
        models = fold_models(config, self.data, self.runs / "default" / "models")
        return model_metrics(pooled_outcomes(models, self.data, validation))

    def test_tables(self) -> Iterator[Table]:
        metrics = cross_validate([self.config], self.data.folder, self.runs / "default")
        yield from details(metrics["models"][self.config.name])
        yield Table(
            "Open-ended peer", ["", "Random non-answers", "Same-product non-answers", "n"], [self._cosine_peer()]
        )
        earlier = self._metrics(replace(self.config, earlier_answers=True, task="yes_no"))
        yield from (replace(table, title=f"With earlier answers: {table.title}") for table in details(earlier))
        yield Table("Reviews of a product of another category", ["", "Share", "n"], [self._mismatched()])

    def _cosine_peer(self) -> list[str]:
        model, embed = Model(), cached(sentence_transformer(EMBEDDER))
        examples = list(ExampleSource(self.data, self.config, model.encoder, model.reader).examples(OPEN_ENDED))
        embed([text for example in examples for text in (example.question, *example.answers)])
        estimates = []
        for role in NON_ANSWERS.values():
            usable = [example for example in examples if role in example.features["answer_roles"]]
            scored = ((embed(e.answers) @ embed([e.question])[0], e.features["answer_roles"]) for e in usable)
            aucs = [pair_auc(cosines[roles == TRUE_ANSWER], cosines[roles == role]) for cosines, roles in scored]
            estimates.append(Bootstrap([example.product_id for example in usable])(mean(np.array(aucs))))
        return estimate_row("all-MiniLM-L6-v2, cosine of question and answer", *estimates)

    def _mismatched(self) -> list[str]:
        rng, models = random.Random(0), fold_models(self.config, self.data, self.runs / "default" / "models")
        source = ExampleSource(self.data, self.config, models[0].encoder, models[0].reader)
        products = [product for product in self.data.products() if product.review_count >= self.config.min_reviews]
        asked = rng.sample([(p, question) for p in products for question in p.questions], _MISMATCHED_QUESTIONS)
        unknown = []
        for product, question in asked:
            other = rng.choice([p for p in products if p.questions[0]["category"] != question["category"]])
            reviews, sentences = self.data.reviews_of(other)
            experts = ProductExperts(encode_reviews(reviews, source.featurize.encoder, sentences))
            featured, model = source.featurize(question["question"], experts), models[product.fold]
            unknown.append(compose(model, featured).verdict == "unknown")
        return estimate_row("unknown", Bootstrap([product.id for product, _ in asked])(mean(np.array(unknown))))

    def ablation_tables(self) -> Iterator[Table]:
        rows = []
        for name, change in _ABLATIONS.items():
            yes_no = self._metrics(replace(self.config, task="yes_no", **change), validation=True)["yes_no"]
            model, verdicts = yes_no["systems"][MODEL], yes_no["verdicts"]
            rows.append(
                estimate_row(
                    name, model["gold_auc"], yes_no["gold_auc_lift"], verdicts["coverage"], verdicts["accuracy"]
                )
            )
        yield Table(
            "Ablation, on the validation folds", ["", "Gold AUC", "Lift", "Coverage", "Verdict accuracy", "n"], rows
        )


def amazonqa_tables(sets: Path, runs: Path) -> Iterator[Table]:
    data = runs / "amazonqa-prepared"
    if not data.exists():
        prepare([sets / "amazonqa" / "sample-qar.jsonl.gz"], [], data)
    (metrics,) = evaluate(None, data, runs / "amazonqa")["models"].values()
    yes_no, open_ended = metrics["yes_no"], metrics["open_ended"]["auc"]
    figures = {
        "gold AUC": yes_no["systems"][MODEL]["gold_auc"],
        "gold AUC, question only": yes_no["systems"][QUESTION_ONLY]["gold_auc"],
        "lift": yes_no["gold_auc_lift"],
        "calibration error": yes_no["systems"][MODEL]["calibration_error"],
        **{name.replace("_", " "): figure for name, figure in yes_no["verdicts"].items() if name != "counts"},
        **{f"open-ended AUC, {system}": open_ended[system]["random"] for system in (MODEL, EXPERTS_ONLY, "cosine")},
    }
    yield Table(
        "AmazonQA", ["", "Shipped model", "n"], [estimate_row(name, figure) for name, figure in figures.items()]
    )
