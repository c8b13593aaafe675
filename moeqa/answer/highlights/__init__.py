"""What customers say: the questions that a product's reviews settle."""

from dataclasses import dataclass, replace
from typing import Any

from moeqa.answer.results import Answer, Evidence, Tally

QUOTES = 3


@dataclass(frozen=True, kw_only=True)
class Highlight(Answer):
    """A yes/no question with its answer, which is never unknown, and whose evidence is cut down to the best quotes."""

    question: str
    tally: Tally

    @classmethod
    def of(cls, question: str, answer: Answer) -> "Highlight":
        """A review is quoted once. A yes or no quotes its own side, and a mixed verdict both, the larger first."""
        assert answer.tally is not None
        yes, no = ([piece for piece in answer.evidence if piece.side == side] for side in ("yes", "no"))
        more, fewer = (yes, no) if answer.tally["yes"] >= answer.tally["no"] else (no, yes)
        by_verdict = {"yes": yes, "no": no, "mixed": [*more[:1], *fewer[:1], *more[1:]]}
        by_review: dict[tuple[str, str], Evidence] = {}
        for piece in by_verdict.get(answer.verdict, answer.evidence):
            by_review.setdefault((piece.source, piece.review_id), piece)
        return replace(cls(**vars(answer), question=question), evidence=list(by_review.values())[:QUOTES])

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Highlight":
        return replace(cls(**values), evidence=[Evidence(**piece) for piece in values["evidence"]])

    def to_dict(self) -> dict[str, Any]:
        return {"question": self.question} | super().to_dict()
