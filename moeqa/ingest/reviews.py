"""Reviews, and the other texts that can testify: descriptions and answered questions."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from moeqa import limits
from moeqa.errors import InputError
from moeqa.ingest.columns import Columns, is_listing
from moeqa.ingest.contacts import mask_contacts
from moeqa.ingest.moderation import Moderation
from moeqa.ingest.products import product_names
from moeqa.ingest.sentences import split_sentences
from moeqa.ingest.text import clean, clean_line
from moeqa.ingest.values import parse_count, parse_id, parse_moment, parse_rating, pseudonym, rating_parts

REVIEW, DESCRIPTION, ANSWER = "review", "description", "answer"
_KINDS = dict.fromkeys(("description", "desc", "bullet", "attribute", "specification"), DESCRIPTION)
_KINDS |= dict.fromkeys(("answer", "qa", "cqa", "question"), ANSWER)
_STOCK_TITLE = re.compile(r"(one|two|three|four|five) stars?", re.I)
SIDE_LABEL = re.compile(r"^(?:pros|cons) ?:\s*", re.I | re.M)
_COLUMNS, _MODERATION = Columns(), Moderation()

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
    date: str | None = None  # as 2024-01-31

    @property
    def kind(self) -> str:
        return kind_of(self.source)

    def sentences(self) -> list[str]:
        # An answer means nothing without its question, so the two stay together.
        return [self.text] if self.kind == ANSWER and self.text else split_sentences(self.text)


def answered_question(question: str, answer: str) -> str:
    return f"Q: {clean_line(question)} A: {clean_line(answer)}"


def question_in(text: str) -> str | None:
    """The inverse of `answered_question`."""
    return text.partition(" A: ")[0] if text.startswith("Q: ") else None


def text_of(value: Any, limit: int = limits.REVIEW_CHARS) -> str:
    """A cell as cleaned text. Catalogues give descriptions as lists, and spreadsheets give "5" as a number."""
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    if isinstance(value, list | dict | bytes):
        raise InputError("the text is not a string")
    text = str(value)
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


def _lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [f"{name}: {cell}" for name, cell in value.items() if isinstance(cell, str | int | float)]
    return text_of(value).splitlines()


def _titled(title: Any, body: str) -> str:
    title = text_of(title).replace("\n", " ")
    if title and not _STOCK_TITLE.fullmatch(title) and not body.startswith(title.rstrip(". …")):
        return f"{title}\n{body}".strip()
    return body


def _description(fields: Mapping[str, Any]) -> str:
    body = "\n".join(line for field in ("description", "features", "details") for line in _lines(fields.get(field)))
    return _titled(fields.get("title"), body)


def _review_text(fields: Mapping[str, Any]) -> str:
    """Sentences are read alone, and a bare "Battery life" says nothing, so each pro and con carries its label."""
    sides = (
        f"{side.title()}: {sentence}"
        for side in ("pros", "cons")
        for sentence in split_sentences(SIDE_LABEL.sub("", text_of(fields.get(side))))
    )
    body = text_of(fields["text"] if "text" in fields else fields.get("description"))
    return "\n".join(filter(None, [_titled(fields.get("title"), body), *sides]))


def review_from_fields(
    fields: Mapping[str, Any],
    note: Note,
    best_rating: Callable[[], float] = lambda: 5,
    day_first: Callable[[], bool | None] = lambda: None,
) -> Review:
    """Without its product. The last two give what the row's columns show, and are called only if needed."""
    is_description = is_listing(fields)
    source = DESCRIPTION if is_description else text_of(fields.get("source"), 200) or REVIEW
    text = _description(fields) if is_description else _review_text(fields)
    limits.require_within(len(text), 2 * limits.REVIEW_CHARS, "the length of a row's texts in characters")
    helpful, total = helpfulness(fields, note)
    rating = partial(parse_rating, best_in_column=lambda: rating_parts(fields.get("best_rating"))[0] or best_rating())
    moment = optional(partial(parse_moment, day_first_in_column=day_first), fields.get("date"), note)
    return Review(
        # The contact details in a description are the shop's own.
        text=text if kind_of(source) == DESCRIPTION else mask_contacts(text),
        id=parse_id(fields.get("id")),
        rating=optional(rating, fields.get("rating"), note),
        helpful_votes=helpful,
        total_votes=total,
        reviewer=pseudonym(fields.get("reviewer_id")),
        source=source,
        product_name=clean_line(str(fields.get("product_name") or ""))[:300] or None,
        date=moment.date().isoformat() if moment else None,
    )


def _given_review(fields: Mapping[str, Any]) -> Review:
    review = review_from_fields(fields, lambda _: None)
    names = product_names(fields)
    return replace(review, product_id=names[0].text) if names else review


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
            yield Review("") if _MODERATION.withheld_reason(fields) else _given_review(fields)
        except InputError as error:
            raise type(error)(f"review {position}: {error}") from error
