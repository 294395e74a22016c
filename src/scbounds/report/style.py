"""One look for all figures: a page's width, and Okabe and Ito's colour-blind-safe colours."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"
SKY, PURPLE = "#56B4E9", "#CC79A7"
# Series differ in shape as well, for print in grey.
SERIES: list[dict[str, Any]] = [
    {"color": colour, "marker": marker}
    for colour, marker in zip((BLUE, ORANGE, GREEN, PURPLE), "os^D", strict=True)
]
TARGET_COLOURS = {"predict": BLUE, "gibbs": ORANGE}
WIDTH = 7.0

STYLE = {
    "font.size": 8,
    "axes.titlesize": 9,
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "text.parse_math": False,
}
matplotlib.style.use(["default", STYLE])


def panels(
    titles: Sequence[str], height: float, *, shared: bool = True, columns: int = 3
) -> tuple[Figure, list[Axes]]:
    """A grid with one titled panel per name, each `height` inches high."""
    columns = min(columns, len(titles))
    rows = math.ceil(len(titles) / columns)
    titles = [wrapped(title, (0, 70, 32, 20)[columns]) for title in titles]
    height += 0.2 * max(title.count("\n") for title in titles)
    figure = Figure(figsize=(WIDTH, rows * height + 0.8), layout="constrained")
    grid = figure.subplots(rows, columns, sharex=shared, sharey=shared, squeeze=False)
    axes = list(grid.flat)
    for spare in axes[len(titles) :]:
        spare.remove()
    for ax, title in zip(axes, titles, strict=False):
        ax.set_title(title)
        ax.tick_params(labelbottom=True)
    return figure, axes[: len(titles)]


def wrapped(name: str, width: int, lines: int = 3) -> str:
    """A long name would print over its neighbours. Its end stays, where names often differ."""
    parts = textwrap.wrap(name, width)
    if len(parts) > lines:
        parts[lines - 1 :] = ["…" + name[1 - width :]]
    return "\n".join(parts)


def legend(figure: Figure, handles: Sequence[Artist], title: str, columns: int) -> None:
    """Above the panels, with a title that says what the figure shows."""
    figure.legend(handles=handles, loc="outside upper center", ncols=columns, title=title or None)


def name_rows(ax: Axes, names: Sequence[str], bands: bool = True) -> None:
    """Rows from the top down, with every other one shaded."""
    ax.set_yticks(range(len(names)), [wrapped(name, 48, lines=2) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(left=False)
    ax.grid(axis="x")
    for row in range(0, len(names) if bands else 0, 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#F5F5F5", lw=0, zorder=0)


def notice(text: str) -> Figure:
    """What stands in for a figure that has nothing to show."""
    figure = Figure(figsize=(WIDTH, 1))
    figure.text(0.5, 0.5, text, ha="center")
    return figure


def save(figure: Figure, paths: Iterable[Path]) -> None:
    # Laid out once for all formats. With an engine, each would be laid out and drawn twice over.
    if engine := figure.get_layout_engine():
        figure.set_dpi(matplotlib.rcParams["savefig.dpi"])
        # Axes of a fixed aspect settle only in a second pass.
        for _ in range(1 + any(ax.get_aspect() != "auto" for ax in figure.axes)):
            engine.execute(figure)
        figure.set_layout_engine(None)
    for path in paths:
        # Without the date, equal results give equal files.
        figure.savefig(path, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
