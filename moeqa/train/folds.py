"""What a run may learn from: the examples of its folds, each with a question-only prior that has not seen it."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from moeqa.errors import InputError
from moeqa.ingest.streams import read_lines
from moeqa.predict.config import FOLDS
from moeqa.predict.features import Features
from moeqa.prepare.tables import fold_of
from moeqa.retrieve.terms import words
from moeqa.train.example_table import Example, Examples
from moeqa.train.examples import JUDGED, OPEN_ENDED, YES_NO, ExampleSource
from moeqa.train.module import Tasks
from moeqa.train.prior_fitting import PriorFitter


class Folds:
    def __init__(self, source: ExampleSource) -> None:
        self.source, self.config = source, source.config
        config, self._examples = self.config, cache(source.examples)
        self.excluded = frozenset(map(str.strip, read_lines(Path(config.exclude))) if config.exclude else ())
        self.training = set(range(FOLDS)) - {config.test_fold, config.validation_fold}
        self._fitter = PriorFitter(source.data, source.featurize.encoder, config.min_reviews, self.excluded)
        self.prior = self._fitter.fit(self.training)
        # The mixture must not see a prior that was fitted on the very question, or it would trust it too much.
        self._out_of_fold = {fold: self._fitter.fit(self.training - {fold}) for fold in self.training}

    def inputs(self, example: Example) -> Features:
        fair_prior = self._out_of_fold.get(fold_of(example.product_id), self.prior)
        logit = fair_prior.logit(words(example.question), example.features["question_vector"])
        return example.features | {"ngram_prior": logit}

    def examples(self, task: str, folds: Collection[int]) -> Examples:
        return self._examples(task).where(lambda product, fold: fold in folds and product not in self.excluded)

    def products_seen(self) -> set[str]:
        folds = self.training | {self.config.validation_fold}
        return {product.id for product in self.source.data.products() if self._fitter.may_use(product, folds)}

    def split(self) -> tuple[Tasks, Tasks]:
        """For training, and for validation."""
        config = self.config
        tasks = [YES_NO, OPEN_ENDED] if config.task == "both" else [config.task]
        training: Tasks = {task: examples for task in tasks if (examples := self.examples(task, self.training))}
        if not training:
            raise InputError(
                f"the training folds hold no labelled {' or '.join(tasks)} question about a product with "
                f"{config.min_reviews} reviews; add products, or lower --min-reviews"
            )
        if config.scorer == "reader" and (judged := self.examples(JUDGED, self.training)):
            training[JUDGED] = judged
        validation: Tasks = {task: self.examples(task, {config.validation_fold}) for task in training}
        if not any(validation.values()):
            raise InputError(
                f"the validation fold ({config.validation_fold}) is empty; add products or change --test-fold"
            )
        return training, validation
