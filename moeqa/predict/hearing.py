"""Which of a product's sentences the reader hears, past the shortlist, so that the verdict can count customers."""

from collections.abc import Sequence

import numpy as np

from moeqa.analyse.harm import HARM_QUESTION, may_report_harm, side_of_harm
from moeqa.analyse.mentions import respelled
from moeqa.jobs import batched
from moeqa.networks.runtime import READER_HEADS, RELEVANCE, VOTE, Network, sigmoid
from moeqa.predict.verdict import VerdictRule, leanings
from moeqa.retrieve.search import Search

_SENTENCES_A_ROUND, _LATER_ROUNDS = 8, 3
_CROWDED, _DISPUTED = 0.75, 0.25  # shares of a round that take a side, and that take the less usual one
_FAINTEST_HARM = 0.2  # to miss a report is worse than to show a doubtful one
_MOST_SUSPECTS = 400  # sentences with a word of harm; only products of thousands of reviews have more


def leanings_of(logits: np.ndarray) -> np.ndarray:
    """From the reader's outputs."""
    return leanings(sigmoid(logits[:, RELEVANCE]), sigmoid(logits[:, VOTE]))


def _sides(logits: np.ndarray, faintest: float = VerdictRule.faintest) -> np.ndarray:
    """1, -1 or 0 for each sentence."""
    leaning = leanings_of(logits)
    return np.asarray(np.sign(leaning) * (np.abs(leaning) >= faintest))


class Hearing:
    """Rows are those of the product's experts. Without a reader, every logit is 0."""

    def __init__(self, question: str, search: Search, reader: Network | None) -> None:
        self.question, self.search, self.reader = question, search, reader
        self.logits: dict[int, np.ndarray] = {}  # in the order of reading
        self.harm_reports: set[int] = set()

    def read(self, rows: Sequence[int], also: Sequence[str] = ()) -> np.ndarray:
        """Returns the logits of the texts in `also`, which share the reader's batch."""
        unread = [row for row in rows if row not in self.logits]
        logits = self._ask(self.question, [*respelled(self._texts(unread), self.question), *also])
        self.logits.update(zip(unread, logits, strict=False))
        return logits[len(unread) :]

    def unread(self) -> np.ndarray:
        """Those that could bear on the question, best first."""
        return self.search.candidates(besides=self.logits)

    def logits_of(self, rows: Sequence[int]) -> np.ndarray:
        return np.reshape([self.logits[row] for row in rows], (len(rows), len(READER_HEADS)))

    def read_on(self, count_all: bool) -> None:
        """For a yes/no question, after its shortlist."""
        if count_all:
            self.read(self.unread().tolist())
        else:
            self._sample_the_rest()
            self._follow_up_a_no()
        self._look_for_harm(count_all)

    def _sample_the_rest(self) -> None:
        """Where evidence crowds the shortlist, its wording chose the side, and so the other candidates are sampled."""
        latest = list(self.logits)
        for _ in range(_LATER_ROUNDS):
            if not latest or np.abs(_sides(self.logits_of(latest))).mean() < _CROWDED:
                return
            unread = self.unread()
            latest = unread[:: max(1, len(unread) // _SENTENCES_A_ROUND)][:_SENTENCES_A_ROUND].tolist()
            self.read(latest)
            sides = _sides(self.logits_of(list(self.logits)))
            if min((sides > 0).sum(), (sides < 0).sum()) < _DISPUTED * len(latest):
                return

    def _follow_up_a_no(self) -> None:
        """Customers say no in roundabout words, which rank lower, so one no is a sign of more."""
        if (_sides(self.logits_of(list(self.logits))) < 0).any():
            self.read(self.unread()[:_SENTENCES_A_ROUND].tolist())

    def _look_for_harm(self, all_reports: bool) -> None:
        """Under a question of safety, a report of harm anywhere in the reviews is evidence for the unsafe side."""
        if (side := side_of_harm(self.question)) is None:
            return
        suspects = self.search.passing(may_report_harm)[: None if all_reports else _MOST_SUSPECTS]
        for rows in batched(suspects, _SENTENCES_A_ROUND):
            logits = self._ask(HARM_QUESTION, self._texts(rows))
            for row in np.flatnonzero(_sides(logits, _FAINTEST_HARM) > 0):
                logits[row, VOTE] *= 1 if side == "yes" else -1
                self.logits[rows[row]] = logits[row]
                self.harm_reports.add(rows[row])
            if self.harm_reports and not all_reports:
                return

    def _texts(self, rows: Sequence[int]) -> list[str]:
        return [self.search.experts[row].text for row in rows]

    def _ask(self, question: str, texts: Sequence[str]) -> np.ndarray:
        if self.reader is None:
            return np.zeros((len(texts), len(READER_HEADS)))
        return self.reader([(question, text) for text in texts])
