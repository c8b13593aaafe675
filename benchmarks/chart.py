"""The README's chart: evidence ranking against the time of a question."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.judged_sets import JudgedSet
from benchmarks.peers import OURS, PLAIN, TUNED
from data_prep.public_sets import PublicSets
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.networks.runtime import Network
from moeqa.predict.folder import Model

_LABELS = {
    OURS: "moeqa",
    TUNED: "the same two models\nin int8 ONNX",
    PLAIN: "sentence-transformers,\nretrieve and re-rank",
}


def draw(sets: PublicSets, tuned_ranker: Network, milliseconds: dict[str, float], path: Path) -> Table:
    judged = JudgedSet(list(sets.epqa()), Model())
    scores = {OURS: judged.relevance(judged.model), TUNED: judged.peer(tuned_ranker), PLAIN: judged.peer()}
    precision = {name: judged.mean_of(judged.found_at(own), judged.answerable) for name, own in scores.items()}
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, estimate in precision.items():
        x, y, colour = milliseconds[name], estimate["value"], "#1f5fbf" if name == OURS else "#6b7078"
        axes.errorbar(x, y, [[y - estimate["low"]], [estimate["high"] - y]], fmt="o", color=colour, capsize=3)
        axes.annotate(
            f"{_LABELS[name]}\n{x:.0f} ms", (x, y), (8, 0), textcoords="offset points", va="center", color=colour
        )
    axes.set(xlim=(0, 1.5 * milliseconds[PLAIN]), ylim=(0.55, 0.8), ylabel="Best evidence first (ePQA P@1)")
    axes.set_xlabel("Median ms a question, on two cores. Bars are 95% intervals.")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=150)
    return Table(f"Drawn in {path}", ["", "ePQA P@1", "n"], [estimate_row(*item) for item in precision.items()])
