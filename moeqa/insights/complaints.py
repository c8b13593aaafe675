"""A product's commonest complaints: cues find the sentences that may make one, and the reader decides."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain, islice, zip_longest

from moeqa.answer.highlights.bank import CueIndex, Cues, parse_cues
from moeqa.ingest.reviews import REVIEW, Review
from moeqa.networks.runtime import Network
from moeqa.predict.hearing import leanings_of
from moeqa.retrieve.experts import EncodedReview

_REVIEWS_SEARCHED, _SENTENCES_READ, _MOST_SHOWN = 1_000, 400, 5
_CLEAR_FROM = 0.5  # of a sentence's leaning, which is at most 1
_CONTENT_FROM = 5  # stars. A fault that such a review names is mostly another product's, or the one that this cured.
_FEW_REVIEWS = 20  # among more, one review is no pattern


@dataclass(frozen=True)
class Fault:
    name: str
    question: str
    side: int  # of the answer that complains: 1 for yes and -1 for no
    cues: Cues


@dataclass(frozen=True)
class Quote:
    text: str
    review: Review


@dataclass(frozen=True)
class Complaint:
    name: str
    quotes: list[Quote]  # one a review, the clearest first


@dataclass(frozen=True)
class Complaints:
    commonest: list[Complaint]
    reviews: int  # that were searched
    complete: bool  # every review was searched, and every sentence with a cue was read


@cache
def faults() -> list[Fault]:
    listed = tomllib.loads((files(__package__) / "complaints.toml").read_text("utf-8"))
    return [
        Fault(name, question, {"yes": 1, "no": -1}[answer], parse_cues(cues))
        for name, (question, answer, cues) in listed.items()
    ]


def find_complaints(reader: Network, stored: Sequence[EncodedReview]) -> Complaints:
    distinct = {own.review.text: own for own in stored if own.review.kind == REVIEW and own.review.text}
    latest = sorted(distinct.values(), key=lambda own: own.review.date or "")[-_REVIEWS_SEARCHED:]
    # Where not all can be read, the unhappiest reviews go first, and the faults take turns.
    critical = sorted((own for own in latest if _stars(own) < _CONTENT_FROM), key=_stars)
    sentences = [Quote(text, own.review) for own in critical for text in own.sentences]
    index = CueIndex([sentence.text for sentence in sentences])
    mentions = [[(fault, sentences[row]) for row in sorted(index.matching(fault.cues))] for fault in faults()]
    read = list(islice(filter(None, chain.from_iterable(zip_longest(*mentions))), _SENTENCES_READ))
    logits = reader([(fault.question, quote.text) for fault, quote in read])
    leaning = leanings_of(logits) * [fault.side for fault, _ in read]
    by_fault: dict[str, dict[str, Quote]] = {}
    for row in (-leaning).argsort(kind="stable")[: (leaning >= _CLEAR_FROM).sum()]:
        fault, quote = read[row]
        by_fault.setdefault(fault.name, {}).setdefault(quote.review.text, quote)
    fewest = 1 if len(latest) <= _FEW_REVIEWS else 2
    found = [Complaint(name, list(quotes.values())) for name, quotes in by_fault.items() if len(quotes) >= fewest]
    complete = len(latest) == len(distinct) and len(read) == sum(map(len, mentions))
    return Complaints(sorted(found, key=lambda own: -len(own.quotes))[:_MOST_SHOWN], len(latest), complete)


def _stars(own: EncodedReview) -> float:
    return 3 if own.review.rating is None else own.review.rating
