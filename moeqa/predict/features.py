"""The one path from text to the mixture's inputs, for training, evaluation and answering.

Shapes: K experts, A candidate answers, V dimensions (the words in play, or the embedding's).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from moeqa.analyse.checks import CHECKS, Case
from moeqa.analyse.question import Analysis, analyse
from moeqa.analyse.type_classifier import AnswerTypeClassifier
from moeqa.ingest.reviews import ANSWER, DESCRIPTION, Review
from moeqa.networks.runtime import RELEVANCE, REPLY, VOTE, Network, OnnxNetwork
from moeqa.predict.config import Config
from moeqa.predict.hearing import Hearing
from moeqa.retrieve.experts import Expert, ProductExperts
from moeqa.retrieve.search import Found, Search
from moeqa.retrieve.terms import bucket, rouge_l, search_terms, stem, words

FEATURES_VERSION = 5  # raise it when a feature changes, so that cached features are made again
WORD_BUCKETS = 2**15
PERSON_BUCKETS = 2**15
SIGNALS = (
    *("bm25", "rouge_l", "cosine", "helpful", "unhelpful"),
    *("reader_relevance", "reader_reply", "length", "is_description", "is_answer"),
    *CHECKS,
)
ANSWER_SIGNALS = ("cosine", "overlap", "length", "reader_relevance", "reader_reply")
MATCH_SIGNALS = ("cosine", "cosine_squared", "overlap", "mention")

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Featured:
    analysis: Analysis
    experts: list[Expert]
    features: Features
    reviews: int  # all of the product's
    complete: bool  # every sentence that could bear on the question was counted


def person_bucket(person: str | None) -> int:
    """0 is for the unknown."""
    return 0 if person is None else 1 + bucket(person, PERSON_BUCKETS - 1)


def collate(examples: Sequence[Features]) -> Features:
    """Pads with zeros, which every mask reads as absent. No axis is left empty."""
    batch = {}
    for name, first in examples[0].items():
        shape = np.max([example[name].shape for example in examples], axis=0).clip(1).astype(int)
        batch[name] = np.zeros((len(examples), *shape), np.int64 if first.dtype.kind == "i" else np.float32)
        for row, example in enumerate(examples):
            corner: Any = (row, *map(slice, example[name].shape))
            batch[name][corner] = example[name]
    return batch


@dataclass(frozen=True)
class Featurizer:
    config: Config
    encoder: Network
    reader: Network | None
    answer_types: AnswerTypeClassifier | None
    checks: Sequence[str]  # the others are left at zero

    @classmethod
    def of(cls, config: Config, encoder: OnnxNetwork, reader: Network | None) -> "Featurizer":
        answer_types = AnswerTypeClassifier.load(encoder.folder)
        return cls(config, encoder, reader, answer_types, config.check_names)

    def __call__(
        self,
        question: str,
        product: ProductExperts,
        answers: Sequence[str] = (),
        at_least: int = 0,
        count_all: bool = False,
    ) -> Featured:
        """The shortlist joins the mixture. Later experts count for the verdict, and the last only fill `at_least`."""
        analysis = analyse(question, whole=bool(answers))  # a candidate may answer any part
        question, config = analysis.text, self.config
        if self.answer_types and not analysis.is_yes_no and not analysis.answer_type:
            analysis = replace(analysis, answer_type=self.answer_types(question, self.encoder))
        vector, *answer_vectors = self.encoder([question, *answers])
        search = Search(product, analysis.terms, vector)
        shortlist = search.shortlist(config.shortlist, config.shortlist_floor)
        hearing = Hearing(question, search, self.reader)
        # With the empty text, the reader sees the question alone.
        alone, answer_readings = np.split(hearing.read(shortlist, also=["", *answers]), [1])
        if analysis.is_yes_no and not analysis.is_foreign and not answers:
            hearing.read_on(count_all)
        counted, complete = len(hearing.logits), not len(hearing.unread())
        hearing.read(search.best(at_least))
        rows = list(hearing.logits)
        found, expert_readings = search.found(rows), hearing.logits_of(rows)
        experts = found.experts
        cases = [Case(analysis, expert) for expert in experts]
        answer_words = [words(answer) for answer in answers]
        answer_matrix = np.reshape(answer_vectors, (len(answers), len(vector)))
        features = {
            "signals": self._signals(analysis, cases, found, expert_readings),
            "in_mixture": np.arange(len(experts)) < len(shortlist),
            "counted": np.arange(len(experts)) < counted,
            "reports_harm": np.isin(rows, list(hearing.harm_reports)),
            "said": _who_said_what(experts, product.customers),
            "voice": np.array([1 + expert.voices[0] for expert in experts], np.int32),
            "reader_vote": expert_readings[:, VOTE],
            "reader_prior": alone[0, VOTE],
            "rating": np.array([((expert.review.rating or 3) - 3) / 2 for expert in experts]),
            "reviewer": np.array([person_bucket(expert.review.reviewer) for expert in experts], np.int32),
            "question_vector": vector,
            "answer_vectors": answer_matrix,
            "is_open": np.array(float(not analysis.is_yes_no)),
            **_answer_signals(analysis, vector, cases, found, answer_words, answer_matrix, answer_readings),
        }
        if config.scorer == "bag_of_words":
            features |= _word_bags(analysis.words, [case.words for case in cases], answer_words)
        else:
            features |= _embedding_bags(vector, found.vectors, answer_matrix, config.scorer == "embedding")
        typed = {name: np.asarray(a, None if a.dtype.kind == "i" else np.float16) for name, a in features.items()}
        return Featured(analysis, experts, typed, product.reviews, complete)

    def _signals(self, analysis: Analysis, cases: list[Case], found: Found, readings: np.ndarray) -> np.ndarray:
        reviews = [case.expert.review for case in cases]
        columns = {
            "bm25": found.bm25,
            "rouge_l": [rouge_l(analysis.words, case.words) for case in cases],
            "cosine": found.cosine,
            "helpful": [_vote_shares(review)[0] for review in reviews],
            "unhelpful": [_vote_shares(review)[1] for review in reviews],
            "reader_relevance": readings[:, RELEVANCE],
            "reader_reply": readings[:, REPLY],
            "length": [_length(case.words) for case in cases],
            "is_description": [review.kind == DESCRIPTION for review in reviews],
            "is_answer": [review.kind == ANSWER for review in reviews],
            **{name: [CHECKS[name](case) for case in cases] for name in self.checks},
        }
        return np.array([columns.get(name, np.zeros(len(cases))) for name in SIGNALS], np.float32).T


def _who_said_what(experts: list[Expert], customers: set[int]) -> np.ndarray:
    """A row for each sentence and voice, as `Testimony` has them."""
    rows = [(row, voice, voice in customers) for row, expert in enumerate(experts) for voice in expert.voices]
    return np.array(rows, np.int32).reshape(-1, 3)


def _length(own_words: Sequence[str]) -> float:
    return math.log((1 + min(len(own_words), 60)) / 16)


def _vote_shares(review: Review) -> tuple[float, float]:
    """Newer files count only the helpful votes; one vote of doubt keeps a single vote from being certainty."""
    helpful = review.helpful_votes or 0
    total = max(review.total_votes or 0, helpful)
    return helpful / (total + 1), (total - helpful) / (total + 1)


def _answer_signals(
    analysis: Analysis,
    vector: np.ndarray,
    cases: list[Case],
    found: Found,
    answer_words: list[list[str]],
    answer_vectors: np.ndarray,
    readings: np.ndarray,
) -> Features:
    """Each candidate answer against the question (ANSWER_SIGNALS) and against each expert (MATCH_SIGNALS)."""
    asked = set(analysis.terms)
    answer_terms = [set(search_terms(own)) for own in answer_words]
    expert_terms = [set(search_terms(case.words)) for case in cases] if answer_words else []
    cosines = answer_vectors @ found.vectors.T
    overlaps = [[_overlap(answer, expert) for expert in expert_terms] for answer in answer_terms]
    # Words that a sentence shares with the question are the ones that made it relevant.
    mentions = [[_overlap(answer, expert & asked) for expert in expert_terms] for answer in answer_terms]
    matches = [cosines, cosines.clip(0) ** 2, np.reshape(overlaps, cosines.shape), np.reshape(mentions, cosines.shape)]
    direct = [
        answer_vectors @ vector,
        [_overlap(answer, asked) for answer in answer_terms],
        list(map(_length, answer_words)),
        readings[:, RELEVANCE],
        readings[:, REPLY],
    ]
    return {"answer_signals": np.array(direct).T, "match_signals": np.stack(matches, -1)}


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / math.sqrt(len(first) * len(second) or 1)


def _word_bags(question: list[str], experts: list[list[str]], answers: list[list[str]]) -> Features:
    """Unit unigram vectors, kept to the words of the question and the experts: no other word has an effect."""
    bags = [{bucket(stem(word), WORD_BUCKETS) for word in text} for text in (question, *experts, *answers)]
    dimensions = sorted(set().union(*bags[: 1 + len(experts)]))
    column = {dimension: position for position, dimension in enumerate(dimensions)}
    matrix = np.zeros((len(bags), len(dimensions)), np.float16)
    for row, bag in enumerate(bags):
        matrix[row, [column[dimension] for dimension in bag if dimension in column]] = max(len(bag), 1) ** -0.5
    return {
        "dimensions": np.array(dimensions, np.int32),
        "question_bag": matrix[0],
        "expert_bags": matrix[1 : 1 + len(experts)],
        "answer_bags": matrix[1 + len(experts) :],
    }


def _embedding_bags(question: np.ndarray, experts: np.ndarray, answers: np.ndarray, scored: bool) -> Features:
    bags = {"dimensions": np.arange(len(question), dtype=np.int32), "question_bag": question}
    return bags | ({"expert_bags": experts, "answer_bags": answers} if scored else {})
