"""The paper's conservative autolabeler: logistic regression that labels only the answers it is surest of."""

import json
import re
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from moeqa.disk import bundled
from moeqa.errors import InputError
from moeqa.label.wording import is_undecided, spell_out_reassurance

SHIPPED_AUTOLABELER = bundled("checkpoints") / "autolabeler.json"
_SYNONYMS = dict.fromkeys(("yep", "yup", "yeah", "absolutely"), "yes") | {"nope": "no"}


def answer_features(question: str, answer: str) -> list[str]:
    text = spell_out_reassurance(question, answer).lower().replace("’", "'")
    text = re.sub(r"\babsolutely (?=not?\b)", "no ", text)
    words = [_SYNONYMS.get(word, word) for word in re.findall(r"[a-z]+", re.sub(r"n't|(?<=can)not", " not", text))[:60]]
    opening = words[:8]
    return sorted(
        {*words, *(f"first:{word}" for word in words[:1]), *(f"early:{word}" for word in opening)}
        | {f"{first} {second}" for first, second in pairwise(opening)}
    )


@dataclass(frozen=True)
class Autolabeler:
    weights: dict[str, float]
    bias: float
    confidence_percentiles: list[float]  # of |logit| on typical answers, so that a label never depends on its batch

    @classmethod
    def load(cls, path: Path = SHIPPED_AUTOLABELER) -> "Autolabeler":
        return cls(**json.loads(path.read_text("utf-8")))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=0) + "\n", "utf-8")

    def logit(self, question: str, answer: str) -> float:
        if is_undecided(answer):
            return 0.0
        return self.bias + sum(self.weights.get(name, 0.0) for name in answer_features(question, answer))

    def label(self, question: str, answer: str, keep: float = 0.5) -> bool | None:
        """Yes, no, or None for an answer outside the most confident share `keep`."""
        if not 0 < keep <= 1:
            raise InputError("the share of answers to keep must be above 0 and at most 1")
        logit = self.logit(question, answer)
        return logit > 0 if abs(logit) > self.confidence_percentiles[round(100 * (1 - keep))] else None
