"""A report's confusion matrix and curves."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from posecue.evaluation.report import Confusion, Report
from posecue.evaluation.snippets import FALSE_PER_IMAGE
from posecue.evaluation.tables import percent
from posecue.inspection.figures import label

_PLOTS_ACROSS = 4
_LEAST_FALSE_RATE = 1e-3


def confusion_plot(confusion: Confusion) -> Figure:
    counts = np.array([list(answers.values()) for answers in confusion.values()])
    shares = counts / counts.sum(axis=1, keepdims=True)
    rows, columns = counts.shape
    figure = Figure(figsize=(2.6 + 0.38 * columns, 2 + 0.38 * rows), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    answers = map(label, next(iter(confusion.values())))
    axes.set_xticks(range(columns), answers, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(rows), map(label, confusion))
    axes.set(xlabel="answer", ylabel="true class")
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)
    return figure


def precision_plot(report: Report) -> Figure:
    names = [name for name, action in report.actions.items() if action.cuboid]
    figure, plots = _plot_for_each(names, "recall", "precision")
    for name, axes in plots.items():
        action = report.actions[name]
        curves = {"cuboid": action.cuboid} | {f"IoU {t}": c for t, c in action.video.items()}
        # Thick under thin, as the curves often coincide.
        for (criterion, curve), width in zip(curves.items(), (4.5, 2.5, 1), strict=True):
            if curve is not None:
                start = [(0.0, precision) for _, precision in curve.points[:1]]
                recall, precision = np.reshape(start + curve.points, (-1, 2)).T
                text = f"{criterion}: AP {percent(curve.ap)}"
                axes.step(recall, precision, where="pre", linewidth=width, label=text)
        axes.set(xlim=(-0.03, 1.03))
        axes.legend(fontsize=8, loc="lower left")
    return figure


def snippet_plot(report: Report) -> Figure:
    curves = {name: action.snippets for name, action in report.actions.items() if action.snippets}
    figure, plots = _plot_for_each(list(curves), "false positives an image", "recall")
    for name, axes in plots.items():
        false_rate, recall = np.reshape([(0, 0), *curves[name].points], (-1, 2)).T
        right = max(1.0, false_rate[-1])
        # The axis is logarithmic, so a rate of 0 is drawn off its left end.
        false_rate = np.maximum(false_rate, _LEAST_FALSE_RATE / 2)
        axes.step([*false_rate, right], [*recall, recall[-1]], where="post")
        axes.axvline(FALSE_PER_IMAGE, color="0.5", linestyle=":")
        axes.set(xscale="log", xlim=(_LEAST_FALSE_RATE, right))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    return figure


def _plot_for_each(names: list[str], across: str, up: str) -> tuple[Figure, dict[str, Axes]]:
    columns = min(len(names), _PLOTS_ACROSS)
    rows = math.ceil(len(names) / columns)
    figure = Figure(figsize=(2.7 * columns, 2.5 * rows), layout="constrained")
    plots = {name: figure.add_subplot(rows, columns, i) for i, name in enumerate(names, 1)}
    for name, axes in plots.items():
        axes.set(title=label(name), xlabel=across, ylabel=up, ylim=(-0.03, 1.03))
        axes.grid(color="0.9")
    return figure, plots
