"""The question-only model: logistic regression on the question's n-grams and embedding."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from moeqa.disk import write_whole
from moeqa.retrieve.terms import bucket, stem

NGRAM_BUCKETS = 2**16


def ngram_buckets(words: Sequence[str]) -> list[int]:
    stems = [stem(word) for word in words]
    names = {*stems, *(f"{first} {second}" for first, second in pairwise(["^", *stems]))}
    return sorted({bucket(name, NGRAM_BUCKETS) for name in names})


@dataclass(frozen=True)
class QuestionPrior:
    ngram_weights: np.ndarray
    vector_weights: np.ndarray
    bias: np.ndarray  # [1]

    def logit(self, words: Sequence[str], vector: np.ndarray) -> np.ndarray:
        buckets = ngram_buckets(words)
        by_ngrams = self.ngram_weights[buckets].sum(dtype=np.float32) / max(len(buckets), 1) ** 0.5
        return np.asarray(by_ngrams + self.vector_weights @ vector.astype(np.float32) + self.bias[0], np.float32)

    def save(self, path: Path) -> None:
        write_whole(path, safetensors.save(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> "QuestionPrior":
        return cls(**safetensors.load_file(path))
