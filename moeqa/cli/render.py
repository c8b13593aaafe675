"""Answers for a terminal and for a spreadsheet."""

import shutil
import sys
import textwrap
from typing import Any

from moeqa.answer.results import Answer, Evidence
from moeqa.read.reviews import kind_of
from moeqa.read.tally import Tally

TABLE_COLUMNS = ("product_id", "question", "question_type", "verdict", "p_yes", "evidence", "review_id", "error")
_HEADLINES = {"yes": "Yes", "no": "No", "mixed": "Mixed: the reviews disagree", "answered": "From the reviews"}


def print_problems(tally: Tally) -> None:
    for line in tally.problem_lines():
        print(line, file=sys.stderr)


def answer_text(answer: Answer) -> str:
    if not answer.analysis["english"]:
        return "Unknown: moeqa reads only English."
    if answer.verdict == "unknown":
        lines = ["Unknown: the reviews don't say" + (" for sure." if answer.evidence else ".")]
    else:
        chance = "" if answer.p_yes is None else f" ({min(max(answer.p_yes, 0.01), 0.99):.0%} chance of yes)"
        lines = [_HEADLINES[answer.verdict] + chance]
    headings = {"yes": "For", "no": "Against", None: None if answer.verdict == "answered" else "Related"}
    for side, heading in headings.items():
        if pieces := [piece for piece in answer.evidence if piece.side == side]:
            lines += ["", *filter(None, [heading]), *map(_evidence_line, pieces)]
    if others := answer.analysis["other_questions"]:
        lines += ["", f"That is for the first question. Ask separately: {' '.join(others)}"]
    return "\n".join(lines)


def _evidence_line(piece: Evidence) -> str:
    stars = "" if piece.rating is None else f", {piece.rating:g}/5"
    origin = " ".join(f"{kind_of(piece.source)} {piece.review_id}".split())
    origin = "".join(filter(str.isprintable, origin))
    width = min(shutil.get_terminal_size((110, 24)).columns, 110)
    quoted = piece.snippet.replace("\n", " / ")
    line = f'"{quoted}"  [{origin}{stars}]'
    return textwrap.fill(line, max(width, 20), initial_indent="  ", subsequent_indent="   ")


def table_row(row: dict[str, Any]) -> list[Any]:
    """`row` is an answer's dict with its product and question, or those and an error."""
    best = (row.get("evidence") or [{}])[0]
    p_yes = None if row.get("p_yes") is None or row["verdict"] == "unknown" else round(row["p_yes"], 3)
    cells = row | {"p_yes": p_yes, "evidence": best.get("text"), "review_id": best.get("review_id")}
    if others := row.get("analysis", {}).get("other_questions"):
        cells["error"] = f"not answered, ask separately: {' '.join(others)}"
    return [_as_text(cells.get(name)) for name in TABLE_COLUMNS]


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
