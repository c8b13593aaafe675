"""Chooses a product's highlights in three steps, each dearer and on fewer questions than the one before.

1. Cues count the customers who mention each question.
2. The reader hears a few of those mentions, to learn what share of them answer it.
3. The most promising questions are asked, as a shopper's would be, and the firm answers are kept.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from moeqa.answer.highlights import Highlight
from moeqa.answer.highlights.bank import Candidate, CueIndex, Cues, everyday_questions
from moeqa.answer.results import Answer
from moeqa.predict.folder import Model
from moeqa.predict.hearing import RELEVANCE, VOTE, sigmoid
from moeqa.predict.verdict import leanings
from moeqa.retrieve.experts import ProductExperts

MOST_SHOWN = 8
_SENTENCES_SEARCHED = 5000
_QUESTIONS_SAMPLED, _MENTIONS_SAMPLED, _QUESTIONS_ASKED = 48, 3, 22
_KIND_FROM = 0.15  # share of the voices that use one of its signs


@dataclass(frozen=True)
class _Lead:
    candidate: Candidate
    mentions: list[str]  # each voice's nearest sentence, nearest first
    promise: float  # about how many voices answer it


def choose(
    model: Model, product: ProductExperts, own_questions: Iterable[str], ask: Callable[[str], Answer]
) -> list[Highlight]:
    candidates = [*map(Candidate.own, own_questions), *everyday_questions()]
    leads = _sampled(model, _best(_mentioned(model, product, candidates), _QUESTIONS_SAMPLED))
    chosen: dict[str, Highlight] = {}
    asked = 0
    for lead in _best(leads, len(leads)):
        if asked == _QUESTIONS_ASKED or len(chosen) == MOST_SHOWN:
            break
        if lead.candidate.topic not in chosen:
            asked += 1
            answer = ask(lead.candidate.question)
            if answer.tally and answer.verdict != "unknown":
                chosen[lead.candidate.topic] = Highlight.of(lead.candidate.question, answer)
    return sorted(chosen.values(), key=lambda own: -own.tally["yes"] - own.tally["no"])


def _best(leads: Iterable[_Lead], count: int) -> list[_Lead]:
    return sorted(leads, key=lambda lead: -lead.promise)[:count]


def _mentioned(model: Model, product: ProductExperts, candidates: Sequence[Candidate]) -> list[_Lead]:
    experts = list(product.experts)[:: 1 + len(product.experts) // _SENTENCES_SEARCHED]
    index = CueIndex([expert.text for expert in experts])
    everyone = {voice for expert in experts for voice in expert.voices}

    @cache
    def is_of_kind(signs: Cues) -> bool:
        voices = {voice for row in index.matching(signs) for voice in experts[row].voices}
        return not signs or len(voices) >= _KIND_FROM * len(everyone)

    leads = []
    for candidate in candidates:
        if is_of_kind(candidate.signs) and (rows := index.matching(candidate.cues)):
            said = {voice: experts[row].text for row in sorted(rows) for voice in experts[row].voices}
            leads.append(_Lead(candidate, list(said.values()), len(said)))
    return leads


def _sampled(model: Model, leads: list[_Lead]) -> list[_Lead]:
    if model.reader is None:
        return leads
    samples = [[(lead.candidate.question, text) for text in lead.mentions[:_MENTIONS_SAMPLED]] for lead in leads]
    logits = model.reader([pair for sample in samples for pair in sample])
    clarity = np.abs(leanings(sigmoid(logits[:, RELEVANCE]), sigmoid(logits[:, VOTE])))
    shares = np.split(clarity, np.cumsum([len(sample) for sample in samples]))
    return [replace(lead, promise=lead.promise * own.mean()) for lead, own in zip(leads, shares, strict=False)]
