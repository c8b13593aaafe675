"""Makes prepared questions into examples: their features and targets."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from moeqa.ingest.judged import Candidate, JudgedQuestion, read_judged
from moeqa.ingest.reviews import ANSWER, Review, answered_question
from moeqa.jobs import batched, run_jobs
from moeqa.networks.runtime import Network, OnnxNetwork, digest
from moeqa.predict.config import Config
from moeqa.predict.features import FEATURES_VERSION, SIGNALS, Featured, Features, Featurizer, person_bucket
from moeqa.prepare.tables import Prepared, Product, QuestionRow, labels_of
from moeqa.retrieve.experts import EncodedReview, ProductExperts, encode_reviews
from moeqa.train.bulk import for_research
from moeqa.train.example_table import Example, Examples, read_shards, write_shard

YES_NO, OPEN_ENDED, JUDGED = "yes_no", "open_ended", "judged"
TRUE_ANSWER, RANDOM_ANSWER, SAME_PRODUCT_ANSWER = 1, 2, 3  # 0 is padding
_TRUE_ANSWERS, _NON_ANSWERS_OF_A_KIND, _POOL_SIZE, _WEAKLY_JUDGED = 8, 3, 3000, 400
_QUESTIONS_A_SHARD = 250


def judged_example(question: JudgedQuestion, featurize: Featurizer) -> Example:
    candidates = question.candidates
    if question.one_review:
        reviews, sentences = [Review(" ".join(c.text for c in candidates))], [[c.text for c in candidates]]
    else:
        reviews, sentences = [Review(c.text, source=c.source) for c in candidates], [[c.text] for c in candidates]
    experts = ProductExperts(encode_reviews(reviews, featurize.encoder, sentences))
    featured = featurize(question.question, experts, at_least=len(candidates))
    relevance = {c.text: c.relevance or 0.0 for c in sorted(candidates, key=lambda c: c.relevance or 0.0)}
    votes = [((c.vote or 0) > 0.5, None) for c in candidates if c.vote not in (None, 0.5)]
    targets = _vote_targets(votes) | {
        "judged": np.ones(len(featured.experts), np.float16),
        "relevant": np.array([relevance[expert.text] for expert in featured.experts], np.float16),
    }
    return _example(question.product_id, question.origin, featured, targets)


def _example(
    product_id: str, category: str, featured: Featured, targets: Features, answers: Sequence[str] = ()
) -> Example:
    sentences = [expert.text for expert in featured.experts]
    return Example(product_id, category, featured.analysis.text, sentences, answers, featured.features | targets)


def _vote_targets(votes: Sequence[tuple[bool, str | None]]) -> Features:
    return {
        "labels": np.array([1 if is_yes else -1 for is_yes, _ in votes], np.int32),
        "answerer": np.array([person_bucket(answerer) for _, answerer in votes], np.int32),
    }


def _is_example(question: QuestionRow, task: str) -> bool:
    return bool(labels_of(question) if task == YES_NO else not question["is_yes_no"] and question["answers"])


class ExampleSource:
    def __init__(
        self, data: Prepared, config: Config, encoder: OnnxNetwork, reader: Network | None, on_ray: bool = False
    ) -> None:
        self.data, self.config, self.on_ray = data, config, on_ray
        self.featurize = for_research(Featurizer.of(config, encoder, reader), data.cache)
        networks = encoder.fingerprint, reader and reader.fingerprint
        shortlist = config.shortlist, config.shortlist_floor
        self._identity = FEATURES_VERSION, SIGNALS, config.scorer, shortlist, config.min_reviews, networks

    def examples(self, task: str) -> Examples:
        """Made once. An interrupted run keeps its finished shards."""
        judged = self.config.judged
        detail = judged and digest(Path(judged).read_bytes()) if task == JUDGED else self.config.earlier_answers
        folder = self.data.cache / f"{task}-{digest(repr((self._identity, detail)).encode())}"
        folder.mkdir(exist_ok=True)
        paths: list[Path] = []

        def missing_shards() -> Iterator[tuple[Path, list[Any]]]:
            for number, items in enumerate(self._shards(task)):
                paths.append(folder / f"{number}.arrow")
                if not paths[-1].exists():
                    yield paths[-1], items

        if self.on_ray and task == OPEN_ENDED:
            _ = self._answer_pools  # made here once, and not by each worker
        made = run_jobs(partial(self._make_shard, task), missing_shards(), self.on_ray)
        with tqdm(desc=f"{task} features", unit=" questions", mininterval=5, delay=5) as progress:
            for path, examples in made:
                write_shard(path, examples)
                progress.update(len(examples))
        return read_shards(paths)

    def _shards(self, task: str) -> Iterator[list[Any]]:
        if task == JUDGED:
            questions = read_judged(Path(self.config.judged)) if self.config.judged else self._weakly_judged()
            yield from batched((question for question in questions if question.candidates), _QUESTIONS_A_SHARD)
            return
        products, size = [], 0
        for product in self._products():
            products.append(product)
            size += sum(_is_example(question, task) for question in product.questions)
            if size >= _QUESTIONS_A_SHARD:
                yield products
                products, size = [], 0
        yield products

    def _make_shard(self, task: str, shard: tuple[Path, list[Any]]) -> tuple[Path, list[Example]]:
        path, items = shard
        if task == JUDGED:
            return path, [judged_example(question, self.featurize) for question in items]
        return path, list(self.from_products(task, items))

    def _products(self) -> Iterator[Product]:
        return (product for product in self.data.products() if product.review_count >= self.config.min_reviews)

    def from_products(self, task: str, products: list[Product]) -> Iterator[Example]:
        for product in products:
            questions = [question for question in product.questions if _is_example(question, task)]
            if not questions:
                continue
            reviews, sentences = self.data.reviews_of(product)
            encoded = encode_reviews(reviews, self.featurize.encoder, sentences)
            experts = ProductExperts(encoded)
            for question in questions:
                if self.config.earlier_answers:
                    experts = ProductExperts(encoded + self._earlier_answers(product, question))
                answers, targets = self._votes(question) if task == YES_NO else self._candidates(product, question)
                featured = self.featurize(question["question"], experts, answers)
                yield _example(product.id, question["category"], featured, targets, answers)

    def _earlier_answers(self, product: Product, question: QuestionRow) -> list[EncodedReview]:
        """Other threads' answers from before this one's first; without dates, none."""
        first = min((answer["time"] for answer in question["answers"] if answer["time"] is not None), default=0)
        earlier = [
            Review(answered_question(other["question"], answer["text"]), source=ANSWER)
            for other in product.questions
            if other is not question
            for answer in other["answers"]
            if answer["time"] is not None and answer["time"] < first
        ]
        return encode_reviews(earlier, self.featurize.encoder)

    @staticmethod
    def _votes(question: QuestionRow) -> tuple[list[str], Features]:
        return [], _vote_targets([(a["label"], a["answerer"]) for a in question["answers"] if a["label"] is not None])

    def _candidates(self, product: Product, question: QuestionRow) -> tuple[list[str], Features]:
        rng = random.Random(product.id + question["question"])
        own = [answer["text"] for answer in question["answers"]]
        pool = self._answer_pools[product.fold, question["category"]]
        others = {
            RANDOM_ANSWER: [text for owner, text in rng.sample(pool, min(len(pool), 60)) if owner != product.id],
            SAME_PRODUCT_ANSWER: [answer["text"] for other in product.questions for answer in other["answers"]],
        }
        roles = [(text, TRUE_ANSWER) for text in own[:_TRUE_ANSWERS]]
        for role, texts in others.items():
            usable = [text for text in texts if text not in own]
            roles += [(text, role) for text in rng.sample(usable, min(len(usable), _NON_ANSWERS_OF_A_KIND))]
        return [text for text, _ in roles], {"answer_roles": np.array([role for _, role in roles], np.int32)}

    @cached_property
    def _answer_pools(self) -> dict[tuple[int, str], list[tuple[str, str]]]:
        """A reservoir of answers for each fold and category, so that no non-answer crosses a fold."""
        rng = random.Random(0)
        pools: dict[tuple[int, str], list[tuple[str, str]]] = defaultdict(list)
        seen: dict[tuple[int, str], int] = defaultdict(int)
        for product in self._products():
            for question in product.questions:
                key = product.fold, question["category"]
                for answer in question["answers"]:
                    seen[key] += 1
                    if seen[key] <= _POOL_SIZE:
                        pools[key].append((product.id, answer["text"]))
                    elif (slot := rng.randrange(seen[key])) < _POOL_SIZE:
                        pools[key][slot] = product.id, answer["text"]
        return pools

    def _weakly_judged(self) -> Iterator[JudgedQuestion]:
        """Without human judgements, a question's own answer stands for relevant text and the others' for the rest."""
        share = _WEAKLY_JUDGED / max(sum(1 for _ in self._products()), 1)
        rng = random.Random(0)
        for product in self._products():
            answered = [question for question in product.questions if question["answers"]]
            for question in rng.sample(answered, min(len(answered), int(share + rng.random()))):
                texts, targets = self._candidates(product, question)
                relevant = targets["answer_roles"] == TRUE_ANSWER
                candidates = [Candidate(text, float(own)) for text, own in zip(texts, relevant, strict=True)]
                yield JudgedQuestion(product.id, question["question"], candidates)
