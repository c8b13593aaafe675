"""The real text that pre-training may use."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from data_prep.public_sets import PublicSets
from moeqa.ingest.judged import JudgedQuestion
from moeqa.ingest.reviews import answered_question
from moeqa.ingest.sentences import split_sentences
from moeqa.label.wording import is_undecided, split_opening

_MAX_QUESTION_CHARS = 200
_ANSWER_CHARS = 70


@dataclass(frozen=True)
class Exchange:
    """A community question and the start of one answer, whose opening yes or no has become the label."""

    product_id: str
    question: str
    statement: str
    label: bool | None
    answer: str


def held_out(product_id: str) -> bool:
    """A quarter of the human-judged products is kept from the networks, to fit and calibrate the mixture."""
    return hashlib.sha256(f"held out {product_id}".encode()).digest()[0] % 4 == 0


def _opening_sentences(text: str) -> str:
    kept = ""
    for sentence in split_sentences(text):
        kept = f"{kept} {sentence}".strip()
        if len(kept) >= _ANSWER_CHARS:
            break
    return kept


@dataclass
class Corpus:
    sets: PublicSets

    @cached_property
    def exchanges(self) -> list[Exchange]:
        found = {}
        for thread in self.sets.amazon_threads:
            if thread.product_id in self.sets.evaluation_products or len(thread.question) > _MAX_QUESTION_CHARS:
                continue
            for reply in thread.replies[:3]:
                if not is_undecided(reply.text):
                    label, rest = split_opening(reply.text)
                    statement, answer = _opening_sentences(rest), _opening_sentences(reply.text)
                    exchange = Exchange(str(thread.product_id), thread.question, statement, label, answer)
                    found[thread.question, answer] = exchange
        return list(found.values())

    @cached_property
    def by_product(self) -> dict[str, list[Exchange]]:
        grouped = defaultdict(list)
        for exchange in self.exchanges:
            grouped[exchange.product_id].append(exchange)
        return grouped

    @cached_property
    def judged(self) -> list[JudgedQuestion]:
        """All usable human judgements, the held-out ones too."""
        sets = self.sets
        questions = (*sets.hetpqa_ranking(), *sets.hetpqa_answers(), *sets.subjqa("train"), *sets.subjqa("dev"))
        return [q for q in questions if q.product_id not in sets.evaluation_products and q.candidates]

    @cached_property
    def judged_for_networks(self) -> list[JudgedQuestion]:
        return [question for question in self.judged if not held_out(question.product_id)]

    @cached_property
    def review_sentences(self) -> list[str]:
        reviews = (r for r in self.sets.amazon_reviews if r.product_id not in self.sets.evaluation_products)
        judged = (c.text for q in self.judged_for_networks for c in q.candidates if c.source == "review")
        return distinct([*(sentence for review in reviews for sentence in review.sentences()), *judged])

    def texts(self) -> Iterator[str]:
        """Every sentence and question that the project's own labels may name."""
        sets = self.sets
        yield from self.review_sentences
        yield from sets.shop_sentences()
        yield from (text for group in sets.readings for text in (group["question"], group.get("near_miss") or ""))
        yield from (text for q in self.judged for text in (q.question, *(c.text for c in q.candidates)))
        for thread in sets.amazon_threads:
            if thread.product_id not in sets.evaluation_products:
                yield thread.question
                for reply in thread.replies:
                    yield answered_question(thread.question, reply.text)
                    yield from split_sentences(split_opening(reply.text)[1])


def distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
