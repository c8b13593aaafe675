"""Answers for a terminal and for a spreadsheet."""

import shutil
import sys
import textwrap
from typing import Any, Literal

from moeqa.answer.results import Answer, Evidence, is_pin
from moeqa.ingest.log import LoadLog
from moeqa.ingest.reviews import ANSWER, DESCRIPTION, kind_of

TABLE_COLUMNS = (
    "product_id",
    "question",
    "question_type",
    "verdict",
    "p_yes",
    "evidence",
    "review_id",
    "error",
    "say_yes",
    "say_no",
    "short_answer",
    "source",
)
_HEADLINES = {"yes": "Yes", "no": "No", "mixed": "Mixed: the reviews disagree", "answered": "From the reviews"}
_OTHER_VOICES = {DESCRIPTION: "the description", ANSWER: "an earlier answer"}


def print_problems(log: LoadLog) -> None:
    for line in log.problem_lines():
        print(line, file=sys.stderr)


def answer_text(answer: Answer) -> str:
    if answer.evidence and is_pin(answer.evidence[0].source, answer.evidence[0].review_id):
        lines = _pin_lines(answer)
    elif answer.analysis["english"]:
        lines = _review_lines(answer)
    else:
        return "Unknown: moeqa reads only English."
    if others := answer.analysis["other_questions"]:
        lines += ["", f"That is for the first question. Ask separately: {' '.join(others)}"]
    return "\n".join(lines)


def printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _pin_lines(answer: Answer) -> list[str]:
    (piece,) = answer.evidence
    headline = f"{_HEADLINES[piece.side]} (the shop's own answer)" if piece.side else "The shop's own answer"
    quoted = f"{piece.snippet}  [{piece.review_id.replace('-', ' ')}, {piece.date}]"
    return [headline, "", *map(_wrapped, quoted.splitlines())]


def _review_lines(answer: Answer) -> list[str]:
    if answer.verdict == "unknown":
        lines = ["Unknown: the reviews don't say" + (" for sure." if answer.evidence else ".")]
    elif answer.short_answer:
        lines = [f"{_HEADLINES[answer.verdict]}: {answer.short_answer}"]
    else:
        lines = [_HEADLINES[answer.verdict] + _who_says(answer)]
    for side in (*_sides(answer), None):
        if pieces := [piece for piece in answer.evidence if piece.side == side]:
            heading = f"Say {side}" if side else None if answer.verdict == "answered" else "Related"
            lines += ["", *filter(None, [heading]), *map(_evidence_line, pieces)]
    return lines


def _sides(answer: Answer) -> tuple[Literal["yes", "no"], ...]:
    return ("no", "yes") if answer.verdict == "no" else ("yes", "no")


def _who_says(answer: Answer) -> str:
    """The tally in words, such as " (3 customers say yes, 1 customer says no)"."""
    if (tally := answer.tally) is None:
        return ""
    parts = []
    for side in _sides(answer):
        count = tally[side]
        kinds = {kind_of(piece.source) for piece in answer.evidence if piece.side == side}
        who = [name for kind, name in _OTHER_VOICES.items() if kind in kinds]
        who += [f"{count:,} customer{'s' * (count > 1)}"] if count else []
        if who:
            parts.append(f"{' and '.join(who)} {'say' if count > 1 or len(who) > 1 else 'says'} {side}")
    return f" ({', '.join(parts)}{'' if tally['complete'] else '; not every review was read'})"


def _evidence_line(piece: Evidence) -> str:
    stars = "" if piece.rating is None else f", {piece.rating:g}/5"
    origin = printable(" ".join(f"{kind_of(piece.source)} {piece.review_id}".split()))
    quoted = piece.snippet.replace("\n", " / ")
    return _wrapped(f'"{quoted}"  [{origin}{stars}]')


def _wrapped(line: str) -> str:
    width = min(shutil.get_terminal_size((110, 24)).columns, 110)
    return textwrap.fill(line, max(width, 20), initial_indent="  ", subsequent_indent="   ")


def table_row(row: dict[str, Any]) -> list[Any]:
    """`row` is an answer's dict with its product and question, or those and an error."""
    evidence = row.get("evidence") or [{}]
    best = next((piece for piece in evidence if piece.get("side") == row.get("verdict")), evidence[0])
    p_yes = None if row.get("p_yes") is None or row["verdict"] in ("unknown", "answered") else round(row["p_yes"], 3)
    cells = row | {"p_yes": p_yes, "evidence": best.get("text")}
    cells |= {name: best.get(name) for name in ("review_id", "source")}
    cells |= {f"say_{side}": (row.get("tally") or {}).get(side) for side in ("yes", "no")}
    if others := row.get("analysis", {}).get("other_questions"):
        cells["error"] = f"not answered, ask separately: {' '.join(others)}"
    return [_as_text(cells.get(name)) for name in TABLE_COLUMNS]


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
