"""Draws each case's ratio beside its target."""

import importlib
from pathlib import Path

from table import Table, figure


def draw(table: Table, path: Path) -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    # Text stays text, and the same figures give the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    rows = sorted((row for row in table.rows if row["target"]), key=lambda row: row["ratio"] or 0)
    cases, ratios, targets = ([row[key] for row in rows] for key in ("case", "ratio", "target"))

    chart, axes = pyplot.subplots(figsize=(8, 1 + len(rows) / 4), layout="constrained")
    axes.set_xscale("log")
    axes.axvline(1, color="0.6", linewidth=1)
    axes.hlines(cases, 1, ratios, color="#2a6fb0", linewidth=9, label="longaxis")
    axes.plot(
        targets, cases, "|", color="#d9730d", markersize=12, markeredgewidth=2, label="target"
    )
    axes.secondary_yaxis("right").set_ticks(range(len(rows)), map(figure, ratios))
    axes.set_xticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
    axes.set_xlabel("times as fast as the faster of NumPy and PyTorch")
    axes.margins(y=0.02)
    axes.legend(loc="lower right", frameon=False)
    chart.savefig(path, metadata={"Date": None, "Creator": None})
