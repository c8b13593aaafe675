"""The README's chart: agreement with a careful reading against the time of a question."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import verdicts
from benchmarks.peers import JUDGING, OURS, PLAIN, TUNED
from data_prep.public_sets import PublicSets
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.networks.runtime import Network

_LABELS = {
    OURS: "moeqa",
    TUNED: "the same in\nint8 ONNX",
    PLAIN: "retrieve and\nre-rank",
    JUDGING: "retrieve, re-rank,\nthen flan-t5-base",
}
_TICKS = (30, 100, 300, 1000, 3000)


def draw(sets: PublicSets, runs: Path, tuned_ranker: Network, milliseconds: dict[str, float]) -> Table:
    figures = {
        OURS: verdicts.our_metrics(sets, runs)["agreement"]["figures"],
        TUNED: verdicts.peer_figures(sets, tuned_ranker, votes=False),
        PLAIN: verdicts.peer_figures(sets, votes=False),
        JUDGING: verdicts.peer_figures(sets),
    }
    agreement = {name: own["agreement"] for name, own in figures.items()}
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, estimate in agreement.items():
        x, y, colour = milliseconds[name], estimate["value"], "#1f5fbf" if name == OURS else "#6b7078"
        axes.errorbar(x, y, [[y - estimate["low"]], [estimate["high"] - y]], fmt="o", color=colour, capsize=3)
        label = f"{_LABELS[name]}\n{x:,.0f} ms"
        axes.annotate(label, (x, y), (8, 0), textcoords="offset points", va="center", color=colour, fontsize=9)
    axes.set(xscale="log", xlim=(0.6 * milliseconds[OURS], 4 * milliseconds[JUDGING]), ylim=(0.45, 0.75))
    axes.set_xticks(_TICKS, map(str, _TICKS))
    axes.set_xlabel("Median ms a question, on two cores (log scale). Bars are 95% intervals.")
    axes.set_ylabel("Same verdict as a careful reading")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path := runs / "quality-latency.png", dpi=150)
    return Table(f"Drawn in {path}", ["", "Agreement", "n"], [estimate_row(*item) for item in agreement.items()])
