"""Evidence, votes and abstention on ePQA and SubjQA, whose labels are people's, beside the peers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.public_models import Ranker, Voter, cached
from data_prep.public_sets import PublicSets
from moeqa.answer.compose import compose
from moeqa.disk import cache_folder
from moeqa.evaluate.statistics import Bootstrap, Estimate, auc, difference, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.ingest.judged import JudgedQuestion
from moeqa.ingest.reviews import DESCRIPTION, REVIEW, Review
from moeqa.networks.runtime import Network
from moeqa.predict.features import SIGNALS, Featured
from moeqa.predict.folder import Model
from moeqa.retrieve.experts import ProductExperts, encode_reviews
from moeqa.train.bulk import for_research

PEER = "ms-marco cross-encoder"
Scores = list[np.ndarray]  # for each question, a score a candidate


@dataclass
class JudgedSet:
    """Candidates go in as a user's reviews would. One that has several sentences scores as its best."""

    questions: list[JudgedQuestion]
    model: Model

    def __post_init__(self) -> None:
        self._featurize = for_research(self.model.featurize, cache_folder() / "outputs")
        self.featured = [self._featured(question) for question in self.questions]
        self.estimate = Bootstrap([question.product_id for question in self.questions])
        self.relevant = [np.array([c.relevance == 1 for c in question.candidates]) for question in self.questions]
        self.answerable = np.array([labels.any() for labels in self.relevant])

    def _featured(self, question: JudgedQuestion) -> Featured:
        texts = [candidate.text for candidate in question.candidates]
        if question.one_review:
            encoded = encode_reviews([Review(" ".join(texts))], self._featurize.encoder, [texts])
        else:
            reviews = [Review(c.text, source=c.source) for c in question.candidates]
            encoded = encode_reviews(reviews, self._featurize.encoder)
        return self._featurize(question.question, ProductExperts(encoded), at_least=1000)

    def _by_candidate(self, by_expert: Callable[[Featured], np.ndarray]) -> Scores:
        scores = []
        for question, featured in zip(self.questions, self.featured, strict=True):
            owners = [expert.text if question.one_review else expert.review.text for expert in featured.experts]
            best = {owner: score for score, owner in sorted(zip(by_expert(featured).tolist(), owners, strict=True))}
            scores.append(np.array([best.get(candidate.text, -1e9) for candidate in question.candidates]))
        return scores

    def relevance(self, model: Model) -> Scores:
        return self._by_candidate(lambda featured: model.predict(featured.analysis.text, featured.features).relevance)

    def signal(self, name: str) -> Scores:
        return self._by_candidate(lambda featured: featured.features["signals"][:, SIGNALS.index(name)])

    def peer(self, ranker: Network | None = None) -> Scores:
        logits = cached(ranker or Ranker())([(q.question, c.text) for q in self.questions for c in q.candidates])[:, 0]
        return np.split(1 / (1 + np.exp(-logits.astype(float))), np.cumsum(list(map(len, self.relevant)))[:-1])

    def ranks(self, scores: Scores) -> list[np.ndarray]:
        """The ranks, from 1, of each question's relevant candidates. Ties fall at random."""
        rng = np.random.default_rng(0)
        orders = (np.lexsort((rng.random(len(own)), -own)) for own in scores)
        return [1 + np.flatnonzero(labels[order]) for labels, order in zip(self.relevant, orders, strict=True)]

    def found_at(self, scores: Scores, k: int = 1) -> np.ndarray:
        return np.array([(ranks <= k).any() for ranks in self.ranks(scores)])

    def mean_of(self, values: np.ndarray, where: np.ndarray) -> Estimate:
        return self.estimate(mean(values, where), where.sum())


def only(questions: Sequence[JudgedQuestion], source: str) -> list[JudgedQuestion]:
    kept = ((q, [c for c in q.candidates if c.source == source]) for q in questions)
    return [JudgedQuestion(q.product_id, q.question, candidates) for q, candidates in kept if candidates]


def epqa_tables(sets: PublicSets, model: Model) -> Iterator[Table]:
    questions = list(sets.epqa())
    groups = {
        "all candidates": questions,
        "reviews": only(questions, REVIEW),
        "descriptions": only(questions, DESCRIPTION),
    }
    judged = {name: JudgedSet(group, model) for name, group in groups.items()}
    yield Table(
        "ePQA: P@1 on questions that have a full answer",
        ["Candidates", "moeqa", PEER, "Difference", "BM25", "n"],
        [_precision_row(name, own) for name, own in judged.items()],
    )
    yield Table(
        "ePQA: vote AUC of one fully answering candidate",
        ["Candidates", "moeqa", "flan-t5-base", "Question only", "n"],
        [_vote_row(name, group, model) for name, group in groups.items()],
    )
    everything = judged["all candidates"]
    answers = [compose(model, featured) for featured in everything.featured]
    unknown, silent = np.array([(answer.verdict == "unknown", not answer.evidence) for answer in answers]).T
    irrelevant = np.array([not any(c.relevance for c in question.candidates) for question in questions])
    rows = [
        estimate_row("all candidates irrelevant: unknown", everything.mean_of(unknown, irrelevant)),
        estimate_row("fully answerable: any verdict but unknown", everything.mean_of(~unknown, everything.answerable)),
        estimate_row("fully answerable: some evidence shown", everything.mean_of(~silent, everything.answerable)),
    ]
    yield Table("ePQA: abstention", ["", "Share", "n"], rows)


def _precision_row(name: str, judged: JudgedSet) -> list[str]:
    ours, peer, bm25 = map(judged.found_at, (judged.relevance(judged.model), judged.peer(), judged.signal("bm25")))
    where = judged.answerable
    lift = judged.estimate(difference(mean(ours, where), mean(peer, where)), where.sum())
    return estimate_row(
        name, judged.mean_of(ours, where), judged.mean_of(peer, where), lift, judged.mean_of(bm25, where)
    )


def single_votes(questions: list[JudgedQuestion], model: Model) -> tuple[JudgedSet, np.ndarray, np.ndarray]:
    """Each candidate that has a yes or no, asked alone; the model's votes; and the labels."""
    singles = [
        JudgedQuestion(q.product_id, q.question, [c]) for q in questions for c in q.candidates if c.vote is not None
    ]
    judged = JudgedSet(singles, model)
    predictions = [model.predict(featured.analysis.text, featured.features) for featured in judged.featured]
    votes = np.array([prediction.votes[prediction.relevance.argmax()] for prediction in predictions])
    return judged, votes, np.array([bool(question.candidates[0].vote) for question in singles])


def _vote_row(name: str, questions: list[JudgedQuestion], model: Model) -> list[str]:
    judged, votes, labels = single_votes(questions, model)
    peer = cached(Voter("google/flan-t5-base"))([(q.question, q.candidates[0].text) for q in judged.questions])
    priors = [model.predict(featured.analysis.text, featured.features).p_yes_prior for featured in judged.featured]
    return estimate_row(name, *(judged.estimate(auc(own, labels)) for own in (votes, peer[:, 0], np.array(priors))))
