"""The tables that pre-train the networks and calibrate the mixture."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from data_prep import own_labels, readings
from data_prep.corpus import Corpus, held_out
from data_prep.readings import some
from moeqa.ingest.judged import Candidate, JudgedQuestion, write_judged
from moeqa.label.question_type import is_yes_no
from moeqa.prepare.tables import fold_of
from moeqa.retrieve.terms import search_terms, words

FITTING_FOLDS = (0, 1)  # of the readings' verdicts; the others are only reported
_NEGATIVES = 3
# Groups of each kind beside the project's own labels. The first two only keep the reader from forgetting.
_READINGS_AGAIN, _HETPQA_AGAIN, _REPLIES, _QUESTIONS_ALONE = 3000, 1700, 4500, 3500


def _share_a_term(first: str, second: str) -> bool:
    return not set(search_terms(words(first))).isdisjoint(search_terms(words(second)))


@dataclass
class PairBuilder:
    corpus: Corpus
    rng: random.Random

    def write(self, folder: Path) -> None:
        """`general/` trains the encoder and a first reader, and `folder` itself trains that reader further."""
        sets, general = self.corpus.sets, folder / "general"
        general.mkdir(parents=True, exist_ok=True)
        (folder / "test_products.txt").write_text("\n".join(sorted(sets.test_products)) + "\n")
        (general / "answer_types.json").write_text(json.dumps(sets.trec("train_5500")))
        write_judged(general / "encoder.jsonl", self._encoder_texts())

        fitting = [group for group in sets.verdicts if fold_of(group["product_id"]) in FITTING_FOLDS]
        (folder / "verdicts.jsonl").write_text("".join(json.dumps(group) + "\n" for group in fitting))
        kept_back = [question for question in self._human if held_out(question.product_id)]
        write_judged(folder / "judged.jsonl", [*kept_back, *map(readings.whole_group, fitting)])

        human = [self._trimmed(question) for question in self._human if not held_out(question.product_id)]
        hetpqa = [question for question in human if not question.one_review]
        subjqa = [question for question in human if question.one_review and question.candidates[0].relevance]
        read = [pairs for group in sets.readings for pairs in readings.training_pairs(group, self.rng)]
        write_judged(general / "reader.jsonl", [*read, *hetpqa])
        again = [*some(read, _READINGS_AGAIN, self.rng), *some(hetpqa, _HETPQA_AGAIN, self.rng)]
        own = own_labels.resolve(self.corpus.texts())
        write_judged(folder / "reader.jsonl", [*own, *again, *subjqa, *self._replies(), *self._questions_alone()])

    def _encoder_texts(self) -> Iterator[JudgedQuestion]:
        for exchange in self.corpus.exchanges:
            if len(exchange.statement.split()) >= 3:
                yield JudgedQuestion(exchange.product_id, exchange.question, [Candidate(exchange.statement, reply=1.0)])
        for question in self.corpus.judged_for_networks:
            if relevant := [Candidate(c.text, reply=1.0) for c in question.candidates if c.relevance]:
                yield replace(question, candidates=relevant[:1])
        for sentence in self.corpus.review_sentences:
            yield JudgedQuestion("", sentence, [])

    def _trimmed(self, question: JudgedQuestion) -> JudgedQuestion:
        relevant = [c for c in question.candidates if c.relevance]
        irrelevant = [c for c in question.candidates if not c.relevance]
        return replace(question, candidates=relevant + some(irrelevant, _NEGATIVES, self.rng))

    @cached_property
    def _human(self) -> list[JudgedQuestion]:
        """hetPQA's answer sets hold only positives, so they get the evidence for the product's unrelated questions."""
        by_product = defaultdict(list)
        for question in self.corpus.judged:
            by_product[question.product_id].append(question)

        def unrelated(question: JudgedQuestion) -> list[Candidate]:
            own = {candidate.text for candidate in question.candidates}
            found = [
                replace(candidate, relevance=0.0, vote=None)
                for other in some(by_product[question.product_id], 6, self.rng)
                for candidate in other.candidates[:1]
                if candidate.text not in own and not _share_a_term(question.question, other.question)
            ]
            return found[: _NEGATIVES if held_out(question.product_id) else 1]

        return [
            replace(q, candidates=q.candidates + unrelated(q)) if q.origin == "hetpqa answers" else q
            for q in self.corpus.judged
        ]

    def _replies(self) -> Iterator[JudgedQuestion]:
        """An open question's own answer, against one to another question about the product."""
        asked = [exchange for exchange in self.corpus.exchanges if exchange.answer and not is_yes_no(exchange.question)]
        for exchange in some(asked, _REPLIES, self.rng):
            siblings = [e for e in self.corpus.by_product[exchange.product_id] if e.question != exchange.question]
            other = self.rng.choice(siblings or asked)
            candidates = [Candidate(exchange.answer, reply=1.0), Candidate(other.answer, reply=0.0)]
            yield JudgedQuestion(exchange.product_id, exchange.question, candidates, "replies")

    def _questions_alone(self) -> Iterator[JudgedQuestion]:
        labelled = [e for e in self.corpus.exchanges if e.label is not None and is_yes_no(e.question)]
        for exchange in some(labelled, _QUESTIONS_ALONE, self.rng):
            alone = Candidate("", vote=float(bool(exchange.label)))
            yield JudgedQuestion(exchange.product_id, exchange.question, [alone], "question alone")
