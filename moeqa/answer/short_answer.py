"""The value that an open question asks for, in the words of one of the customers who agree on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from moeqa.analyse.asked_value import AskedValue
from moeqa.analyse.checks import Case, snippet
from moeqa.analyse.measures import Measure
from moeqa.analyse.question import Analysis
from moeqa.retrieve.experts import Expert

# The reader's relevance that a sentence needs: to have a say, to be quoted, and to be quoted with nobody to back it.
_HEARD_FROM, _QUOTED_FROM, _ALONE_FROM = 0.6, 0.8, 0.9


@dataclass(frozen=True)
class _Claim:
    row: int
    values: tuple[Measure, ...]  # several where the sentence does not settle on one

    def backing(self, value: Measure) -> Measure | None:
        """A length backs the box that has such a side."""
        wholes_and_sides = (value, *(replace(value, sides=(side,)) for side in value.sides))
        return next((own for own in self.values if any(map(own.agrees_with, wholes_and_sides))), None)


def agreed_quotes(analysis: Analysis, experts: Sequence[Expert], bearing: np.ndarray) -> dict[int, str]:
    """By row, the values that more than half of the voices who give one agree with; the most typical is first."""
    if (asked := AskedValue.of(analysis)) is None:
        return {}
    said = _claim_of_each_voice(asked, experts, bearing)
    ranks, quotes = {}, {}
    for claim in dict.fromkeys(said):
        value = claim.values[0]
        backers = [(other.row, own) for other in said if (own := other.backing(value))]
        text = experts[claim.row].text
        stands_alone = bearing[claim.row] >= _ALONE_FROM and not asked.could_be_incidental(value, text)
        if (
            2 * len(backers) > len(said)
            and all(map(value.agrees_with, claim.values))
            and (stands_alone or (len(backers) > 1 and bearing[claim.row] >= _QUOTED_FROM))
            and any(asked.is_named_in(snippet(Case(analysis, experts[row]))) for row, _ in backers)
        ):
            quotes[claim.row] = text[value.start : value.end]
            ranks[claim.row] = -len(backers), sum(_distance(value, own) for _, own in backers)
    return {row: quotes[row] for row in sorted(ranks, key=ranks.__getitem__)}


def _claim_of_each_voice(asked: AskedValue, experts: Sequence[Expert], bearing: np.ndarray) -> list[_Claim]:
    """A voice speaks once, through its most relevant sentence with a value. The most relevant come first."""
    by_voice: dict[int, _Claim] = {}
    for row in np.argsort(-bearing, kind="stable").tolist():
        if bearing[row] >= _HEARD_FROM and (values := tuple(asked.found_in(experts[row].text))):
            for voice in experts[row].voices:
                by_voice.setdefault(voice, _Claim(row, values))
    return list(by_voice.values())


def _distance(first: Measure, second: Measure) -> float:
    """Between their ends, by ratio. Rounded, so that of like values the most relevant is quoted."""
    return round(math.dist(*(np.log(np.add(max(value.sides), 1e-9)) for value in (first, second))), 1)
