"""How often each bound fails in the coverage study."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scbounds.bounds.registry import BOUNDS
from scbounds.study.figures import style
from scbounds.study.tables.names import bound_title

# A case names its bound before any bracket. Theorem 10 gives a region, so BOUNDS lacks it.
CODE_NAME = re.compile(rf"\b({'|'.join([*BOUNDS, 'theorem10'])})(?= \(|$)")


def draw(table: pd.DataFrame) -> Figure:
    """Draw failure rates: of real learners at each δ, and of nearly tight cases at the usual δ."""
    table = table.assign(bound=_in_words(table.bound), plain=_in_words(table.plain))
    deltas = list(table.delta.unique())
    real = table[table.plain.isna()]
    tight = table[table.plain.notna() & (table.delta == deltas[0])]
    heights = [0.18 * real.bound.nunique(), 0.18 * tight.plain.nunique()]
    figure = style.page(sum(heights) + 1.3)
    top, bottom = figure.subplots(2, 2, sharex=True, sharey="row", height_ratios=heights)
    worlds = list(real.world.unique())
    for ax, delta in zip(top, deltas, strict=True):
        part = real[real.delta == delta]
        series = {world: part[part.world == world] for world in worlds}
        failure_rates(ax, series, style.looks(), letters=60)
        ax.set_title(f"δ = {delta:g}", fontsize=8)
    for ax, (world, part) in zip(bottom, tight.groupby("world", sort=False), strict=True):
        broken = part.broken.notna()
        series = {"As proved": part[~broken], "Broken on purpose": part[broken]}
        failure_rates(ax, series, islice(style.looks(), 2, 4), "plain", list(tight.plain.unique()))
        ax.set_title(style.wrapped(f"{world}, broken {part.broken.iloc[-1]}", 28), fontsize=8)
    samples = table.samples.iloc[0]
    figure.supxlabel(f"Share of {samples:,} samples on which the bound fails; the dashed line is δ")
    handles = [handle for ax in (top[0], bottom[0]) for handle in ax.get_legend_handles_labels()[0]]
    style.legend(figure, handles, "", columns=4)
    return figure


def _in_words(cases: pd.Series) -> pd.Series:
    return cases.str.replace(CODE_NAME, lambda found: bound_title(found[0]), regex=True)


def failure_rates(
    ax: Axes,
    series: dict[str, pd.DataFrame],
    looks: Iterable[dict[str, Any]],
    rows: str = "bound",
    names: list[str] | None = None,
    letters: int = 48,
) -> None:
    """Each series' rates with their intervals, on a line for each value of the column `rows`."""
    together = pd.concat(series.values())
    names = names or list(together[rows].unique())
    offsets = style.offsets(len(series))
    for (label, part), look, offset in zip(series.items(), looks, offsets, strict=False):
        span, y = [part.rate - part.low, part.high - part.rate], part[rows].map(names.index)
        ax.errorbar(part.rate, y + offset, xerr=span, ls="", lw=0.9, label=label, **look)
    for delta in together.delta.unique():
        ax.axvline(delta, color="black", ls="--", lw=0.8)
    ax.tick_params(labelbottom=True)
    style.name_rows(ax, names, letters=letters)
