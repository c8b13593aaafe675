"""Questions whose candidate sentences carry a relevance, and perhaps a yes or no: JSON Lines."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from moeqa.disk import write_whole
from moeqa.errors import InputError
from moeqa.ingest.reviews import REVIEW
from moeqa.ingest.streams import read_lines

Item = TypeVar("Item")


@dataclass(frozen=True)
class Candidate:
    text: str
    relevance: float | None = None  # it bears on the question
    vote: float | None = None  # it says yes
    source: str = REVIEW
    reply: float | None = None  # it was written in answer to this question


@dataclass(frozen=True)
class JudgedQuestion:
    product_id: str
    question: str
    candidates: list[Candidate]
    origin: str = ""
    one_review: bool = False  # the candidates are one review's sentences, in order


def write_judged(path: Path, questions: Iterable[JudgedQuestion]) -> None:
    write_whole(path, "".join(json.dumps(asdict(question)) + "\n" for question in questions))


def read_json_lines(path: Path, parse: Callable[[Any], Item], noun: str) -> list[Item]:
    """A line that `parse` cannot take stops the reading, and is named."""
    items = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                items.append(parse(json.loads(line)))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(f"{path}:{number} is not {noun} ({error}); see docs/training.md") from error
    return items


def _judged_question(record: Any) -> JudgedQuestion:
    candidates = [Candidate(**candidate) for candidate in record.pop("candidates")]
    return JudgedQuestion(**record, candidates=candidates)


def read_judged(path: Path) -> list[JudgedQuestion]:
    return read_json_lines(path, _judged_question, "a judged question")
