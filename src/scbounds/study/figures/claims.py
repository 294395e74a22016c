"""The figure of each claim, drawn from its study's table as claim_text.toml says."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from scbounds.study.claim_text import TEXTS, ClaimText
from scbounds.study.figures import coverage as coverage_figure
from scbounds.study.figures import style
from scbounds.study.tables.summary import SPREAD


def draw(table: pd.DataFrame, name: str) -> Figure:
    claim = TEXTS[name]
    if table.empty:
        return style.notice("No data set has the results that this claim needs.")
    if claim.plot == "coverage":
        return coverage_figure.draw(table)
    plots = {"dots": _dots, "curves": _curves, "terms": _terms, "printed": _printed}
    return plots[claim.plot](table, claim)


def _dots(table: pd.DataFrame, claim: ClaimText) -> Figure:
    series = table[list(claim.series)].notna().any().sum()
    figure, (ax,) = style.stacked([0.4 + table.dataset.nunique() * (0.12 + 0.05 * series)])
    _dots_on(figure, ax, table, claim)
    return figure


def _printed(table: pd.DataFrame, claim: ClaimText) -> Figure:
    figure, (sets, coins) = style.stacked([0.9 + table.dataset.nunique() * 0.32, 1.1])
    _dots_on(figure, sets, table.dropna(subset="dataset"), claim)
    for row, column in enumerate(["coin_printed", "coin_proved"]):
        bounds = table[column].dropna()
        coins.plot(bounds, row + np.linspace(-0.25, 0.25, len(bounds)), ".", c=style.GREY, ms=2)
    coins.axvline(0.5, color="black", ls="--", lw=0.8)
    coins.set(xlim=(0, 1.02), xlabel="Theorem 7 for an SVM that memorises coin flips, by sample")
    style.name_rows(coins, ["As printed", "Corrected"])
    return figure


def _dots_on(figure: Figure, ax: Axes, table: pd.DataFrame, claim: ClaimText) -> None:
    series = [name for name in claim.series if table[name].notna().any()]
    groups = table.groupby("dataset", sort=False)[series]
    mean, spread = groups.mean(), groups.std().fillna(0)
    for name, look, offset in zip(series, style.looks(), style.offsets(len(series)), strict=False):
        y, label = np.arange(len(mean)) + offset, claim.series[name]
        # A bar does not cross zero if no value does.
        left = np.minimum(spread[name], mean[name]) if table[name].min() >= 0 else spread[name]
        ax.errorbar(mean[name], y, xerr=[left, spread[name]], ls="", lw=0.9, label=label, **look)
    style.name_rows(ax, list(mean.index), letters=24)
    if claim.line is not None:
        ax.axvline(claim.line, color="black", ls="--", lw=0.8)
    ax.set_xlabel(f"{claim.axis}\n({SPREAD})")
    style.legend(figure, ax.get_legend_handles_labels()[0], "", 2 if len(series) == 4 else 3)


def _curves(table: pd.DataFrame, claim: ClaimText) -> Figure:
    datasets = list(table.dataset.unique())
    figure, axes = style.panels(datasets, height=1.55, shared=False)
    for ax, dataset in zip(axes, datasets, strict=True):
        groups = table[table.dataset == dataset].groupby("x")[list(claim.series)]
        mean, spread = groups.mean(), groups.std().fillna(0)
        for (name, label), look in zip(claim.series.items(), style.looks(), strict=False):
            ax.plot(mean.index, mean[name], ms=3, label=label, **look)
            low, high = mean[name] - spread[name], mean[name] + spread[name]
            ax.fill_between(mean.index, low, high, color=look["color"], alpha=0.15, lw=0)
        if table.x.min() > 0:
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_locator(NullLocator())
        ax.set_ylim(bottom=0)
        ax.grid(axis="y")
    style.label_below(figure, claim.x_axis)
    figure.supylabel(f"{claim.axis} ({SPREAD})" if len(datasets) > 3 else claim.axis)
    style.legend(figure, axes[0].get_legend_handles_labels()[0], "", columns=4)
    return figure


def _terms(table: pd.DataFrame, claim: ClaimText) -> Figure:
    datasets, names = list(table.dataset.unique()), list(claim.series)
    figure, axes = style.panels(datasets, height=1.5)
    layers = [
        ("empirical", style.SHADES[1], "Empirical risk"),
        ("without_kl", style.SHADES[2], "Confidence term"),
        ("upper", style.SHADES[3], "KL"),
    ]
    for ax, dataset in zip(axes, datasets, strict=True):
        groups = table[table.dataset == dataset].drop(columns="dataset").groupby("posterior")
        mean, spread = groups.mean().loc[names], groups.std().fillna(0).loc[names]
        for column, colour, _ in reversed(layers):
            ax.barh(range(len(names)), mean[column], height=0.62, fc=colour, ec="black", lw=0.3)
        ax.errorbar(mean.upper, range(len(names)), xerr=spread.upper, ls="", color="black", lw=0.8)
        label = "Best voter's binomial tail"
        tail = ax.axvline(mean["tail"].iloc[0], color="black", ls="--", lw=0.8, label=label)
        style.name_rows(ax, list(claim.series.values()), bands=False)
    figure.supxlabel(f"{claim.axis} ({SPREAD})")
    handles = [Patch(fc=colour, ec="black", lw=0.3, label=label) for _, colour, label in layers]
    style.legend(figure, [*handles, tail], "", columns=4)
    return figure
