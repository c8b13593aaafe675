"""Whether yes or no answers a question: logistic regression on its words and on what the grammar rules say."""

import json
import re
from dataclasses import asdict, dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from moeqa.disk import bundled
from moeqa.label.grammar import looks_yes_no, split_questions


def question_features(question: str) -> list[str]:
    words = re.findall(r"[a-z]+|\d+|[?.,]", split_questions(question)[0].lower())
    grammar = f"grammar:{looks_yes_no(question)}"
    marks = [f"first:{word}" for word in words[:1]] + [f"length:{min(len(words), 6)}"]
    marks += [word for word in ("or", "?") if word in words]
    marks += [f"ending:{word[-3:]}" for word in words if len(word) > 4][-1:]
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    # A choice ("steel or plastic") differs from a list ("a Mac or PC") in how its question opens.
    choice = [f"or after:{word}" for word in words[: words.index("or")]] if "or" in words else []
    return sorted({grammar, *words, *pairs, *marks, *choice, *(f"{grammar} {mark}" for mark in marks)})


@dataclass(frozen=True)
class QuestionTyper:
    weights: dict[str, float]
    bias: float

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=0) + "\n", "utf-8")

    def __call__(self, question: str) -> bool:
        return self.bias + sum(self.weights.get(name, 0.0) for name in question_features(question)) > 0


@cache
def _shipped() -> QuestionTyper:
    return QuestionTyper(**json.loads((bundled("checkpoints") / "question_types.json").read_text("utf-8")))


def is_yes_no(question: str) -> bool:
    """Where there are several questions, the first decides."""
    return _shipped()(question)
