"""One analysis of the question, which retrieval, the checks and the answer all use."""

import re
from dataclasses import dataclass
from typing import Any

from moeqa.analyse import lexicon
from moeqa.analyse.answer_type import answer_type_by_rule
from moeqa.analyse.language import looks_foreign
from moeqa.analyse.mentions import ModelNumber, Quantity, mentions
from moeqa.label.grammar import split_questions
from moeqa.label.question_type import is_yes_no
from moeqa.retrieve.terms import FUNCTION_WORDS, search_terms, stem, words

COMPATIBILITY, FACTOID = "compatibility", "factoid"
_COMPATIBILITY = re.compile(
    r"\b(?:work(?:s|ing)?|fits?|compat[ai]b\w+|supports?|suitable|pairs?|connects?|replace(?:s|ment)?|holds?)\b"
    r"|\b(?:use[ds]?|play(?:ed|s)?|runs?|installed|good|ok|okay|right)\b.*\b(?:with|on|in|for)\b|\bfor (?:the|an?|my)\b"
)
_OPEN_KINDS = {
    "reason": re.compile(r"\bwhy\b|\bhow come\b|\bwhat causes\b|\bthe reason\b"),
    "purpose": re.compile(r"\bwhat\b.*\b(?:for\W*$|used for|good for|purpose|point of)|\bwhat does .* do\W*$"),
    "procedure": re.compile(r"\bhow (?:do|can|should|would|does) (?:i|you|one|we)\b(?! like)|\bhow to\b"),
    "definition": re.compile(r"\bwhat\b.*\b(?:mean|means|stand for)\b|^what(?: is|'s| are) an? [\w -]{1,25}\?*$"),
}
# "How do you like it?" asks for either side, and "What is the best way?" for none.
_ASKS_FOR_A_SIDE = re.compile(
    r"\b(?:what|why|which)\b.*(?:\b(?:people|you|\w+ers|anyone) (?:\w+ )?(?:like|love|dislike|hate|praise|complain)\b"
    r"|\b(?:good|great|bad|wrong|best|worst)(?: things?| parts?)? (?:about|with)\b"
    r"|\b(?:complaints?|problems|issues|drawbacks?|downsides?|pros|cons|advantages|disadvantages)\b)"
)
_ASKS_OPINION = re.compile(r"\bhow (?:is|are|was|were|good|well|about)\b|\bwhat do (?:you|people|reviewers|buyers)\b")


@dataclass(frozen=True)
class Analysis:
    text: str
    words: list[str]
    terms: list[str]
    is_yes_no: bool
    kind: str  # compatibility, definition, procedure, purpose, reason or factoid
    answer_type: str | None
    is_opinion: bool
    polarity: int  # 1 asks for praise, -1 for complaints
    focus: dict[str, str]  # stem: word
    models: tuple[ModelNumber, ...]
    quantities: tuple[Quantity, ...]
    is_foreign: bool
    other_questions: tuple[str, ...]  # asked in the same breath, and left out of `text`

    def summary(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "answer_type": self.answer_type,
            "opinion": self.is_opinion,
            "polarity": {1: "positive", 0: "neutral", -1: "negative"}[self.polarity],
            "focus": list(self.focus.values()),
            "constraints": [*map(str, self.models), *(quantity.written for quantity in self.quantities)],
            "english": not self.is_foreign,
            "other_questions": list(self.other_questions),
        }


def _first_question(text: str) -> tuple[str, tuple[str, ...]]:
    """Evidence on a second question must not pass for the answer to the first."""
    first, later = split_questions(text)
    # In "Will it fit my camera? Is a D3300 ok?", the second only supplies the model.
    lacks_a_model = _COMPATIBILITY.search(first.lower()) and not mentions(first).models
    others = dict.fromkeys(part for part, asks in later if asks and not (lacks_a_model and mentions(part).models))
    kept = " ".join([first, *(part for part, _ in later if part not in others)]) if others else text
    return kept, tuple(part for part in others if part.lower() not in first.lower())


def analyse(text: str, whole: bool = False) -> Analysis:
    """Of several questions only the first is analysed, unless `whole`."""
    question, other_questions = (text, ()) if whole else _first_question(text)
    lowered, all_words, named = question.lower().replace("’", "'"), words(question), mentions(question)
    yes_no = is_yes_no(question)
    opinion_words = lexicon.POSITIVE | lexicon.NEGATIVE
    stems = {stem(word): word for word in all_words if word not in FUNCTION_WORDS}
    if yes_no:
        names_a_thing = named.models or named.quantities
        kind = COMPATIBILITY if names_a_thing and _COMPATIBILITY.search(lowered) else FACTOID
    else:
        kind = next((name for name, pattern in _OPEN_KINDS.items() if pattern.search(lowered)), FACTOID)
    takes_a_side = not yes_no and _ASKS_FOR_A_SIDE.search(lowered)
    return Analysis(
        text=question,
        words=all_words,
        terms=search_terms(all_words),
        is_yes_no=yes_no,
        kind=kind,
        answer_type=None if yes_no else answer_type_by_rule(question),
        is_opinion=bool(_ASKS_OPINION.search(lowered) or stems.keys() & (opinion_words | lexicon.JUDGING)),
        polarity=lexicon.polarity(all_words) if takes_a_side else 0,
        focus={term: word for term, word in stems.items() if term not in opinion_words},
        models=named.models,
        quantities=named.quantities,
        is_foreign=looks_foreign(question),
        other_questions=other_questions,
    )
