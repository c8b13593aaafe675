"""What a question returns: the same in Python, from `--json` and over HTTP."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from typing_extensions import TypedDict  # pydantic, which describes the HTTP reply, needs this one before Python 3.12

SHOP, PIN_PREFIX = "shop", "pin-"  # the source of a pinned answer, and the start of its `review_id`


@dataclass(frozen=True)
class Evidence:
    review_id: str
    text: str
    relevance: float
    weight: float
    p_yes: float | None
    rating: float | None
    date: str | None
    source: str
    side: Literal["yes", "no"] | None  # the side that it counts for in the verdict
    checks: dict[str, float]  # those that fired
    snippet: str  # `text`, with the neighbouring sentence that it needs
    review_text: str
    start: int  # of `text` in `review_text`, in Unicode code points


class Tally(TypedDict):
    yes: int  # customers
    no: int
    reviews: int  # all of the product's
    complete: bool  # every sentence that could bear on the question was read


@dataclass(frozen=True)
class Answer:
    question_type: Literal["yes_no", "open_ended"]
    verdict: Literal["yes", "no", "mixed", "answered", "unknown"]
    p_yes: float | None
    p_yes_prior: float | None
    evidence: list[Evidence]
    analysis: dict[str, Any]
    tally: Tally | None
    short_answer: str | None = None  # the value asked for, quoted from `evidence`

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def is_pin(source: str, review_id: str) -> bool:
    """An export may give its reviews the source "shop" too."""
    return source == SHOP and review_id.startswith(PIN_PREFIX)
