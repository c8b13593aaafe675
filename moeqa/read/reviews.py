"""Reviews, and the other texts that can testify: descriptions and answered questions."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from unicodedata import normalize

from moeqa import limits
from moeqa.errors import InputError
from moeqa.read.columns import Columns
from moeqa.read.sentences import split_sentences
from moeqa.read.text import clean, clean_line
from moeqa.read.values import parse_count, parse_id, parse_rating, pseudonym

REVIEW, DESCRIPTION, ANSWER = "review", "description", "answer"
_KINDS = dict.fromkeys(("description", "desc", "bullet", "attribute", "specification"), DESCRIPTION)
_KINDS |= dict.fromkeys(("answer", "qa", "cqa", "question"), ANSWER)
_TRUE = {"1", "1.0", "true", "yes", "y", "t", "x"}
_LIVE = _TRUE | {"ok", "published", "publish", "approved", "active", "live", "visible", "public", "verified"}
_STOCK_TITLE = re.compile(r"(one|two|three|four|five) stars?", re.I)
_COLUMNS = Columns()

Value = TypeVar("Value")
Note = Callable[[str], None]


def kind_of(source: str) -> str:
    """REVIEW, DESCRIPTION or ANSWER, whatever the caller calls the source."""
    return _KINDS.get(source.lower(), REVIEW)


@dataclass(frozen=True, slots=True)
class Review:
    text: str  # cleaned, with the title as its first line
    id: str | None = None
    product_id: str | None = None
    rating: float | None = None
    helpful_votes: int | None = None
    total_votes: int | None = None
    reviewer: str | None = None
    source: str = REVIEW
    product_name: str | None = None
    written: str | None = None  # the date as the file has it; only ever compared for equality

    @property
    def kind(self) -> str:
        return kind_of(self.source)

    def sentences(self) -> list[str]:
        # An answer means nothing without its question, so the two stay together.
        return [self.text] if self.kind == ANSWER and self.text else split_sentences(self.text)


def answered_question(question: str, answer: str) -> str:
    return f"Q: {clean_line(question)} A: {clean_line(answer)}"


def text_of(value: Any, limit: int = limits.REVIEW_CHARS) -> str:
    """A cell as cleaned text. Catalogues give descriptions as lists, and spreadsheets give "5" as a number."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    if isinstance(value, list | dict | bytes):
        raise InputError("the text is not a string")
    text = "" if value is None else str(value)
    limits.require_within(len(text), limit, "the length of a text in characters")
    return clean(text)


def optional(parse: Callable[[Any], Value | None], value: Any, note: Note) -> Value | None:
    """An unreadable side field does not cost the row its text."""
    try:
        return parse(value)
    except InputError as error:
        note(f"kept without a value, {error}")
        return None


def helpfulness(fields: Mapping[str, Any], note: Note) -> tuple[int | None, int | None]:
    helpful, total = fields.get("helpful_votes"), fields.get("total_votes")
    if isinstance(helpful, str) and helpful.startswith("["):
        helpful = helpful.strip("[]").split(",")
    if isinstance(helpful, list | tuple) and len(helpful) == 2:
        helpful, total = helpful
    return optional(parse_count, helpful, note), optional(parse_count, total, note)


def withheld_reason(fields: Mapping[str, Any]) -> str | None:
    """Why the shop does not show this row. A status that we do not know counts as not shown."""
    status, published, hidden = (
        None if fields.get(name) is None else normalize("NFKC", str(fields[name])).lower().strip(" .")
        for name in ("status", "published", "hidden")
    )
    if hidden in _TRUE or (published is not None and published not in _LIVE):
        return "not published"
    if status is None or status in _LIVE or (status == "not-yet" and published):
        return None
    return f"not published (status {status[:20]!r})"


def review_from_fields(fields: Mapping[str, Any], note: Note) -> Review:
    # A catalogue has no ratings; in a sheet that has them, "description" is the review.
    is_description = "description" in fields and "text" not in fields and "rating" not in fields
    body = text_of(fields["text"] if "text" in fields else fields.get("description"))
    title = text_of(fields.get("title")).replace("\n", " ")
    if title and not _STOCK_TITLE.fullmatch(title) and not body.startswith(title.rstrip(". …")):
        body = f"{title}\n{body}".strip()
    helpful, total = helpfulness(fields, note)
    return Review(
        text=body,
        id=parse_id(fields.get("id")),
        product_id=parse_id(fields.get("product_id")),
        rating=optional(parse_rating, fields.get("rating"), note),
        helpful_votes=helpful,
        total_votes=total,
        # WooCommerce gives every guest the user id 0.
        reviewer=None if fields.get("reviewer_id") in (0, "0") else pseudonym(fields.get("reviewer_id")),
        source=DESCRIPTION if is_description else text_of(fields.get("source"), 200) or REVIEW,
        product_name=clean_line(str(fields.get("product_name") or ""))[:300] or None,
        written=str(fields.get("date") or "")[:40] or None,
    )


def reviews_from_values(values: Iterable[str | Mapping[str, Any] | Review]) -> Iterator[Review]:
    """What a caller passes as `reviews`. One that is not published keeps its position and loses its text."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError("reviews must be a list of strings, or of mappings with `text`")
    for position, value in enumerate(values):
        if isinstance(value, Review):
            yield value
            continue
        fields = _COLUMNS.pick(value) if isinstance(value, Mapping) else {"text": value}
        if not isinstance(value, str | Mapping) or "text" not in fields:
            raise InputError(f"review {position} must be a string, or a mapping with `text`")
        try:
            yield Review("") if withheld_reason(fields) else review_from_fields(fields, lambda _: None)
        except InputError as error:
            raise type(error)(f"review {position}: {error}") from error
