"""Readers for the public data sets. docs/rebuilding.md gives the folder layout and the sources."""

import ast
import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from data_prep.readings import read_groups
from moeqa.ingest.files import FileLoader
from moeqa.ingest.judged import Candidate, JudgedQuestion
from moeqa.ingest.reviews import ANSWER, DESCRIPTION, REVIEW, Review, answered_question
from moeqa.ingest.sentences import sentence_spans, split_sentences
from moeqa.ingest.text import clean, clean_line
from moeqa.ingest.threads import Thread
from moeqa.label.wording import first_word_label

BENCHMARK_MIN_REVIEWS = 5
_SOURCES = {"review": REVIEW, "cqa": ANSWER}
_NO_ANSWER = "ANSWERNOTFOUND"


def _table(path: Path, separator: str = ",") -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def _grouped(rows: list[dict[str, str]], *keys: str) -> list[list[dict[str, str]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return list(groups.values())


def _candidate(row: dict[str, str], relevance: float) -> Candidate:
    source, text = _SOURCES.get(row["source"].lower(), DESCRIPTION), clean_line(row["candidate"])
    answer, marker, question = text.partition(" Question: ")
    vote = first_word_label(row.get("answer") or "") if relevance == 1 else None
    return Candidate(answered_question(question, answer) if marker else text, relevance, vote, source)


@dataclass
class PublicSets:
    root: Path

    @cached_property
    def amazon_threads(self) -> list[Thread]:
        files = sorted((self.root / "amazon").glob("[qQ][aA]_*"))
        return [thread for path in files for thread in FileLoader().threads(path)]

    @cached_property
    def amazon_reviews(self) -> list[Review]:
        return list(FileLoader().reviews(sorted((self.root / "amazon").glob("reviews_*"))))

    @cached_property
    def evaluation_products(self) -> set[str | None]:
        """Products that no pre-training may see, whichever set they turn up in."""
        counts = Counter(review.product_id for review in self.amazon_reviews)
        return {product for product, count in counts.items() if count >= BENCHMARK_MIN_REVIEWS} | self.test_products

    @cached_property
    def test_products(self) -> set[str]:
        """Products that the shipped model never sees."""
        amazonqa = FileLoader().threads(self.root / "amazonqa" / "sample-qar.jsonl.gz")
        return {str(question.product_id) for question in (*self.epqa(), *self.subjqa("test"))} | {
            str(thread.product_id) for thread in amazonqa
        }

    @cached_property
    def readings(self) -> list[dict]:
        return read_groups(self.root / "readings" / "train.jsonl.gz")

    @cached_property
    def verdicts(self) -> list[dict]:
        return read_groups(self.root / "readings" / "verdicts.jsonl.gz")

    def shop_sentences(self) -> Iterator[str]:
        for review in read_groups(self.root / "shops" / "reviews.jsonl.gz"):
            yield from split_sentences(clean(review["text"]))

    def epqa(self) -> Iterator[JudgedQuestion]:
        """Relevance is 1 for a full answer, 0.5 for a help and 0 otherwise."""
        for rows in _grouped(_table(self.root / "epqa" / "dev_half.csv.gz"), "qid"):
            candidates = [_candidate(row, int(row["label"]) / 2) for row in rows if row["candidate"].strip()]
            yield JudgedQuestion(rows[0]["ASIN"], clean_line(rows[0]["question"]), candidates, "epqa")

    def hetpqa_ranking(self) -> Iterator[JudgedQuestion]:
        for rows in _grouped(_table(self.root / "hetpqa" / "evidence_ranking_dev.tsv.gz", "\t"), "qid"):
            candidates = [_candidate(row, int(row["label"])) for row in rows]
            yield JudgedQuestion(rows[0]["ASIN"], clean_line(rows[0]["question"]), candidates, "hetpqa ranking")

    def hetpqa_answers(self) -> Iterator[JudgedQuestion]:
        """Every candidate here answers its question."""
        table = [row for path in sorted((self.root / "hetpqa").glob("answer_*")) for row in _table(path, "\t")]
        for rows in _grouped(table, "ASIN", "question"):
            candidates = [_candidate(row, 1) for row in rows]
            yield JudgedQuestion(rows[0]["ASIN"], clean_line(rows[0]["question"]), candidates, "hetpqa answers")

    def subjqa(self, split: str) -> Iterator[JudgedQuestion]:
        """The sentences of the question's own review, relevant where an answer span covers them."""
        table = [row for path in sorted((self.root / "subjqa").glob(f"*_{split}.csv.gz")) for row in _table(path)]
        for rows in _grouped(table, "q_review_id"):
            review = rows[0]["review"].removesuffix(_NO_ANSWER)
            spans = [ast.literal_eval(row["human_ans_indices"]) for row in rows if row["human_ans_spans"] != _NO_ANSWER]
            answers = [clean_line(review[start:end]) for start, end in spans]
            candidates = _mark_spans(clean(review), answers)
            kind = "subjqa factual" if int(rows[0]["question_subj_level"]) >= 4 else "subjqa opinion"
            yield JudgedQuestion(rows[0]["item_id"], clean_line(rows[0]["question"]), candidates, kind, one_review=True)

    def circa(self, *splits: str) -> Iterator[tuple[str, str, bool]]:
        for split in splits:
            for row in _table(self.root / "circa" / f"{split}.tsv.gz", "\t"):
                if row["goldstandard2"] in ("Yes", "No"):
                    yield row["question-X"], row["answer-Y"], row["goldstandard2"] == "Yes"

    def trec(self, name: str) -> list[tuple[str, str]]:
        """(question, class) pairs."""
        lines = (self.root / "trec" / f"{name}.label").read_text("latin-1").splitlines()
        return [(re.sub(r" (?=[?,.]|'s)", "", line.split(" ", 1)[1]), line.split(" ", 1)[0]) for line in lines]


def _mark_spans(review: str, answers: list[str]) -> list[Candidate]:
    spans = [(start, start + len(answer)) for answer in answers if answer and (start := review.find(answer)) >= 0]
    candidates = []
    for start, end in sentence_spans(review, split_sentences(review)):
        covered = any(min(end, b) - max(start, a) >= min(b - a, end - start, 20) / 2 for a, b in spans)
        candidates.append(Candidate(review[start:end], float(covered)))
    return candidates
