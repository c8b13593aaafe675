"""A product's sentences in the order of their nearness to one question."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moeqa.retrieve.codes import codes_of, dots, lengths
from moeqa.retrieve.experts import Expert, ProductExperts

_BM25_WEIGHT = 0.3
_SENTENCES_A_VOICE = 2
_ALWAYS_READ = 6
_NEAREST = 2000  # among which the best are chosen
_COULD_BEAR_FROM = 0.25  # of cosine + 0.3 BM25; docs/model.md says what lies below


@dataclass(frozen=True)
class Found:
    experts: list[Expert]
    vectors: np.ndarray
    bm25: np.ndarray
    cosine: np.ndarray


class Search:
    def __init__(self, product: ProductExperts, terms: Sequence[str], vector: np.ndarray) -> None:
        self.experts, self._product, self._vector = product.experts, product, vector
        self._codes, self._lengths = product.arrays["codes"].reshape(-1, len(vector)), product.arrays["code_lengths"]
        code = codes_of(vector[None])
        self._bm25 = product.bm25.scores(terms)
        self._nearness = dots(self._codes, code[0]) / (self._lengths * lengths(code)) + _BM25_WEIGHT * self._bm25

    def ranked(self, rows: np.ndarray) -> np.ndarray:
        """Nearest first, and equals in the order of their rows."""
        # One integer holds both, since these sort several times faster than floats do stably.
        keys = (self._nearness[rows] * -(2**24)).astype(np.int64) << 32 | rows
        return np.sort(keys) & (2**32 - 1)

    def passing(self, test: Callable[[str], bool]) -> list[int]:
        """Those whose text passes a test, nearest first."""
        return list(self.ranked(self._product.passing(test)).tolist())

    @cached_property
    def _nearest(self) -> np.ndarray:
        floor = np.partition(self._nearness, -_NEAREST)[-_NEAREST] if len(self._nearness) > _NEAREST else -np.inf
        return self.ranked(np.flatnonzero(self._nearness >= floor))[:_NEAREST]

    @cached_property
    def _candidates(self) -> np.ndarray:
        return self.ranked(np.flatnonzero(self._nearness >= _COULD_BEAR_FROM))

    def candidates(self, besides: Iterable[int] = ()) -> np.ndarray:
        """All that could bear on the question, nearest first."""
        is_wanted = np.ones(len(self._nearness), bool)
        is_wanted[list(besides)] = False
        return np.asarray(self._candidates[is_wanted[self._candidates]])

    def best(self, count: int) -> list[int]:
        """One voice's many sentences wait behind the other voices'."""
        spoken: Counter[int] = Counter()
        chosen: list[int] = []
        deferred: list[int] = []
        for row, voice in zip(self._nearest.tolist(), self.experts.first_voices(self._nearest).tolist(), strict=True):
            if len(chosen) == count:
                break
            spoken[voice] += 1
            (chosen if spoken[voice] <= _SENTENCES_A_VOICE else deferred).append(row)
        return (chosen + deferred)[:count]

    def shortlist(self, size: int, floor: float = 0) -> list[int]:
        """The best, ending early below `floor`."""
        ranked = enumerate(self.best(size))
        return [row for rank, row in ranked if rank < _ALWAYS_READ or not floor or self._nearness[row] >= floor]

    def found(self, rows: list[int]) -> Found:
        vectors = self._codes[rows] / self._lengths[rows, None]
        # einsum, since BLAS would start threads that then spin against the reader's.
        cosines = np.einsum("nd,d->n", vectors, self._vector)
        return Found([self.experts[row] for row in rows], vectors, self._bm25[rows], cosines)
