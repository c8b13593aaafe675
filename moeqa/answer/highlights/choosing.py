"""Asks a product's most promising questions just as a shopper's are asked, and keeps the firm answers."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from moeqa.analyse.meaning import alike
from moeqa.answer.highlights import Highlight
from moeqa.answer.highlights.backing import spare_voices
from moeqa.answer.highlights.leads import Lead, find_leads
from moeqa.answer.results import Answer
from moeqa.predict.folder import Model
from moeqa.retrieve.experts import ProductExperts

MOST_SHOWN, PLACES_FOR_COMPLAINTS = 8, 3
_FILLED_UP_TO = 4  # with answers that hold, but on fewer voices than is usual for the product's size
_MOST_ASKED = 22
_SHARED_GROUNDS = 0.6  # of the sentences behind the narrower of two questions


class _Settled(NamedTuple):
    lead: Lead
    answer: Answer

    @property
    def customers(self) -> int:
        assert self.answer.tally is not None
        return self.answer.tally["yes"] + self.answer.tally["no"]

    @property
    def is_complaint(self) -> bool:
        return self.answer.verdict in ("mixed", self.lead.entry and self.lead.entry.complaint)


def choose(
    model: Model, product: ProductExperts, own_questions: Iterable[str], ask: Callable[[str], Answer]
) -> list[Highlight]:
    """`ask` gives all of an answer's evidence."""
    firm: list[_Settled] = []
    thin: list[_Settled] = []
    unasked = (lead for lead in find_leads(model, product, own_questions) if not _rewords(lead, firm))
    for lead in islice(unasked, _MOST_ASKED):
        answer = ask(lead.question)
        if not _shares_grounds(answer, firm) and (spare := spare_voices(model.reader, lead, answer)) is not None:
            (firm if spare >= 0 else thin).append(_Settled(lead, answer))
    for own in sorted(thin, key=lambda own: own.answer.verdict == "mixed"):
        if len(firm) < _FILLED_UP_TO and not _rewords(own.lead, firm) and not _shares_grounds(own.answer, firm):
            firm.append(own)
    return [Highlight.of(own.lead.question, own.answer) for own in _shown(firm)]


def _shown(settled: list[_Settled]) -> list[_Settled]:
    """Praise is far commoner than complaint, and would otherwise take every place."""
    # A tally stops at a few dozen, so on a large product the mentions say more.
    ranked = sorted(settled, key=lambda own: -max(own.customers, own.lead.strength))
    complaints = [rank for rank, own in enumerate(ranked) if own.is_complaint][:PLACES_FOR_COMPLAINTS]
    kept = list(dict.fromkeys([*complaints, *range(len(ranked))]))[:MOST_SHOWN]
    return sorted((ranked[rank] for rank in sorted(kept)), key=lambda own: -own.customers)


def _rewords(lead: Lead, settled: list[_Settled]) -> bool:
    """Topics settle it among the bank's questions, and the matcher for the others."""
    earlier = [own.lead for own in settled]
    if lead.entry and any(other.entry and other.entry.topic == lead.entry.topic for other in earlier):
        return True
    others = [other.question for other in earlier if not (lead.entry and other.entry)]
    return bool(others and alike(lead.question, others))


def _shares_grounds(answer: Answer, settled: list[_Settled]) -> bool:
    own, others = _grounds(answer), (_grounds(other.answer) for other in settled)
    return any(len(own & other) >= _SHARED_GROUNDS * min(len(own), len(other)) for other in others)


def _grounds(answer: Answer) -> set[str]:
    return {piece.text for piece in answer.evidence if piece.side}
