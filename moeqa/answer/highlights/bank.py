"""The questions that may become highlights, and the words by which a product's sentences talk of each."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from moeqa.analyse.question import analyse
from moeqa.retrieve.terms import FUNCTION_WORDS, stem, words

MOST_OWN_QUESTIONS, LONGEST_QUESTION = 1000, 150

# Any of the alternatives, of which each needs all of its parts, of which each needs any of its stems or stem pairs.
Cues = tuple[tuple[frozenset[str], ...], ...]


@dataclass(frozen=True)
class Entry:
    question: str
    topic: str
    complaint: Literal["yes", "no"]
    cues: Cues
    signs: Cues  # of the kind of product that it suits; none for any kind


def unfitness(question: str) -> str | None:
    """Why it cannot head a highlight, if it cannot."""
    if len(question) > LONGEST_QUESTION:
        return f"longer than {LONGEST_QUESTION} characters"
    analysis = analyse(question)
    if analysis.is_foreign:
        return "not in English"
    if analysis.other_questions:
        return "several questions in one"
    return None if analysis.is_yes_no else "not a yes/no question"


def parse_cues(written: str) -> Cues:
    """bank.toml explains the notation."""
    return tuple(
        tuple(frozenset(" ".join(map(stem, words(cue))) for cue in part.split()) for part in alternative.split("+"))
        for alternative in written.split(";")
        if alternative
    )


@cache
def bank_text() -> str:
    return (files(__package__) / "bank.toml").read_text("utf-8")


@cache
def everyday_questions() -> tuple[Entry, ...]:
    entries = []
    for section in tomllib.loads(bank_text()).values():
        signs = parse_cues(section.pop("signs"))
        for topic, questions in section.items():
            for question, cues in questions.items():
                complaint: Literal["yes", "no"] = "yes" if cues.startswith("!") else "no"
                entries.append(Entry(question, topic, complaint, parse_cues(cues.removeprefix("!")), signs))
    return tuple(entries)


class CueIndex:
    def __init__(self, sentences: Sequence[str]) -> None:
        self._rows: dict[str, set[int]] = defaultdict(set)
        for row, sentence in enumerate(sentences):
            stems = list(map(stem, words(sentence)))
            for term in (*stems, *map(" ".join, pairwise(stems))):
                self._rows[term].add(row)

    def matching(self, cues: Cues) -> set[int]:
        return set().union(*(set.intersection(*map(self._with_any, parts)) for parts in cues))

    def with_rarest_word_of(self, question: str) -> set[int]:
        """Of those that some sentence has."""
        found = (self._with_any([stem(word)]) for word in words(question) if word not in FUNCTION_WORDS)
        return min(filter(None, found), key=len, default=set())

    def _with_any(self, terms: Iterable[str]) -> set[int]:
        return set().union(*(self._rows.get(term, ()) for term in terms))
