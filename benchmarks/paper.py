"""Prints the tables of docs/paper.md: python -m benchmarks.paper --sets FOLDER [SECTION ...]"""

import argparse
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from moeqa.evaluate.outcomes import MODEL, pair_auc
from moeqa.evaluate.run import cross_validate, fold_models, pooled_outcomes
from moeqa.evaluate.statistics import Bootstrap, Estimate, auc, formatted, mean, mean_of_folds
from moeqa.evaluate.tables import Table, estimate_row, overview
from moeqa.predict.config import FOLDS, Config
from moeqa.predict.folder import load_encoder
from moeqa.prepare.build import prepare
from moeqa.prepare.tables import Prepared, fold_of
from moeqa.train.example_table import Example
from moeqa.train.examples import RANDOM_ANSWER, TRUE_ANSWER, YES_NO, ExampleSource
from moeqa.train.folds import Folds
from moeqa.train.module import MixtureTraining, to_tensors
from moeqa.train.run import fit_mixture

_VARIANTS = ("moe", "kl_moe", "em_moe", "em_moe_s", "s_moe", "m_moe", "m_moe_s")
_READER_LABELS = {"top": "top answer", "soft": "soft label", "em": "EM"}
_TRAINING_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
_REVIEW_COUNTS = (5, 10, 20, 50, 10**9)


@dataclass
class PaperBenchmark:
    sets: Path
    runs: Path
    validation: bool = False

    @cached_property
    def data(self) -> Prepared:
        folder, amazon = self.runs / "amazon-prepared", self.sets / "amazon"
        if not folder.exists():
            prepare(sorted(amazon.glob("[qQ][aA]_*")), sorted(amazon.glob("reviews_*")), folder)
        return Prepared(folder)

    def _compared(self, configs: Sequence[Config], report: str) -> Iterator[Table]:
        return overview(cross_validate(configs, self.data.folder, self.runs / report, self.validation))

    def variants(self) -> Iterator[Table]:
        return self._compared(Config.load_all(_VARIANTS), "paper")

    def reader(self) -> Iterator[Table]:
        configs = [
            Config.load("default", name=f"reader, {words}", task=YES_NO, labels=labels)
            for labels, words in _READER_LABELS.items()
        ]
        return self._compared(configs, "paper-reader")

    def embedding(self) -> Iterator[Table]:
        return self._compared([Config.load("embedding", encoder="shipped")], "paper-embedding")

    def curves(self) -> Iterator[Table]:
        """What more questions, and more reviews of a product, are worth."""
        curves = [self.learning_curve(Config.load(name), _TRAINING_SHARES) for name in ("em_moe", "m_moe")]
        rows = [
            [f"{share:.1%}", *(cell for size, estimate in points for cell in (f"{size:,}", formatted(estimate)))]
            for share, *points in zip(_TRAINING_SHARES, *curves, strict=True)
        ]
        header = ["Share of the training products", "Yes/no questions", "EM-MoE", "Open-ended questions", "m-MoE"]
        yield Table("AUC on the validation folds, by training size", header, rows)

        models = fold_models(Config.load("m_moe"), self.data, self.runs / "paper" / "models")
        outcomes = [
            row for row in pooled_outcomes(models, self.data, self.validation).open_ended if "random" in row.auc
        ]
        reviews = {product.id: product.review_count for product in self.data.products()}
        rows = []
        for fewest, limit in pairwise(_REVIEW_COUNTS):
            own = [row for row in outcomes if fewest <= reviews[row.product_id] < limit]
            estimate = Bootstrap([row.product_id for row in own])(mean(np.array([r.auc["random"][MODEL] for r in own])))
            span = f"{fewest} or more" if limit == _REVIEW_COUNTS[-1] else f"{fewest} to {limit - 1}"
            rows.append(estimate_row(span, estimate))
        yield Table("Open-ended AUC by the product's reviews", ["Reviews", "m-MoE", "n"], rows)

    def learning_curve(self, config: Config, shares: Sequence[float]) -> Iterator[tuple[int, Estimate]]:
        """For each share: the questions that a fold trains on, and the AUC on the validation folds."""
        task, encoder = config.task, load_encoder(config.encoder)
        folds = [Folds(ExampleSource(self.data, replace(config, test_fold=k), encoder, None)) for k in range(FOLDS)]
        splits = [own.split() for own in folds]
        for share in shares:
            sizes, scored = [], []
            for own, (training, validation) in zip(folds, splits, strict=True):
                kept = [example for example in training[task] if random.Random(example.product_id).random() < share]
                with tempfile.TemporaryDirectory() as work:
                    trained = fit_mixture(own, {task: kept}, validation, Path(work, config.name))
                sizes.append(len(kept))
                scored += [(example, _score(trained, example)) for example in validation[task]]
            yield round(sum(sizes) / FOLDS), _gold_auc(scored) if task == YES_NO else _open_ended_auc(scored)


def _score(trained: MixtureTraining, example: Example) -> np.ndarray:
    outputs = trained.best_mixture(to_tensors([trained.inputs(example)]))
    return np.asarray(outputs.answer_scores[0] if example.answers else outputs.logit[0])


def _gold_auc(scored: list[tuple[Example, np.ndarray]]) -> Estimate:
    gold = [
        (e.product_id, e.features["labels"][0] > 0, logit) for e, logit in scored if np.ptp(e.features["labels"]) == 0
    ]
    products, labels, logits = zip(*gold, strict=True)
    folds = np.array(list(map(fold_of, products)))
    return Bootstrap(products)(mean_of_folds(auc(np.array(logits), np.array(labels)), folds))


def _open_ended_auc(scored: list[tuple[Example, np.ndarray]]) -> Estimate:
    rows = [
        (example.product_id, pair_auc(scores[roles == TRUE_ANSWER], scores[roles == RANDOM_ANSWER]))
        for example, scores in scored
        if RANDOM_ANSWER in (roles := example.features["answer_roles"])
    ]
    products, aucs = zip(*rows, strict=True)
    return Bootstrap(products)(mean(np.array(aucs)))


def main() -> None:
    sections = ("variants", "reader", "embedding", "curves")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="keeps the data, models and reports")
    parser.add_argument("--validation", action="store_true", help="score the validation folds, to choose settings")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections)} (default: all)")
    args = parser.parse_args()
    benchmark = PaperBenchmark(args.sets, args.runs, args.validation)
    for section in args.sections or sections:
        for table in getattr(benchmark, section)():
            print(table.markdown(), flush=True)


if __name__ == "__main__":
    main()
