"""The shop's own answers, each of which stands in for the reviews' when a question means the same as its own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from moeqa.analyse.language import looks_foreign
from moeqa.analyse.meaning import alike
from moeqa.analyse.measures import COUNT, measures
from moeqa.analyse.mentions import mentions
from moeqa.analyse.question import analyse
from moeqa.answer.compose import compose
from moeqa.answer.results import PIN_PREFIX, SHOP, Answer, Evidence, Tally
from moeqa.label.question_type import is_yes_no
from moeqa.predict.folder import Model
from moeqa.retrieve.experts import ProductExperts
from moeqa.retrieve.terms import words
from moeqa.store.pins import Pin

_PINS_KEPT_READY = 2**14
_REVERSED: dict[str | None, Literal["yes", "no"]] = {"yes": "no", "no": "yes"}
_P_YES = {"yes": 1.0, "no": 0.0, None: 0.5}
_ANOTHER_PART = re.compile(r"\b(?:and|or(?! not?\b)|also)\b|&|\?+(?=\W*\w)(?!\W*(?:thank|thx|please))", re.I)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_GENERATION = re.compile(rf"\b({'|'.join(_ORDINALS)})[ -]gen", re.I)


class Match(NamedTuple):
    pin: Pin
    is_opposite: bool


def pinned_answer(model: Model, question: str, pins: Sequence[Pin], reviews: int) -> Answer | None:
    """`question` is cleaned, `pins` are one product's, and `reviews` is how many it has. None if no pin answers."""
    if not pins or not (match := matching_pin(question, pins)):
        return None
    unanswered = compose(model, model.featurize(question, ProductExperts([])))
    if unanswered.question_type == "open_ended":
        return replace(unanswered, verdict="answered", evidence=[_evidence(match)])
    side = _REVERSED[match.pin.verdict] if match.is_opposite else match.pin.verdict
    return replace(
        unanswered,
        verdict=side or "answered",
        p_yes=_P_YES[side],
        evidence=[replace(_evidence(match), p_yes=_P_YES[side], side=side)],
        tally=Tally(yes=0, no=0, reviews=reviews, complete=False),  # the shop is no customer
    )


def matching_pin(question: str, pins: Sequence[Pin]) -> Match | None:
    """The one in the same words, else the nearest that means the same, else one whose verdict can be reversed."""
    analysis = analyse(question)
    particulars = _particulars(analysis.text)
    possible = [pin for pin in pins if _pinned_particulars(pin.question) == particulars]
    if same_words := [pin for pin in possible if words(pin.question) == analysis.words]:
        return Match(same_words[-1], False)
    if analysis.is_foreign or not possible:
        return None
    matches = [
        Match(possible[row], likeness == "opposite")
        for row, likeness in alike(analysis.text, [pin.question for pin in possible])
        if likeness == "same" or (analysis.is_yes_no and possible[row].verdict)
    ]
    return min(matches, key=lambda match: match.is_opposite, default=None)


def _particulars(question: str) -> tuple[object, ...]:
    """What two questions must share exactly, however alike they sound: type, models, numbers and count of parts."""
    models, rest = set(mentions(question).models), question
    numbers = {float(1 + _ORDINALS.index(word)) for word in _GENERATION.findall(question.lower())}
    quantities = set()
    for value in reversed(measures(question)):
        if question[value.start : value.end].lower() != "one":  # as a rule, "this one"
            rest = f"{rest[: value.start]} {rest[value.end :]}"
            if value.dimension == COUNT:
                numbers.update(np.ravel(value.sides))
            else:
                quantities.add((value.dimension, *(f"{end:.4g}" for end in np.ravel(value.sides))))
    numbers.update(map(float, re.findall(r"\d+(?:\.\d+)?", " ".join([rest, *map(str, models)]))))
    parts = len(_ANOTHER_PART.findall(question))
    return is_yes_no(question), looks_foreign(question), models, numbers, quantities, parts


_pinned_particulars = lru_cache(_PINS_KEPT_READY)(_particulars)


def _evidence(match: Match) -> Evidence:
    """Under the opposite question a bare "No." would mislead, so there even `text` has the pin's own question."""
    exchange = f"Q: {match.pin.question}\nA: {match.pin.answer}"
    text = exchange if match.is_opposite else match.pin.answer
    return Evidence(
        review_id=f"{PIN_PREFIX}{match.pin.number}",
        text=text,
        relevance=1.0,
        weight=1.0,
        p_yes=None,
        rating=None,
        date=match.pin.date,
        source=SHOP,
        side=None,
        checks={},
        snippet=exchange,
        review_text=exchange,
        start=len(exchange) - len(text),
    )
