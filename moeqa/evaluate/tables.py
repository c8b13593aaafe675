"""The metrics as tables, for the report and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from moeqa.evaluate.metrics import Metrics
from moeqa.evaluate.outcomes import EXPERTS_ONLY, MODEL, NON_ANSWERS, QUESTION_ONLY
from moeqa.evaluate.statistics import Estimate, formatted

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

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in lines), ""])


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
    yes_no = {name: own["yes_no"]["systems"] for name, own in metrics["models"].items() if "yes_no" in own}
    if yes_no:
        baselines = {name: next(iter(yes_no.values()))[name] for name in (QUESTION_ONLY, "always yes")}
        yield _systems_table("Yes/no questions", {name: own[MODEL] for name, own in yes_no.items()} | baselines)
    open_ended = {
        n: own["open_ended"]["auc"] for n, own in metrics["models"].items() if own.get("open_ended", {}).get("auc")
    }
    if open_ended:
        baseline = {"cosine of question and answer": next(iter(open_ended.values()))["cosine"]}
        yield _open_table("Open-ended AUC", {name: own[MODEL] for name, own in open_ended.items()} | baseline)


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
