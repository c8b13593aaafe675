"""The report, as one HTML file that needs no other."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from moeqa.answer.results import is_pin
from moeqa.disk import write_whole
from moeqa.errors import InputError
from moeqa.ingest.reviews import kind_of
from moeqa.insights.commands import pin_command
from moeqa.insights.complaints import Complaints
from moeqa.insights.questions import OUTCOMES, UNANSWERED, Findings

_OPENING = '<!doctype html>\n<html lang="en" data-made-by="moeqa insights">'
_DAILY_UP_TO = timedelta(days=28)
_PRODUCTS_CHARTED = 8


@dataclass(frozen=True)
class Report:
    store: Path
    names: Mapping[str, str | None]  # of every product
    findings: Findings
    complaints: Mapping[str, Complaints]  # by product
    notes: list[str]  # on what it leaves out
    most_rows: int

    def write(self, path: Path) -> None:
        environment = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
        )
        environment.filters["total"] = Counter.total
        outcomes = self.findings.outcomes
        page = environment.get_template("report.html").render(
            **vars(self),
            today=date.today(),
            is_pin=is_pin,
            kind_of=kind_of,
            OUTCOMES=OUTCOMES,
            totals=Counter(outcome for _, outcome in outcomes),
            days=sorted(asked.day for asked, _ in outcomes if asked.day),
            periods=self._periods(),
            neediest=self._neediest(),
            pin_command=partial(pin_command, self.store),
        )
        require_own(path)
        write_whole(path, f"{_OPENING}\n{page}\n")

    def _periods(self) -> dict[date, Counter[str]]:
        """Each day's outcomes, or in a long log each week's, by its last day and with none left out."""
        dated = [(asked.day, outcome) for asked, outcome in self.findings.outcomes if asked.day]
        if not dated:
            return {}
        first, last = min(dated)[0], max(dated)[0]
        step = timedelta(days=1 if last - first < _DAILY_UP_TO else 7)
        periods = {last - back * step: Counter[str]() for back in range((last - first) // step, -1, -1)}
        for day, outcome in dated:
            periods[day + (last - day) % step][outcome] += 1
        return periods

    def _neediest(self) -> list[tuple[str, Counter[str]]]:
        by_product: dict[str, Counter[str]] = defaultdict(Counter)
        for asked, outcome in self.findings.outcomes:
            by_product[asked.product_id][outcome] += 1
        return sorted(by_product.items(), key=lambda own: -own[1][UNANSWERED])[:_PRODUCTS_CHARTED]


def report_path(out: Path) -> Path:
    """`out` is a folder for report.html, as `moeqa evaluate` has it, or else the name of an HTML file."""
    path = out if out.suffix.lower() in (".html", ".htm") and not out.is_dir() else out / "report.html"
    require_own(path)
    return path


def require_own(path: Path) -> None:
    """Only an earlier report of this kind is ever replaced."""
    if blocking := next((folder for folder in path.parents if folder.exists() and not folder.is_dir()), None):
        raise InputError(f"{blocking} exists and is not a folder; choose another --out")
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_OPENING)) == _OPENING.encode():
                return
    raise InputError(f"{path} exists and is not a report of `moeqa insights`; choose another --out")
