"""Questions with their answers, from McAuley's files, AmazonQA or a shop's table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moeqa import limits
from moeqa.errors import InputError
from moeqa.ingest.columns import Columns
from moeqa.ingest.dialects import PRODUCT_FIELDS
from moeqa.ingest.products import product_names
from moeqa.ingest.reviews import Note, helpfulness, optional, text_of
from moeqa.ingest.values import parse_time, pseudonym

_IS_YES_NO = {"yes/no": True, "yesno": True, "yes_no": True}
_IS_YES_NO |= {"open-ended": False, "open_ended": False, "descriptive": False}


@dataclass(frozen=True)
class Reply:
    text: str
    given_label: str | None = None  # the file's Y, N or ?
    answerer: str | None = None
    time: int | None = None
    helpful_votes: int = 0


@dataclass(frozen=True)
class Thread:
    product_id: str | None
    question: str
    replies: list[Reply]
    is_yes_no: bool | None = None  # as the file has it
    category: str | None = None
    snippets: list[str] = field(default_factory=list)


def questions_in(fields: Mapping[str, Any], columns: Columns) -> list[Mapping[str, Any]]:
    if not isinstance(fields.get("question"), list):
        return [fields]
    product = {field: fields[field] for field in PRODUCT_FIELDS if field in fields}
    return [product | inner for inner in _nested(fields["question"], "question", columns)]


def answers_in(question: Mapping[str, Any], columns: Columns) -> Sequence[Mapping[str, Any]]:
    answers = question.get("answer")
    return _nested(answers, "answer", columns) if isinstance(answers, list) else [question]


def _nested(items: list[Any], bare_field: str, columns: Columns) -> list[dict[str, Any]]:
    return [columns.pick(item) if isinstance(item, dict) else {bare_field: item} for item in items]


def question_text(fields: Mapping[str, Any]) -> str:
    if question := text_of(fields.get("question"), limits.QUESTION_CHARS).replace("\n", " "):
        return question
    raise InputError("no question")


def answer_text(fields: Mapping[str, Any]) -> str:
    answer = fields.get("answer", fields.get("text"))
    return ("Yes" if answer else "No") if isinstance(answer, bool) else text_of(answer).replace("\n", " ")


def thread_from_fields(fields: Mapping[str, Any], answers: Iterable[Mapping[str, Any]], note: Note) -> Thread:
    question, snippets = question_text(fields), fields.get("snippets")
    replies = (_reply(answer, note) for answer in answers)
    return Thread(
        product_id=next((name.text for name in product_names(fields)), None),
        question=question,
        replies=[reply for reply in replies if reply.text],
        is_yes_no=_IS_YES_NO.get(str(fields.get("question_type")).strip().lower()),
        category=text_of(fields.get("category")).replace("_", " ") or None,
        snippets=[text_of(snippet) for snippet in snippets] if isinstance(snippets, list) else [],
    )


def _reply(fields: Mapping[str, Any], note: Note) -> Reply:
    label = fields.get("answer_type")
    return Reply(
        text=answer_text(fields),
        given_label=None if label is None else str(label).strip().upper(),
        answerer=pseudonym(fields.get("answerer_id")),
        time=optional(parse_time, fields.get("date"), note),
        helpful_votes=helpfulness(fields, note)[0] or 0,
    )
