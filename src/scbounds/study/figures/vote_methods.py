"""Each vote's certificate against its test error, for each way to certify it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scbounds.study.figures import style
from scbounds.study.tables import vote_methods
from scbounds.utils.arrays import Floats

# The least distance between two labels, in inches.
LINE = 0.145


def draw(table: pd.DataFrame) -> Figure:
    if table.empty:
        return style.notice("No vote gave a certificate.")
    means = vote_methods.overall(table)
    means["label"] = [
        style.wrapped(f"{method}: {upper:.2f}", 26, lines=4)
        for method, upper in zip(means.method, means.upper, strict=True)
    ]
    means["lines"] = means.label.str.count("\n") + 1
    votes, methods = (
        list(means.vote.unique()),
        dict.fromkeys([*vote_methods.METHODS, *means.method]),
    )
    looks = dict(zip(methods, style.looks(), strict=False))
    height = max(1.5, 1.15 * LINE * means.groupby("vote").lines.sum().max())
    figure, axes = style.panels(votes, height=height + 0.5, columns=2, narrowest=3)
    for ax, vote in zip(axes, votes, strict=True):
        part = means[means.vote == vote].sort_values("upper", kind="stable")
        places = _apart(part.upper.to_numpy(), part.lines.to_numpy() * LINE / height)
        for (_, mean), place in zip(part.iterrows(), places, strict=True):
            sets = table[(table.vote == vote) & (table.method == mean.method)]
            look, point = looks[mean.method], (mean.test_error, mean.upper)
            ax.plot(sets.test_error, sets.upper, ls="", ms=3, alpha=0.5, mew=0, **look)
            ax.plot(*point, ms=6.5, mec="black", mew=0.6, zorder=4, **look)
            leader = {"arrowstyle": "-", "color": look["color"], "lw": 0.6, "relpos": (0, 0.5)}
            ax.annotate(
                mean.label, point, (1.05, place), textcoords="axes fraction", va="center",
                arrowprops=leader,
            )  # fmt: skip
        _frame(ax, table.test_error.max())
    figure.suptitle("Large marks and numbers are means; each small mark is a data set")
    figure.supxlabel("Test error")
    figure.supylabel("Certificate")
    return figure


def _apart(wanted: Floats, heights: Floats) -> Floats:
    """Places in [0, 1] near these rising ones, at which labels of these heights do not overlap."""
    below = heights.cumsum() - heights / 2
    slack = np.maximum.accumulate(wanted - below).clip(0, 1 - heights.sum())
    return below + slack


def _frame(ax: Axes, largest_error: float) -> None:
    ax.axline((0, 0), slope=1, color=style.GREY, lw=0.8, ls="--")
    ax.set(xlim=(0, 1.08 * largest_error + 0.01), ylim=(0, 1.05))
    ax.grid()
