"""What was read, what was skipped, and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

_PLACES_KEPT = 1000
_PLACES_SHOWN = 5


@dataclass
class LoadLog:
    read: Counter[str] = field(default_factory=Counter)
    problems: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def skip(self, reason: str, place: str) -> None:
        self.note(f"skipped, {reason}", place)

    def note(self, problem: str, place: str) -> None:
        self.problems[problem] += 1
        if len(self.places[problem]) < _PLACES_KEPT:
            self.places[problem].append(place)

    def problem_lines(self) -> list[str]:
        return [
            f"{count:,} {problem}: {', '.join(self.places[problem][:_PLACES_SHOWN])}".removesuffix(": ")
            + (", ..." if len(self.places[problem]) > _PLACES_SHOWN else "")
            for problem, count in self.problems.most_common()
        ]

    def to_dict(self) -> dict[str, Any]:
        problems = {name: {"count": count, "places": self.places[name]} for name, count in self.problems.items()}
        return {"read": dict(self.read), "problems": problems}
