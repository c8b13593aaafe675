"""The metrics as tables, for the report and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from moeqa.evaluate import published
from moeqa.evaluate.metrics import Metrics
from moeqa.evaluate.outcomes import EXPERTS_ONLY, MODEL, NON_ANSWERS, PAIRWISE, QUESTION_ONLY
from moeqa.evaluate.statistics import Estimate, formatted

_YES_NO_COLUMNS = {
    "Gold AUC": (MODEL, "gold_auc"),
    "Gold AUC, question only": (QUESTION_ONLY, "gold_auc"),
    "Silver AUC": (MODEL, "silver_auc"),
}
_OPEN_COLUMNS = {
    "Random non-answers": (MODEL, "random"),
    "By the paper's pairwise rule": (PAIRWISE, "random"),
    "Cosine of question and answer": ("cosine", "random"),
    "Same-product non-answers": (MODEL, "same_product"),
}
_VERDICT_ROWS = {
    "coverage": "questions that get a yes or no",
    "accuracy": "accuracy of those verdicts",
    "question_only_accuracy": "question only, at equal coverage",
    "share_of_no": "share of them that are no",
    "accuracy_of_no": "accuracy of no",
}
AGREEMENT_ROWS = {
    "agreement": "yes/no questions: the same verdict as the reading",
    "always_unknown": "the same, for a system that always says unknown",
    "precision": "yes and no verdicts that are right",
    "yes_found": "the reading's yes found",
    "no_found": "the reading's no found",
    "opposite": "yes and no verdicts where the reading says the opposite",
    "mixed_precision": "mixed verdicts that are right",
    "right_side": "given the reading's own sentences: those shown that are on their right side",
    "tally_error": "given the same: the tally's absolute error, over the true counts",
    "open_ended_agreement": "open-ended questions: the same verdict as the reading",
    "question_type": "questions typed as the reading did",
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        note = [self.note, ""] if self.note else []
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in lines), "", *note])


def estimate_row(name: str, *estimates: Estimate | None) -> list[str]:
    counts = dict.fromkeys(f"{estimate['n']:,}" for estimate in estimates if estimate)
    return [name, *map(formatted, estimates), " / ".join(counts)]


def _systems_table(title: str, systems: dict[str, Metrics]) -> Table:
    header = ["", "Gold AUC", "Silver AUC", "Accuracy", "Calibration error", "n"]
    return Table(title, header, [estimate_row(name, *figures.values()) for name, figures in systems.items()])


def _open_table(title: str, systems: dict[str, Metrics]) -> Table:
    rows = [estimate_row(name, *map(figures.get, NON_ANSWERS)) for name, figures in systems.items()]
    return Table(title, ["", "Random non-answers", "Same-product non-answers", "n"], rows)


def _agreement_tables(agreement: Metrics) -> Iterator[Table]:
    rows = [estimate_row(label, agreement["figures"][name]) for name, label in AGREEMENT_ROWS.items()]
    yield Table("Agreement with the verdicts", ["", "Share", "n"], rows)
    confusion = agreement["confusion"]
    given = dict.fromkeys([*confusion, *(verdict for own in confusion.values() for verdict in own)])
    counts = [[wanted, *(str(own.get(verdict, 0)) for verdict in given)] for wanted, own in confusion.items()]
    yield Table("The reading's verdict (rows) and the model's (columns)", ["", *given], counts)


def overview(metrics: Metrics) -> Iterator[Table]:
    if "agreement" in metrics:
        yield from _agreement_tables(metrics["agreement"])
    if yes_no := {name: own["yes_no"] for name, own in metrics["models"].items() if "yes_no" in own}:
        rows = [
            estimate_row(name, *(own["systems"][system][figure] for system, figure in _YES_NO_COLUMNS.values()))
            for name, own in yes_no.items()
        ]
        yield _beside(published.GOLD_AUC, Table("Yes/no questions", ["", *_YES_NO_COLUMNS, "n"], rows))
    open_ended = {
        n: own["open_ended"]["auc"] for n, own in metrics["models"].items() if own.get("open_ended", {}).get("auc")
    }
    if open_ended:
        rows = [
            estimate_row(name, *(own[system].get(kind) for system, kind in _OPEN_COLUMNS.values()))
            for name, own in open_ended.items()
        ]
        yield _beside(published.OPEN_ENDED_AUC, Table("Open-ended AUC", ["", *_OPEN_COLUMNS, "n"], rows))


def _beside(figures: dict[str, float], table: Table) -> Table:
    if not any(row[0] in figures for row in table.rows):
        return table
    rows = [[name, f"{figures[name]:.3f}" if name in figures else "–", *cells] for name, *cells in table.rows]
    return Table(table.title, ["", "Published", *table.header[1:]], rows, published.SOURCE)


def details(own: Metrics) -> Iterator[Table]:
    if yes_no := own.get("yes_no"):
        yield _systems_table("Yes/no questions, beside the baselines", yes_no["systems"])
        slices = [estimate_row(name, *figures.values()) for name, figures in yes_no["by_category"].items()]
        whole = (yes_no["systems"][system]["gold_auc"] for system in (MODEL, QUESTION_ONLY))
        rows = [estimate_row("all questions", *whole, yes_no["gold_auc_lift"]), *slices]
        yield Table("Gold AUC by category", ["", "Model", "Question only", "Lift", "n"], rows)
        verdicts = [estimate_row(label, yes_no["verdicts"][name]) for name, label in _VERDICT_ROWS.items()]
        yield Table("Verdicts", ["", "Share", "n"], verdicts)
    if open_ended := own.get("open_ended"):
        yield _open_table("Open-ended AUC, beside the baselines", open_ended["auc"])
        by_category = {
            f"{category}, {system}": figures[system]
            for category, figures in open_ended["by_category"].items()
            for system in (MODEL, EXPERTS_ONLY, "cosine")
            if figures
        }
        yield _open_table("Open-ended AUC by category", by_category)


def summary(metrics: Metrics) -> str:
    return "\n".join([metrics["about"], "", *(table.markdown() for table in overview(metrics))])
