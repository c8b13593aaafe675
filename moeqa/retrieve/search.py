"""A product's sentences in the order of their nearness to one question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from moeqa.retrieve.experts import Expert, ProductExperts

_BM25_WEIGHT = 0.3
_SENTENCES_A_VOICE = 2
_ALWAYS_READ = 6
_COULD_BEAR_FROM = 0.25  # of cosine + 0.3 BM25; docs/model.md says what lies below


@dataclass(frozen=True)
class Found:
    experts: list[Expert]
    vectors: np.ndarray
    bm25: np.ndarray
    cosine: np.ndarray


class Search:
    def __init__(self, product: ProductExperts, terms: Sequence[str], vector: np.ndarray) -> None:
        self.experts, self._vectors = product.experts, product.vectors.reshape(-1, len(vector))
        # einsum, since BLAS would start threads that then spin against the reader's.
        self._bm25, self._cosine = product.bm25.scores(terms), np.einsum("nd,d->n", self._vectors, vector)
        self._nearness = self._cosine + _BM25_WEIGHT * self._bm25
        self.order = np.argsort(-self._nearness, kind="stable")

    def best(self, count: int) -> list[int]:
        """One voice's many sentences wait behind the other voices'."""
        spoken: Counter[int] = Counter()
        chosen: list[int] = []
        deferred: list[int] = []
        for row in self.order[:2000].tolist():
            if len(chosen) == count:
                break
            voice = self.experts[row].voices[0]
            spoken[voice] += 1
            (chosen if spoken[voice] <= _SENTENCES_A_VOICE else deferred).append(row)
        return (chosen + deferred)[:count]

    def shortlist(self, size: int, floor: float = 0) -> list[int]:
        """The best, ending early below `floor`."""
        ranked = enumerate(self.best(size))
        return [row for rank, row in ranked if rank < _ALWAYS_READ or not floor or self._nearness[row] >= floor]

    def candidates(self) -> list[int]:
        """All that could bear on the question."""
        return list(self.order[: np.count_nonzero(self._nearness >= _COULD_BEAR_FROM)].tolist())

    def found(self, rows: list[int]) -> Found:
        return Found([self.experts[row] for row in rows], self._vectors[rows], self._bm25[rows], self._cosine[rows])
