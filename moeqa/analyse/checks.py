"""Named checks of a sentence against the question. Each gives a number that relevance weighs."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from moeqa.analyse import lexicon
from moeqa.analyse.answer_type import holds_answer_type
from moeqa.analyse.language import looks_foreign
from moeqa.analyse.mentions import ModelNumber, covers_any, mentions
from moeqa.analyse.question import COMPATIBILITY, Analysis
from moeqa.ingest.sentences import sentence_spans
from moeqa.retrieve.experts import Expert
from moeqa.retrieve.terms import stem, words

_KIND_CUES = {
    "reason": re.compile(r"\b(?:because|since|due to|reason|caused?s?|that's why|so that)\b", re.I),
    "purpose": re.compile(
        r"\b(?:used? (?:it |this )?(?:for|to)|designed|meant|allows?|lets you|helps?|so you)\b", re.I
    ),
    "procedure": re.compile(r"\b(?:first|then|just|simply|press|hold|push|turn|plug|you (?:have|need) to)\b", re.I),
    "definition": re.compile(r"\b(?:means?|is an?|stands for|called|refers to)\b", re.I),
}
_UNIVERSAL = re.compile(r"\b(?:universal\w*|(?:with|fits?|on|for) (?:all|any|every)\b(?! (?:of )?(?:my|our)\b))", re.I)
_UNTESTED = re.compile(
    r"\?\W*$|\b(?:not sure|no idea|(?:don'?t|do not) know|(?:haven'?t|have not|never|not yet) (?:tried|tested)"
    r"|i wonder|i hope|hopefully|time will tell|we'?ll see)\b",
    re.I,
)
_LATEST = 19
_CLAUSE_BREAK = re.compile(r"\b(?:but|however|although|though|whereas|while|unlike)\b|;", re.I)


@lru_cache(maxsize=1024)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))


def _covered(asked: list[ModelNumber], text: str) -> bool:
    return covers_any(mentions(text).models, asked)


@dataclass
class Case:
    """A sentence in its review, held against a question."""

    question: Analysis
    expert: Expert

    @cached_property
    def text(self) -> str:
        return self.expert.text

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.words))

    @cached_property
    def before(self) -> str:
        return self.expert.sentences[self.expert.position - 1] if self.expert.position else ""

    @cached_property
    def asked_models(self) -> list[ModelNumber]:
        """In "Does this Xbox headset work on a PS4?", naming the Xbox is not enough."""
        models = list(self.question.models)
        return [model for model in models if model.version] or models

    def focus_share(self, stems: Iterable[str]) -> float:
        focus = self.question.focus.keys()
        return len(focus & set(stems)) / len(focus) if focus else 0.0

    def nearness_to_focus(self, is_cue: Callable[[str], bool]) -> float:
        topics = [position for position, term in enumerate(self.stems) if term in self.question.focus]
        cues = [position for position, term in enumerate(self.stems) if is_cue(term)]
        return max((1 / abs(topic - cue) ** 0.5 for topic in topics for cue in cues if topic != cue), default=0.0)


def model_met(case: Case) -> float:
    return _covered(case.asked_models, case.text)


def model_contradicted(case: Case) -> float:
    """The sentence is about another model than the one asked for."""
    if not case.asked_models or model_met(case):
        return False
    families = {model.family for model in case.asked_models}
    named = mentions(case.text).models or (mentions(case.before).models if _leans_on_previous(case) else ())
    if covers_any(named, case.asked_models):
        return False
    return any(model.version and model.family in families for model in named) or (
        case.question.kind == COMPATIBILITY and any(model.family for model in named)
    )


def model_open(case: Case) -> float:
    """ "Fits perfectly" does not say what it fits, unless the sentence before named it."""
    if case.question.kind != COMPATIBILITY or not case.asked_models or _UNIVERSAL.search(case.text):
        return False
    return not (model_met(case) or model_contradicted(case) or _covered(case.asked_models, case.before))


def quantity_met(case: Case) -> float:
    return any(asked.equals(named) for asked in case.question.quantities for named in mentions(case.text).quantities)


def quantity_contradicted(case: Case) -> float:
    """It fits a 13 inch laptop, and the question is about 15 inches."""
    if case.question.kind != COMPATIBILITY or quantity_met(case) or re.search(r"\bup to\b|\bmax", case.text, re.I):
        return False
    dimensions = {quantity.dimension for quantity in case.question.quantities} - {"time", "money"}
    return any(quantity.dimension in dimensions for quantity in mentions(case.text).quantities)


def answer_type(case: Case) -> float:
    holds = holds_answer_type(case.text, case.question.answer_type)
    return 0.0 if holds is None else 1.0 if holds else -1.0


def kind_cue(case: Case) -> float:
    cue = _KIND_CUES.get(case.question.kind)
    return bool(cue and cue.search(case.text))


def focus(case: Case) -> float:
    return case.focus_share(case.stems)


def whole_review(case: Case) -> float:
    return case.focus_share(_stems_of(case.expert.review.text)) - focus(case)


def passage(case: Case) -> float:
    around = case.expert.sentences[max(case.expert.position - 1, 0) : case.expert.position + 2]
    return case.focus_share(frozenset().union(*map(_stems_of, around))) - focus(case)


def _leans_on_previous(case: Case) -> bool:
    return bool(case.before and lexicon.PRONOUNS.intersection(case.words[:2]))


def antecedent(case: Case) -> float:
    """The part of the focus that an opening pronoun takes from the sentence before."""
    return case.focus_share({*case.stems, *_stems_of(case.before)}) - focus(case) if _leans_on_previous(case) else 0.0


def polarity(case: Case) -> float:
    """1 where the clause about the focus has the polarity asked for, -1 where it has the opposite."""
    if not case.question.polarity:
        return 0.0
    clause = max(map(words, _CLAUSE_BREAK.split(case.text)), key=lambda part: case.focus_share(map(stem, part)))
    return case.question.polarity * lexicon.polarity(clause)


def opinion_near_topic(case: Case) -> float:
    is_opinion = case.question.is_opinion
    return (
        case.nearness_to_focus(lambda term: term in lexicon.POSITIVE or term in lexicon.NEGATIVE) if is_opinion else 0
    )


def first_person_near_topic(case: Case) -> float:
    return case.nearness_to_focus(lexicon.FIRST_PERSON.__contains__) if case.question.is_opinion else 0.0


def category_opinion(case: Case) -> float:
    categories = lexicon.CATEGORY_OPINIONS.items()
    return any(case.question.focus.keys() & topics and opinions & set(case.stems) for topics, opinions in categories)


def late_opinion(case: Case) -> float:
    """Reviewers open with their judgement, and go on to stories and comparisons."""
    asks_for_opinions = case.question.is_opinion and not case.question.is_yes_no
    return math.log1p(min(case.expert.position, _LATEST)) if asks_for_opinions else 0.0


def untested(case: Case) -> float:
    """The writer asks, hopes or has not tried. In an answered question only the answer counts."""
    return bool(_UNTESTED.search(case.text.rpartition(" A: ")[2]))


def not_english(case: Case) -> float:
    return case.question.is_foreign or looks_foreign(case.text)


def snippet(case: Case) -> str:
    """The sentence, with a neighbour that supplies its subject or model, or that goes on from it with "But"."""
    expert, text = case.expert, case.expert.review.text
    names_the_model = _covered(case.asked_models, case.before) and not model_met(case)
    first = last = expert.position
    first -= bool(antecedent(case) or names_the_model)
    last += any(_CLAUSE_BREAK.match(after) for after in expert.sentences[last + 1 : last + 2])
    spans = sentence_spans(text, expert.sentences[: last + 1])
    return text[spans[first][0] : spans[last][1]]


CHECKS: dict[str, Callable[[Case], float]] = {
    check.__name__: check
    for check in (
        *(model_met, model_contradicted, model_open, quantity_met, quantity_contradicted),
        *(answer_type, kind_cue, focus, whole_review, passage, antecedent, untested),
        *(polarity, opinion_near_topic, first_person_near_topic, category_opinion, not_english),
        late_opinion,
    )
}
# Few labelled questions ask for praise or complaints, so this weight starts from a guess and not from zero.
STARTING_WEIGHTS = {"polarity": 2.0}
# A sentence that fails one of these starts with a heavy penalty on its relevance...
DISQUALIFYING = ("model_contradicted", "quantity_contradicted", "not_english")
# ...and one that fails one of these may be shown, but decides no verdict.
INDECISIVE = (*DISQUALIFYING, "model_open", "untested")
