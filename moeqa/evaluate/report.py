"""metrics.json, and a report.html that needs no other file."""

import base64
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from moeqa.disk import write_whole
from moeqa.evaluate.metrics import Metrics
from moeqa.evaluate.tables import details, overview

_COLOURS = ("#1f5fbf", "#8a8f98")


def write_report(metrics: Metrics, folder: Path) -> None:
    template = Environment(loader=PackageLoader("moeqa.evaluate", "."), autoescape=True).get_template("report.html")
    page = template.render(metrics=metrics, overview=overview, details=details, charts=_charts)
    write_whole(folder / "metrics.json", json.dumps(metrics, indent=1, allow_nan=False) + "\n")
    write_whole(folder / "report.html", page)


def _axes(title: str, x_label: str, y_label: str) -> Any:
    axes = Figure(figsize=(4.4, 3.2), layout="constrained").subplots()
    axes.set(title=title, xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _image(axes: Any) -> tuple[str, str]:
    svg = io.BytesIO()
    axes.figure.savefig(svg, format="svg", metadata={"Date": None})
    return axes.get_title(), f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _curves(axes: Any, curves: Metrics, x: str, y: str) -> tuple[str, str]:
    for (system, points), colour in zip(curves.items(), _COLOURS, strict=True):
        xs, ys, most = [p[x] for p in points], [p[y] for p in points], max((p["n"] for p in points), default=1)
        axes.plot(xs, ys, color=colour, label=system)
        axes.scatter(xs, ys, [4 + 60 * p["n"] / most for p in points], color=colour)
    axes.legend(frameon=False)
    return _image(axes)


def _bars(title: str, x_label: str, counts: dict[Any, int]) -> tuple[str, str]:
    axes = _axes(title, x_label, "questions")
    axes.bar_label(axes.bar(list(map(str, counts)), list(counts.values()), color=_COLOURS[0]))
    return _image(axes)


def _training_curves(models: list[dict[str, dict[int, float]]]) -> tuple[str, str]:
    axes = _axes("Training" + (", a line for each fold" if len(models) > 1 else ""), "epoch", "loss")
    for name, colour in (("validation_loss", _COLOURS[0]), ("training_loss", _COLOURS[1])):
        for curve in (curves[name] for curves in models if name in curves):
            (line,) = axes.plot(list(curve), list(curve.values()), ".-", color=colour, linewidth=1)
        line.set_label(name.removesuffix("_loss"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.figure.legend(frameon=False, loc="outside lower center", ncols=2)
    return _image(axes)


def _charts(own: Metrics) -> Iterator[tuple[str, str]]:
    if any(own["training"]):
        yield _training_curves(own["training"])
    if yes_no := own.get("yes_no"):
        axes = _axes("Accuracy@a", "a: share of least confident questions dropped", "accuracy")
        yield _curves(axes, yes_no["accuracy_at"], "dropped", "accuracy")
        axes = _axes("Calibration", "p(yes); a dot's area shows its n", "share of yes")
        axes.plot([0, 1], [0, 1], ":", color="black", linewidth=0.8)
        yield _curves(axes, yes_no["calibration"], "p_yes", "share_of_yes")
        yield _bars("Shoppers' yes/no answers", "", dict(sorted(yes_no["answers"].items())))
        yield _bars("Verdicts", "", dict(sorted(yes_no["verdicts"]["counts"].items())))
    if open_ended := own.get("open_ended"):
        yield _bars("Answers to an open-ended question", "answers used", open_ended["answers_a_question"])
