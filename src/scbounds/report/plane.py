"""An SCM and an RCE network in the plane, with their compression sets marked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from scbounds.experiments.plane import Drawing
from scbounds.report import style

CLASSES = {1: ("Positive", style.BLUE, "o"), -1: ("Negative", style.ORANGE, "s")}
SHADES = {-1: "#FBE9DD", 0: "white", 1: "#DCECF6"}
ROLES: dict[str, dict[str, Any]] = {
    "other": {"ms": 2.2, "mew": 0},
    "border": {"ms": 5.5, "mew": 1.2, "mfc": "white"},
    "centre": {"ms": 6, "mew": 0.9, "mec": "black"},
}


def draw(drawings: Sequence[Drawing]) -> Figure:
    figure, axes = style.panels([""] * len(drawings), height=3.4)
    for ax, drawing in zip(axes, drawings, strict=True):
        ax.set_title(_title(drawing))
        _panel(ax, drawing)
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


def _title(drawing: Drawing) -> str:
    used = int((drawing.rows.role != "other").sum())
    return f"{drawing.name}: {len(drawing.circles)} circles from {used} of {len(drawing.rows)} rows"


def _panel(ax: Axes, drawing: Drawing) -> None:
    ticks = np.linspace(-1.05, 1.05, 500)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    outputs = drawing.model.predict(grid)
    if hasattr(drawing.model, "abstains"):
        outputs = np.where(drawing.model.abstains(grid), 0, outputs)
    for sign in CLASSES:
        area = (outputs == sign).reshape(len(ticks), -1).astype(float)
        ax.contourf(ticks, ticks, area, levels=[0.5, 1.5], colors=[SHADES[sign]])
    for _, circle in drawing.circles.iterrows():
        colour = CLASSES[circle.label][1]
        ax.add_patch(Circle((circle.x1, circle.x2), circle.radius, fill=False, ec=colour, lw=0.7))
    for role, look in ROLES.items():
        for sign, (_, colour, marker) in CLASSES.items():
            rows = drawing.rows[(drawing.rows.role == role) & (drawing.rows.label == sign)]
            ax.plot(rows.x1, rows.x2, marker, color=colour, **look)
    ax.set(xlim=ticks[[0, -1]], ylim=ticks[[0, -1]], aspect="equal", xlabel="First feature")
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.spines[:].set_visible(True)
