"""The questions that may become highlights, and the words by which a product's sentences talk of each."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

from moeqa.analyse.question import analyse
from moeqa.retrieve.terms import FUNCTION_WORDS, stem, words

MOST_OWN_QUESTIONS, LONGEST_QUESTION = 2000, 150

# Any of the alternatives, of which each needs all of its parts, of which each needs any of its stems or stem pairs.
Cues = tuple[tuple[frozenset[str], ...], ...]


@dataclass(frozen=True)
class Candidate:
    question: str
    topic: str
    cues: Cues
    signs: Cues = ()  # of the kind of product that it suits; none for any kind
    is_everyday: bool = True  # from the package's bank, and so not known to suit this shop

    @classmethod
    def own(cls, question: str) -> "Candidate":
        """The shop's, or one that was answered for the product. Any of its content words is a cue."""
        content = frozenset(stem(word) for word in words(question) if word not in FUNCTION_WORDS)
        return cls(question, " ".join(words(question)), ((content,),), is_everyday=False)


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
def everyday_questions() -> tuple[Candidate, ...]:
    candidates = []
    for section in tomllib.loads(bank_text()).values():
        signs = parse_cues(section.pop("signs"))
        for topic, questions in section.items():
            candidates += [Candidate(text, topic, parse_cues(cues), signs) for text, cues in questions.items()]
    return tuple(candidates)


class CueIndex:
    def __init__(self, sentences: Sequence[str]) -> None:
        self._rows: dict[str, set[int]] = defaultdict(set)
        for row, sentence in enumerate(sentences):
            stems = list(map(stem, words(sentence)))
            for term in (*stems, *map(" ".join, pairwise(stems))):
                self._rows[term].add(row)

    def matching(self, cues: Cues) -> set[int]:
        return set().union(*(set.intersection(*map(self._with_any, parts)) for parts in cues))

    def _with_any(self, terms: Iterable[str]) -> set[int]:
        return set().union(*(self._rows.get(term, ()) for term in terms))
