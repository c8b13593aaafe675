"""Questions with the verdict that a careful reader gave from their product's reviews: JSON Lines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from moeqa.errors import InputError
from moeqa.read.streams import read_lines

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


def read_verdicts(path: Path) -> list[Reading]:
    readings = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                record = json.loads(line)
                record |= {"product_id": str(record["product_id"]), "verdict": record["verdict"].strip().lower()}
                record.setdefault("yes_no", record["verdict"] != "answered")
                readings.append(Reading(**{f.name: record[f.name] for f in fields(Reading) if f.name in record}))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(f"{path}:{number} is not a verdict ({error}); see docs/training.md") from error
    return readings
