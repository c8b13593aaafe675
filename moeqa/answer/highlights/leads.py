"""Which questions are worth asking of a product. Cues and vectors find its mentions of each, and a few are read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

import numpy as np

from moeqa.analyse.meaning import remembered_vector
from moeqa.answer.highlights.bank import CueIndex, Cues, Entry, everyday_questions, unfitness
from moeqa.ingest.reviews import ANSWER, question_in
from moeqa.networks.runtime import Network, OnnxNetwork
from moeqa.predict.folder import Model
from moeqa.predict.hearing import leanings_of
from moeqa.retrieve.experts import Expert, ProductExperts
from moeqa.retrieve.search import Search

_SENTENCES_SEARCHED, _ANSWERED_QUESTIONS = 5000, 200  # of a product with more, an even sample
_KIND_FROM = 0.15  # share of the voices that use one of its signs
_QUESTIONS_SAMPLED, _MENTIONS_SAMPLED = 48, 3
_MENTION_FROM = 0.5  # cosine, for a question that has no cues
_OWN_WEIGHT = 2.0  # the shop's and its shoppers' wording comes before the bank's
_COMPLAINT_WEIGHT = 1.5  # praise is written in fewer ways, and so cues find more of it

Item = TypeVar("Item")


@dataclass(frozen=True)
class Lead:
    question: str
    entry: Entry | None  # the bank's
    mentions: list[Expert]  # one sentence a voice, nearest first
    of_topic: list[Expert]  # the same, with the cues of the topic's other questions
    strength: float  # about how many voices answer it

    @property
    def promise(self) -> float:
        if self.entry is None:
            return self.strength * _OWN_WEIGHT
        return self.strength * (_COMPLAINT_WEIGHT if self.entry.complaint == "yes" else 1)


def find_leads(model: Model, product: ProductExperts, own_questions: Iterable[str]) -> list[Lead]:
    """The most promising first."""
    talk = _Talk(model.encoder, product)
    leads = _by_promise([*map(talk.own, dict.fromkeys([*own_questions, *talk.answered()])), *talk.everyday()])
    leads = leads[:_QUESTIONS_SAMPLED]
    return _by_promise(_sampled(model.reader, lead) for lead in leads) if model.reader else leads


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    count = min(len(items), most)
    return [items[step * len(items) // count] for step in range(count)]


def read(reader: Network, question: str, experts: Sequence[Expert]) -> np.ndarray:
    """How each leans, from -1 to 1."""
    logits = reader([(question, expert.text) for expert in experts])
    return leanings_of(logits)


def _by_promise(leads: Iterable[Lead]) -> list[Lead]:
    return sorted((lead for lead in leads if lead.mentions), key=lambda lead: -lead.promise)


def _sampled(reader: Network, lead: Lead) -> Lead:
    clarity = np.abs(read(reader, lead.question, evenly(lead.mentions, _MENTIONS_SAMPLED))).mean()
    return replace(lead, strength=len(lead.mentions) * float(clarity))


class _Talk:
    """Places are positions in the sample of the product's sentences."""

    def __init__(self, encoder: OnnxNetwork, product: ProductExperts) -> None:
        self._encoder = encoder
        rows = evenly(range(len(product.experts)), _SENTENCES_SEARCHED)
        found = Search(product, [], remembered_vector(encoder, "")).found(rows)
        self._experts, self._vectors = found.experts, found.vectors
        self._index = CueIndex([expert.text for expert in self._experts])

    def everyday(self) -> Iterator[Lead]:
        enough = _KIND_FROM * self._voices(range(len(self._experts)))

        @cache
        def suits(signs: Cues) -> bool:
            return not signs or self._voices(self._index.matching(signs)) >= enough

        suited = {entry.question: entry for entry in everyday_questions() if suits(entry.signs)}
        matches = {entry: self._index.matching(entry.cues) for entry in suited.values()}
        by_topic: dict[str, set[int]] = defaultdict(set)
        for entry, places in matches.items():
            by_topic[entry.topic] |= places
        return (self._lead(own.question, own, places, by_topic[own.topic]) for own, places in matches.items() if places)

    def answered(self) -> Iterator[str]:
        answers = (expert.text for expert in self._experts if expert.review.kind == ANSWER)
        questions = [asked.removeprefix("Q: ") for asked in dict.fromkeys(map(question_in, answers)) if asked]
        return (question for question in evenly(questions, _ANSWERED_QUESTIONS) if not unfitness(question))

    def own(self, question: str) -> Lead:
        near = np.flatnonzero(self._cosines(question, slice(None)) >= _MENTION_FROM).tolist()
        places = {*near, *self._index.with_rarest_word_of(question)}
        return self._lead(question, None, places, places)

    def _lead(self, question: str, entry: Entry | None, places: set[int], of_topic: set[int]) -> Lead:
        cosines = dict(zip(of_topic, self._cosines(question, list(of_topic)).tolist(), strict=True))

        def one_a_voice(among: set[int]) -> list[int]:
            nearest: dict[int, int] = {}
            for place in sorted(among, key=lambda place: (-cosines[place], place)):
                for voice in self._experts[place].voices:
                    nearest.setdefault(voice, place)
            return list(nearest.values())

        own, wider = one_a_voice(places), one_a_voice(of_topic)
        mentions, all_mentions = ([self._experts[place] for place in among] for among in (own, wider))
        strength = sum(cosines[place] for place in own)
        return Lead(question, entry, mentions, all_mentions, strength)

    def _cosines(self, question: str, places: list[int] | slice) -> np.ndarray:
        return np.asarray(np.einsum("nd,d->n", self._vectors[places], remembered_vector(self._encoder, question)))

    def _voices(self, places: Iterable[int]) -> int:
        return len({voice for place in places for voice in self._experts[place].voices})
