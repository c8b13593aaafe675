"""Questions with the verdict that a careful reader gave from their product's reviews: JSON Lines."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from moeqa.ingest.judged import read_json_lines

_VERDICTS = ("yes", "no", "mixed", "answered", "unknown")
_SIDES = {"y": "yes", "n": "no"}


@dataclass(frozen=True)
class Reading:
    product_id: str
    question: str
    verdict: str
    yes_no: bool
    sentences: Sequence[str] = ()  # what the reader saw
    labels: str = ""  # a letter for each: Y or y says yes, N or n says no

    def __post_init__(self) -> None:
        if self.verdict not in _VERDICTS:
            raise ValueError(f"its verdict is not one of {', '.join(_VERDICTS)}")
        if not all(isinstance(text, str) for text in (self.question, self.labels, *self.sentences)):
            raise ValueError("its question, sentences and labels must be text")
        if not self.question.strip() or len(self.labels) != len(self.sentences):
            raise ValueError("it needs a question, and one label for each sentence")

    @property
    def sides(self) -> list[str | None]:
        return [_SIDES.get(letter) for letter in self.labels.lower()]


def _reading(record: Any) -> Reading:
    record |= {"product_id": str(record["product_id"]), "verdict": record["verdict"].strip().lower()}
    record.setdefault("yes_no", record["verdict"] != "answered")
    return Reading(**{field.name: record[field.name] for field in fields(Reading) if field.name in record})


def read_verdicts(path: Path) -> list[Reading]:
    return read_json_lines(path, _reading, "a verdict")
