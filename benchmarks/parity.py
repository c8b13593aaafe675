"""The shipped int8 graphs against the fp32 networks that they were exported from, under the same mixture."""

import random
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.amazon import AmazonBenchmark
from benchmarks.judged_sets import JudgedSet, single_votes
from data_prep.public_sets import PublicSets
from moeqa.evaluate.metrics import model_metrics
from moeqa.evaluate.outcomes import MODEL, Outcomes
from moeqa.evaluate.statistics import Estimate, auc
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.model.folder import Model
from moeqa.networks.restored import TorchNetwork
from moeqa.networks.runtime import OnnxNetwork
from moeqa.train.examples import OPEN_ENDED, YES_NO, ExampleSource
from moeqa.train.pretrain import trained_tower, work_folder

_AMAZON_PRODUCTS, _MOST_REVIEWS = 150, 60


def _in_fp32(model: Model, pairs: Path) -> Model | None:
    config = replace(model.config, pretrain=str(pairs))
    if not (pairs / "reader.jsonl").exists() or not (work_folder(config) / "networks" / "reader.json").exists():
        return None
    networks = {}
    for exported in filter(None, (model.encoder, model.reader)):
        if OnnxNetwork(work_folder(config) / "networks", exported.role).fingerprint != exported.fingerprint:
            return None
        networks[exported.role] = TorchNetwork(trained_tower(exported.role, config)[0], exported, "cpu")
        networks[exported.role].fingerprint += "-fp32"
    exact = copy(model)
    exact.featurize = replace(model.featurize, **networks)  # type: ignore[arg-type]
    return exact


def _figures(model: Model, sets: PublicSets, benchmark: AmazonBenchmark) -> dict[str, Estimate]:
    figures = {}
    subjqa = [question for question in sets.subjqa("test") if any(c.relevance for c in question.candidates)]
    for name, questions in (("ePQA", list(sets.epqa())), ("SubjQA", subjqa)):
        judged = JudgedSet(questions, model)
        figures[f"{name} P@1"] = judged.mean_of(judged.found_at(judged.relevance(model)), judged.answerable)
    singles, votes, labels = single_votes(list(sets.epqa()), model)
    figures["ePQA vote AUC"] = singles.estimate(auc(votes, labels))

    source, outcomes = ExampleSource(benchmark.data, model.config, model.encoder, model.reader), Outcomes()
    source.featurize = model.featurize.for_research(benchmark.data.cache)
    products = [p for p in benchmark.data.products() if model.config.min_reviews <= p.review_count <= _MOST_REVIEWS]
    outcomes.add_yes_no(model, source.from_products(YES_NO, products))
    outcomes.add_open_ended(
        model, source.from_products(OPEN_ENDED, random.Random(0).sample(products, _AMAZON_PRODUCTS))
    )
    metrics = model_metrics(outcomes)
    figures["Amazon yes/no AUC"] = metrics["yes_no"]["systems"][MODEL]["gold_auc"]
    figures["Amazon open-ended AUC"] = metrics["open_ended"]["auc"][MODEL]["random"]
    return figures


def compare(sets: PublicSets, runs: Path) -> tuple[Table, float] | None:
    """The table and its largest difference; None without the pre-training checkpoints."""
    model = Model()
    if (exact := _in_fp32(model, runs / "pairs")) is None:
        return None
    fast, slow = (_figures(own, sets, AmazonBenchmark(runs)) for own in (model, exact))
    gaps = {name: fast[name]["value"] - slow[name]["value"] for name in fast}
    rows = [[*estimate_row(name, fast[name], slow[name]), f"{gap:+.4f}"] for name, gap in gaps.items()]
    return Table("int8 against fp32", ["", "int8", "fp32", "n", "Difference"], rows), np.abs([*gaps.values()]).max()
