"""The shop's own answers, each of which stands in for the reviews' when a question means the same as its own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Literal, Protocol

import numpy as np

from moeqa.analyse.meaning import likenesses
from moeqa.analyse.mentions import mentions
from moeqa.analyse.question import analyse
from moeqa.answer.compose import compose
from moeqa.answer.results import SHOP, Answer, Evidence, Tally
from moeqa.label.question_type import is_yes_no
from moeqa.networks.runtime import Network
from moeqa.predict.folder import Model, model_path
from moeqa.retrieve.experts import ProductExperts

_REVERSED: dict[str | None, Literal["yes", "no"]] = {"yes": "no", "no": "yes"}
_JOINED = re.compile(r"\b(?:and|or(?! not?\b))\b|&", re.I)


class Pin(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def question(self) -> str: ...
    @property
    def answer(self) -> str: ...
    @property
    def verdict(self) -> Literal["yes", "no"] | None: ...


def pinned_answer(model: Model, question: str, pins: Sequence[Pin], reviews: int) -> Answer | None:
    """`question` is cleaned, `pins` are one product's, and `reviews` is how many it has. None if no pin answers."""
    if not pins or not (match := _match(model, analyse(question).text, pins)):
        return None
    pin, is_reversed = match
    unanswered = compose(model, model.featurize(question, ProductExperts([])))
    side = None if unanswered.tally is None else _REVERSED[pin.verdict] if is_reversed else pin.verdict
    p_yes = None if unanswered.tally is None else {"yes": 1.0, "no": 0.0, None: 0.5}[side]
    return replace(
        unanswered,
        verdict=side or "answered",
        p_yes=p_yes,
        evidence=[replace(_evidence(pin, is_reversed), p_yes=p_yes, side=side)],
        tally=unanswered.tally and Tally(yes=0, no=0, reviews=reviews, complete=False),
    )


def _match(model: Model, question: str, pins: Sequence[Pin]) -> tuple[Pin, bool] | None:
    """The nearest pin that means the same, or else the opposite, with whether it is the opposite."""
    alike = [pin for pin in pins if _particulars(pin.question) == _particulars(question)]
    if not alike:
        return None
    judge = model if model.folder == model_path(None) else _shipped_model()
    assert judge.reader is not None
    cosines = np.array([_vector(judge.encoder, pin.question) @ _vector(judge.encoder, question) for pin in alike])
    found = likenesses(question, [pin.question for pin in alike], cosines, judge.reader)
    nearest_first = [(alike[row], found[row]) for row in np.argsort(-cosines, kind="stable")]
    same = [(pin, False) for pin, likeness in nearest_first if likeness == "same"]
    opposite = [(pin, True) for pin, likeness in nearest_first if likeness == "opposite" and pin.verdict]
    return next(iter(same + opposite), None)


@lru_cache(maxsize=4096)
def _particulars(question: str) -> tuple[object, ...]:
    """What two questions must share exactly, however alike they sound."""
    named = mentions(question)
    amounts = {(quantity.dimension, f"{quantity.amount:.3g}") for quantity in named.quantities}
    return is_yes_no(question), set(named.models), amounts, len(_JOINED.findall(question))


@cache
def _shipped_model() -> Model:
    """Only the shipped networks have learned to compare questions."""
    return Model()


@lru_cache(maxsize=4096)
def _vector(encoder: Network, question: str) -> np.ndarray:
    return np.asarray(encoder([question])[0])


def _evidence(pin: Pin, is_reversed: bool) -> Evidence:
    """Under the opposite question a bare "No." would mislead, so there it is quoted only with its own question."""
    exchange = f"Q: {pin.question}\nA: {pin.answer}"
    text = exchange if is_reversed else pin.answer
    return Evidence(
        review_id=f"pin-{pin.number}",
        text=text,
        relevance=1.0,
        weight=1.0,
        p_yes=None,
        rating=None,
        date=None,
        source=SHOP,
        side=None,
        checks={},
        snippet=exchange,
        review_text=exchange,
        start=len(exchange) - len(text),
    )
