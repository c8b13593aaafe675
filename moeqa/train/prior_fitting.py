"""Fits the question-only prior, on products with and without reviews."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from moeqa.errors import InputError
from moeqa.networks.runtime import Network, digest
from moeqa.predict.prior import NGRAM_BUCKETS, QuestionPrior, ngram_buckets
from moeqa.prepare.tables import Prepared, Product, labels_of
from moeqa.retrieve.terms import words

_MOST_QUESTIONS = 100_000
_INVERSE_PENALTY = 0.3


@dataclass
class PriorFitter:
    data: Prepared
    encoder: Network
    min_reviews: int
    excluded: frozenset[str]

    def may_use(self, product: Product, folds: Collection[int]) -> bool:
        """A product with too few reviews is never evaluated, so its fold does not matter."""
        return product.id not in self.excluded and (product.review_count < self.min_reviews or product.fold in folds)

    def fit(self, folds: Collection[int]) -> QuestionPrior:
        identity = sorted(folds), self.encoder.fingerprint, self.min_reviews, sorted(self.excluded), _INVERSE_PENALTY
        path = self.data.cache / f"prior-{digest(repr(identity).encode())}.safetensors"
        if not path.exists():
            self._fit([(q, label) for product, q, label in self._labelled if self.may_use(product, folds)]).save(path)
        return QuestionPrior.load(path)

    @cached_property
    def _labelled(self) -> list[tuple[Product, str, bool]]:
        """The autolabeler adds the yes/no questions that the files left unlabelled or called open-ended."""
        labelled = []
        for product in self.data.products():
            for question in product.questions:
                guesses = [a["auto_label"] for a in question["answers"] if a["auto_label"] is not None]
                labels = labels_of(question) or guesses
                if 2 * sum(labels) != len(labels):
                    labelled.append(
                        (replace(product, questions=[]), question["question"], 2 * sum(labels) > len(labels))
                    )
        if len({label for _, _, label in labelled}) == 1:
            raise InputError("every labelled yes/no question has the same answer; training needs both yes and no")
        return labelled[:: 1 + len(labelled) // _MOST_QUESTIONS]

    def _fit(self, labelled: list[tuple[str, bool]]) -> QuestionPrior:
        questions, labels = [question for question, _ in labelled], [label for _, label in labelled]
        vectors = self.encoder(questions)
        weights = np.zeros(NGRAM_BUCKETS + vectors.shape[1], np.float32)
        bias = np.log((1 + sum(labels)) / (1 + len(labels) - sum(labels)))
        if len(set(labels)) == 2:
            buckets = [ngram_buckets(words(question)) for question in questions]
            sizes = np.array(list(map(len, buckets)))
            entries = np.repeat(sizes.clip(1) ** -0.5, sizes), np.concatenate(buckets), np.r_[0, sizes.cumsum()]
            inputs = sparse.hstack([sparse.csr_array(entries, (len(sizes), NGRAM_BUCKETS)), vectors], "csr")
            regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300).fit(inputs, labels)
            weights, bias = regression.coef_[0].astype(np.float32), regression.intercept_[0]
        return QuestionPrior(
            weights[:NGRAM_BUCKETS].astype(np.float16), weights[NGRAM_BUCKETS:], np.array([bias], np.float32)
        )
