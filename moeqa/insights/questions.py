"""Which of the shoppers' questions still lack an answer, and which answers they voted down."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain

from tqdm import tqdm

from moeqa.analyse.question import analyse
from moeqa.answer.engine import MoEQA
from moeqa.answer.results import Answer, is_pin
from moeqa.errors import InputError
from moeqa.insights.grouping import groups_by_meaning
from moeqa.retrieve.terms import words

ANSWERED, MIXED, ANSWERED_SINCE, UNANSWERED = "answered", "reviews disagree", "answered since", "unanswered"
UNCHECKED = "not checked"
OUTCOMES = (ANSWERED, MIXED, ANSWERED_SINCE, UNANSWERED, UNCHECKED)
_QUOTES = 3


@dataclass(frozen=True, slots=True)
class Asked:
    """One shopper's question. A questions file gives only the first two fields."""

    product_id: str
    question: str
    day: date | None = None
    verdict: str | None = None
    up: bool | None = None


@dataclass
class Wording:
    """Every time that a product was asked these words."""

    times: list[Asked]
    answer: Answer | None = None  # today's, where it was needed

    @property
    def product_id(self) -> str:
        return self.times[0].product_id

    @cached_property
    def question(self) -> str:
        """Of several questions in one breath, only the first is ever answered."""
        return analyse(Counter(asked.question for asked in self.times).most_common(1)[0][0]).text

    def outcome(self, asked: Asked) -> str:
        if self.answer is None and asked.verdict in (None, "unknown"):
            return UNCHECKED
        verdict = self.answer.verdict if self.answer else asked.verdict
        if verdict == "unknown":
            return UNANSWERED
        return ANSWERED_SINCE if asked.verdict == "unknown" else MIXED if verdict == "mixed" else ANSWERED


@dataclass(frozen=True)
class Group:
    """Wordings that one pin would answer, the commonest first."""

    wordings: list[Wording]
    count: int  # of askings, or of votes down

    @property
    def times(self) -> list[Asked]:
        return [asked for wording in self.wordings for asked in wording.times]

    @property
    def latest(self) -> date | None:
        return _latest(self.times)


@dataclass(frozen=True)
class Findings:
    outcomes: list[tuple[Asked, str]]
    unanswered: list[Group]
    voted_down: list[Group]


def study(qa: MoEQA, questions: Iterable[Asked], most_wordings: int) -> Findings:
    """Asks again what was unanswered or voted down, so that whatever has been put right since drops out."""
    alike = defaultdict(list)
    for asked in questions:
        alike[asked.product_id, " ".join(words(asked.question)) or asked.question].append(asked)
    wordings = _ranked(map(Wording, alike.values()), len)
    doubtful = [own for own in wordings if any(a.verdict in (None, "unknown") or a.up is False for a in own.times)]
    by_product = sorted(doubtful[:most_wordings], key=lambda wording: wording.product_id)
    unanswered, disputed = [], []
    for wording in tqdm(by_product, "asking", unit=" questions", delay=2, mininterval=2):
        try:
            wording.answer = answer = qa.ask(wording.question, product_id=wording.product_id, top_k=_QUOTES)
        except InputError:  # it has no words
            continue
        if answer.verdict == "unknown":
            unanswered.append(wording)
        elif _votes_down(given := _given_today(wording, answer)):
            disputed.append(Wording(given, answer))
    outcomes = [(asked, wording.outcome(asked)) for wording in wordings for asked in wording.times]
    return Findings(outcomes, _groups(qa, unanswered, len), _groups(qa, disputed, _votes_down))


def _given_today(wording: Wording, answer: Answer) -> list[Asked]:
    """The askings that got today's answer: the same verdict, and for a pin, after the day it was made."""
    pinned = next((piece.date for piece in answer.evidence if is_pin(piece.source, piece.review_id)), None) or ""
    return [asked for asked in wording.times if asked.verdict == answer.verdict and str(asked.day) > pinned]


def _votes_down(times: Sequence[Asked]) -> int:
    return sum(asked.up is False for asked in times)


def _latest(times: Iterable[Asked]) -> date | None:
    return max((asked.day for asked in times if asked.day), default=None)


def _ranked(wordings: Iterable[Wording], count: Callable[[list[Asked]], int]) -> list[Wording]:
    """Among equals the latest comes first, and then the shortest, which makes the better pin."""
    shortest_first = sorted(wordings, key=lambda own: len(own.times[0].question))
    return sorted(shortest_first, key=lambda own: (count(own.times), _latest(own.times) or date.min), reverse=True)


def _groups(qa: MoEQA, wordings: list[Wording], count: Callable[[list[Asked]], int]) -> list[Group]:
    by_product = defaultdict(list)
    for wording in _ranked(wordings, count):
        by_product[wording.product_id].append(wording)
    groups = []
    for own in tqdm(by_product.values(), "grouping", unit=" products", delay=2, mininterval=2):
        for positions in groups_by_meaning(qa.model, [wording.question for wording in own]):
            members = [own[position] for position in positions]
            groups.append(Group(members, count(list(chain.from_iterable(member.times for member in members)))))
    return sorted(groups, key=lambda group: (group.count, group.latest or date.min), reverse=True)
