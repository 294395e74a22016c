"""One look for all figures, in Okabe and Ito's colours, which colour-blind readers tell apart.

Nothing rests on colour alone: series differ in shape, and areas in darkness, for print in grey.
"""

import itertools
import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"
SKY, PURPLE, YELLOW = "#56B4E9", "#CC79A7", "#E69F00"
COLOURS, MARKERS = (BLUE, ORANGE, GREEN, PURPLE, YELLOW, SKY, "black"), "os^DvP*X<>ph"
# The parts of a stacked bar, from dark to light.
SHADES = ("#333333", BLUE, YELLOW, "#F5E6B8")
TARGET_COLOURS = {"predict": BLUE, "gibbs": ORANGE}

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


def applied(width: float) -> AbstractContextManager[None]:
    """A context for drawing and saving figures `width` inches wide. It restores the old style.

    Type keeps its size, so a narrow figure gets fewer panels in a row.
    """
    return matplotlib.style.context(["default", STYLE, {"figure.figsize": (width, 1)}])


def page(height: float) -> Figure:
    return Figure(figsize=(matplotlib.rcParams["figure.figsize"][0], height), layout="constrained")


def looks() -> Iterator[dict[str, Any]]:
    """A colour and a shape for each series, however many there are."""
    for colour, marker in zip(itertools.cycle(COLOURS), itertools.cycle(MARKERS)):
        yield {"color": colour, "marker": marker}


def crosses(own_bounds: Iterable[str]) -> dict[str, str]:
    """Marks of thin lines for a user's bounds. No proved bound has such a mark."""
    return dict(zip(own_bounds, itertools.cycle("x+1234")))


def offsets(series: int) -> list[float]:
    """Where each of several series stands within one row."""
    return [0.75 * (number - (series - 1) / 2) / series for number in range(series)]


def panels(
    titles: Sequence[str],
    height: float,
    *,
    shared: bool = True,
    columns: int = 3,
    narrowest: float = 2,
) -> tuple[Figure, list[Axes]]:
    """One titled panel per name, `height` inches high and at least `narrowest` wide."""
    figure = page(height)
    columns = min(columns, len(titles), int(figure.get_figwidth() / narrowest))
    rows = math.ceil(len(titles) / columns)
    letters = int(10 * (figure.get_figwidth() - 1) / columns)
    titles = [wrapped(title, letters) for title in titles]
    height += 0.2 * max(title.count("\n") for title in titles)
    figure.set_figheight(rows * height + 0.35)
    grid = figure.subplots(rows, columns, sharex=shared, sharey=shared, squeeze=False)
    axes = list(grid.flat)
    for spare in axes[len(titles) :]:
        spare.remove()
    for ax, title in zip(axes, titles, strict=False):
        ax.set_title(title)
        ax.tick_params(labelbottom=True)
    return figure, axes[: len(titles)]


def stacked(heights: Sequence[float]) -> tuple[Figure, list[Axes]]:
    """Panels of these heights, one below the other."""
    figure = page(sum(heights) + 0.35)
    return figure, list(figure.subplots(len(heights), height_ratios=heights, squeeze=False).flat)


def wrapped(name: str, width: int, lines: int = 3) -> str:
    """Wrap a long name, and cut it if need be. Its end stays, where names often differ."""
    parts = textwrap.wrap(name, width)
    if len(parts) > lines:
        parts[lines - 1 :] = ["…" + name[1 - width :]]
    return "\n".join(parts)


def legend(figure: Figure, handles: Sequence[Artist], title: str, columns: int) -> None:
    """Put a legend above the panels, in as many columns as fit. The figure grows by its height."""
    letters = int(14 * figure.get_figwidth())
    labels = [wrapped(str(handle.get_label()), letters // 2) for handle in handles]
    for count in range(columns, 0, -1):
        box = figure.legend(
            handles, labels, loc="outside upper center", ncols=count, title=wrapped(title, letters)
        )
        inches = box.get_window_extent().transformed(figure.dpi_scale_trans.inverted())
        if inches.width < figure.get_figwidth() - 0.1 or count == 1:
            break
        box.remove()
    figure.set_figheight(figure.get_figheight() + inches.height)


def label_below(figure: Figure, text: str) -> None:
    figure.supxlabel(wrapped(text, int(15 * figure.get_figwidth())))


def name_rows(ax: Axes, names: Sequence[str], bands: bool = True, letters: int = 48) -> None:
    """Label the rows from the top down, and shade every other one."""
    ax.set_yticks(range(len(names)), [wrapped(name, letters, lines=2) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(left=False)
    ax.grid(axis="x")
    for row in range(0, len(names) if bands else 0, 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#F5F5F5", lw=0, zorder=0)


def notice(text: str) -> Figure:
    """What stands in for a figure that has nothing to show."""
    figure = page(1)
    figure.text(0.5, 0.5, text, ha="center", wrap=True)
    return figure


def save(figure: Figure, paths: Iterable[Path]) -> None:
    # Laid out once for all formats. With an engine, each would be laid out and drawn twice over.
    if figure.axes and (engine := figure.get_layout_engine()):
        figure.set_dpi(matplotlib.rcParams["savefig.dpi"])
        # Axes of a fixed aspect settle only in a second pass.
        for _ in range(1 + any(ax.get_aspect() != "auto" for ax in figure.axes)):
            engine.execute(figure)
        figure.set_layout_engine(None)
    for path in paths:
        # With the date, a PDF file would change in every run.
        figure.savefig(path, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
