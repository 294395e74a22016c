"""Each vote's certificate beside its test error, for each way to certify it."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from scbounds.study.figures import style
from scbounds.study.tables import vote_methods
from scbounds.study.tables.summary import rounded_up

MEANS = {"test_error": ("Test error", "white"), "upper": ("Certificate", style.BLUE)}


def draw(table: pd.DataFrame) -> Figure:
    if table.empty:
        return style.notice("No vote gave a certificate.")
    votes = list(vote_methods.overall(table).groupby("vote", sort=False))
    letters = int(5 * style.page(1).get_figwidth())
    steps = [0.19 if means.method.str.len().max() <= letters else 0.3 for _, means in votes]
    heights = [step * len(means) for step, (_, means) in zip(steps, votes, strict=True)]
    figure, axes = style.stacked(heights)
    # Each panel also has a title and tick labels.
    figure.set_figheight(figure.get_figheight() + 0.5 * len(votes))
    for ax, (vote, means) in zip(axes, votes, strict=True):
        ax.set_title(str(vote), loc="left")
        style.name_rows(ax, list(means.method), letters=letters)
        _panel(ax, means)
    figure.supxlabel("Error rate (mean over data sets and splits)")
    handles = [
        Line2D([], [], ls="", marker="o", color=style.BLUE, mfc=fill, label=label)
        for label, fill in MEANS.values()
    ]
    style.legend(figure, handles, "On the right: the test error, then the certificate", columns=2)
    return figure


def _panel(ax: Axes, means: pd.DataFrame) -> None:
    rows = range(len(means))
    ax.hlines(rows, means.test_error, means.upper, color=style.BLUE, alpha=0.2, lw=2.5)
    for column, (_, fill) in MEANS.items():
        ax.plot(means[column], rows, "o", color=style.BLUE, mfc=fill, ms=5)
    for row, error, upper in zip(rows, means.test_error, means.upper, strict=True):
        text = f"{error:.2f}   {rounded_up(upper, 2)}"
        ax.text(1.02, row, text, va="center", transform=ax.get_yaxis_transform())
    ax.set_xlim(0, 1.02)
