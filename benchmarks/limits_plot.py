"""The picture of the limits: for each way of spoiling a photo, what became of the readings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.labelled import Marks

OUTCOMES = {
    "exact": "#2a7f62",
    "exact, with cells to check": "#9fd3bd",
    "wrong only in flagged cells": "#f0c24b",
    "refused": "#a3a9b3",
    "a wrong cell not flagged": "#c8203c",
}
COLUMNS = 5


def outcome(marks: Marks) -> int:
    """An index into OUTCOMES."""
    return (
        4 if marks.silent else 3 if marks.refused else 2 if marks.wrong else int(marks.flagged > 0)
    )


def plot_limits(table: Mapping[str, Mapping[float | str, Sequence[Marks]]], file: Path) -> None:
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    panels = figure.subplots(-(-len(table) // COLUMNS), COLUMNS, sharey=True).ravel()
    for panel, (title, levels) in zip(panels, table.items(), strict=False):
        floor = np.zeros(len(levels))
        for index, (name, colour) in enumerate(OUTCOMES.items()):
            shares = [
                100 * np.mean([outcome(m) == index for m in marks]) for marks in levels.values()
            ]
            panel.bar([*map(str, levels)], shares, bottom=floor, color=colour, label=name)
            floor = floor + shares
        panel.set_title(title, fontsize=10)
        panel.tick_params(labelsize=8)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supylabel("% of pictures", fontsize=10)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False
    )
    figure.savefig(file, dpi=100)
