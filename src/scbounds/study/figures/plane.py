"""An SCM and an RCE network in the plane, with their compression sets marked."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from scbounds.study.figures import style

CLASSES = {1: ("Positive", style.BLUE, "o"), -1: ("Negative", style.ORANGE, "s")}
SHADES = {-1: "#F9DFCD", 0: "white", 1: "#9CC3DE"}
ROLES: dict[str, dict[str, Any]] = {
    "other": {"ms": 2.2, "mew": 0},
    "border": {"ms": 5.5, "mew": 1.2, "mfc": "white"},
    "centre": {"ms": 6, "mew": 0.9, "mec": "black"},
}


def draw(rows: pd.DataFrame, grid: pd.DataFrame) -> Figure:
    models = list(rows.model.unique())
    figure, axes = style.panels([""] * len(models), height=3.3)
    for ax, model in zip(axes, models, strict=True):
        own = rows[rows.model == model]
        circles = own.dropna(subset="radius")
        used = int((own.role != "other").sum())
        ax.set_title(f"{model}:\n{len(circles)} circles from {used} of {len(own)} rows")
        _shade(ax, grid[grid.model == model])
        _panel(ax, own, circles)
    axes[0].set_ylabel("Second feature")
    handles: list[Any] = [
        Line2D([], [], ls="", marker=marker, color=colour, ms=3, label=f"{name} row")
        for name, colour, marker in CLASSES.values()
    ]
    handles += [
        Line2D([], [], ls="", marker="o", color=style.GREY, label=role.capitalize(), **ROLES[role])
        for role in ("centre", "border")
    ]
    handles += [
        Patch(fc=SHADES[sign], ec=style.GREY, lw=0.4, label=label)
        for sign, label in [(1, "Predicts positive"), (-1, "Predicts negative"), (0, "Abstains")]
    ]
    style.legend(figure, handles, "Centres and borders make up the compression sets", columns=4)
    return figure


def _shade(ax: Axes, lines: pd.DataFrame) -> None:
    ticks, outputs = lines.x2.to_numpy(), np.array([list(line) for line in lines.outputs])
    for sign, letter in ((1, "p"), (-1, "n")):
        area = (outputs == letter).astype(float)
        ax.contourf(ticks, ticks, area, levels=[0.5, 1.5], colors=[SHADES[sign]])
    ax.set(xlim=ticks[[0, -1]], ylim=ticks[[0, -1]], aspect="equal")


def _panel(ax: Axes, rows: pd.DataFrame, circles: pd.DataFrame) -> None:
    for _, circle in circles.iterrows():
        colour = CLASSES[circle.label][1]
        ax.add_patch(Circle((circle.x1, circle.x2), circle.radius, fill=False, ec=colour, lw=0.7))
    for role, look in ROLES.items():
        for sign, (_, colour, marker) in CLASSES.items():
            shown = rows[(rows.role == role) & (rows.label == sign)]
            ax.plot(shown.x1, shown.x2, marker, color=colour, **look)
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1], xlabel="First feature")
    ax.spines[:].set_visible(True)
