"""Pairs of a question and a sentence as columns, and their division into training steps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from moeqa.ingest.judged import Candidate, JudgedQuestion
from moeqa.networks.runtime import READER_HEADS

_STEPS_SORTED_TOGETHER = 50


@dataclass(frozen=True)
class Pairs:
    texts: list[str]
    products: frozenset[str]
    question: np.ndarray  # [N] rows of `texts`
    sentence: np.ndarray  # [N]
    group: np.ndarray  # [N] ascending; one question's pairs, which are ranked against each other
    targets: np.ndarray  # [N, READER_HEADS] probabilities, NaN where unknown

    @classmethod
    def of(cls, questions: Sequence[JudgedQuestion]) -> "Pairs":
        """A question without candidates is paired with itself, so that an encoder can still learn its vector."""
        rows: dict[str, int] = {}
        ids, targets = [], []
        for group, question in enumerate(questions):
            for candidate in question.candidates or [Candidate(question.question)]:
                ids.append([*(rows.setdefault(text, len(rows)) for text in (question.question, candidate.text)), group])
                targets.append([getattr(candidate, head) for head in READER_HEADS])
        asked, sentence, groups = np.array(ids, np.int64).reshape(-1, 3).T
        products = frozenset(question.product_id for question in questions)
        return cls(list(rows), products, asked, sentence, groups, np.array(targets, np.float32))

    def __len__(self) -> int:
        return len(self.question)

    def ungrouped(self) -> "Pairs":
        return replace(self, group=np.arange(len(self)))

    def worded(self, rows: Iterable[int]) -> list[tuple[str, str]]:
        return [(self.texts[self.question[row]], self.texts[self.sentence[row]]) for row in rows]

    def lengths(self) -> np.ndarray:
        characters = np.array(list(map(len, self.texts)))
        return np.asarray(characters[self.question] + characters[self.sentence])

    def steps(self, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        """One pass, as rows. A step holds whole groups of like length, so that padding costs little."""
        steps = list(self._sorted_steps(size, rng))
        return [steps[place] for place in rng.permutation(len(steps))]

    def _sorted_steps(self, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
        _, starts, counts = np.unique(self.group, return_index=True, return_counts=True)
        longest = np.maximum.reduceat(self.lengths(), starts)
        # Long pairs come fewer to a step, so that no step takes much more memory than the rest.
        usual = 1.3 * np.average(longest, weights=counts) + 1
        costs = counts * (longest / usual).clip(1, 4)
        groups_sorted = math.ceil(_STEPS_SORTED_TOGETHER * size / counts.mean())
        for shuffled in np.split(rng.permutation(len(starts)), range(groups_sorted, len(starts), groups_sorted)):
            by_length = shuffled[longest[shuffled].argsort()]
            for groups in np.split(by_length, np.flatnonzero(np.diff(costs[by_length].cumsum() // size)) + 1):
                own = counts[groups]
                yield np.repeat(starts[groups] - own.cumsum() + own, own) + np.arange(own.sum())
