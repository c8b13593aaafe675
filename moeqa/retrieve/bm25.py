"""Okapi BM25 over one product's sentences."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np

K1, B = 1.5, 0.75


def grouped(groups: np.ndarray, size: int) -> np.ndarray:
    """Where each of `size` groups starts, and the last ends, once items are sorted by their group."""
    return np.concatenate([[0], np.bincount(groups, minlength=size).cumsum()])


class Postings:
    """Collects documents, one at a time."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._terms, self._lengths = array("i"), array("i")

    def add(self, terms: Sequence[str]) -> None:
        self._terms.extend(map(self._numbers.__getitem__, terms))
        self._lengths.append(len(terms))

    def arrays(self) -> dict[str, np.ndarray]:
        """For each term, the documents that have it and how often, as a compressed sparse matrix."""
        lengths, size = np.array(self._lengths, np.int32), max(len(self._lengths), 1)
        cells = np.array(self._terms, np.int64) * size + np.arange(len(lengths)).repeat(lengths)
        cells, counts = np.unique(cells, return_counts=True)
        return {
            "terms": np.frombuffer(" ".join(self._numbers).encode(), np.uint8),
            "term_starts": grouped(cells // size, len(self._numbers)),
            "documents": (cells % size).astype(np.int32),
            "counts": counts.clip(max=255).astype(np.uint8),
            "lengths": lengths,
        }


class BM25:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        """`arrays` are those of `Postings`."""
        self._numbers = {term: number for number, term in enumerate(arrays["terms"].tobytes().decode().split())}
        self._starts, self._documents, self._counts = arrays["term_starts"], arrays["documents"], arrays["counts"]
        lengths = arrays["lengths"].astype(np.float32)
        self._saturation = K1 * (1 - B + B * lengths * len(lengths) / max(lengths.sum(), 1))

    def scores(self, terms: Iterable[str]) -> np.ndarray:
        """As a share of the query's total idf, so that products of any size are on one scale."""
        scores, total_idf = np.zeros(len(self._saturation), np.float32), 0.0
        for term in sorted(set(terms)):
            number = self._numbers.get(term)
            own = slice(0) if number is None else slice(*self._starts[number : number + 2])
            documents, counts = self._documents[own], self._counts[own]
            # A term that no sentence has counts as the rarest possible, not as rarer still.
            idf = math.log(1 + (len(scores) - max(len(documents), 1) + 0.5) / (max(len(documents), 1) + 0.5))
            scores[documents] += idf * counts * (K1 + 1) / (counts + self._saturation[documents])
            total_idf += idf
        return scores / total_idf if total_idf > 0 else scores
