"""The verdict: a weighed show of hands.

1. A sentence leans from -1 (surely no) to 1 (surely yes).
2. Each voice, be it a customer, a description or an earlier answer, stands on the side of its strongest sentence.
3. A side's support is the sum of its voices' squared leanings, so one clear voice outweighs two faint ones.
4. `VerdictRule.decide` compares the two sides.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Verdict = Literal["yes", "no", "mixed", "answered", "unknown"]


def leanings(relevance: np.ndarray, votes: np.ndarray) -> np.ndarray:
    return np.asarray(relevance * (2 * votes - 1))


@dataclass(frozen=True)
class Testimony:
    """K distinct sentences, and the N times that some voice wrote one of them."""

    leanings: np.ndarray  # [K]
    reports_harm: np.ndarray  # [K]; only ever under a question of safety
    sentence: np.ndarray  # [N]
    voice: np.ndarray  # [N]
    is_customer: np.ndarray  # [N]


@dataclass(frozen=True)
class Side:
    sentences: frozenset[int]
    customers: int
    voices: int
    support: float
    reports_harm: bool


@dataclass(frozen=True)
class VerdictRule:
    """`moeqa train --verdicts` fits the three thresholds on support and the share. The defaults are round guesses."""

    faintest: float = 1 / 3  # a sentence that leans less takes no side
    enough_for_yes: float = 0.3  # support
    enough_for_no: float = 0.3
    contested_from: float = 0.25  # the weaker side's share of all support
    enough_for_mixed: float = 0.4  # support, on the weaker side
    answers_from: float = 0.5  # relevance; a sentence that is only on the topic is taught this at most

    def sides(self, testimony: Testimony) -> tuple[Side, Side]:
        """Yes, then no."""
        leaning, harm = testimony.leanings[testimony.sentence], testimony.reports_harm[testimony.sentence]
        # A report of harm speaks for its writer, whatever else they wrote.
        strongest_first = np.lexsort((-np.abs(leaning), ~harm))
        heard = strongest_first[(harm | (np.abs(leaning) >= self.faintest))[strongest_first]]
        stands = heard[np.unique(testimony.voice[heard], return_index=True)[1]]

        def side(sign: int) -> Side:
            own = stands[np.sign(leaning[stands]) == sign]
            said = heard[(np.sign(leaning[heard]) == sign) & np.isin(testimony.voice[heard], testimony.voice[own])]
            sentences, customers = frozenset(testimony.sentence[said].tolist()), int(testimony.is_customer[own].sum())
            return Side(sentences, customers, len(own), float(np.square(leaning[own]).sum()), bool(harm[own].any()))

        return side(1), side(-1)

    def decide(self, yes: Side, no: Side) -> Verdict:
        stronger, weaker = (yes, no) if yes.support > no.support else (no, yes)
        if weaker.reports_harm:
            return "mixed"
        outnumbers = stronger.voices > weaker.voices and stronger.customers >= weaker.customers
        if not outnumbers or weaker.support >= self.contested_from * (yes.support + no.support):
            return "mixed" if weaker.support >= self.enough_for_mixed else "unknown"
        if stronger is yes:
            return "yes" if yes.support >= self.enough_for_yes else "unknown"
        return "no" if no.support >= self.enough_for_no else "unknown"
