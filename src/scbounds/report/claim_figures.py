"""The figure of each claim, drawn from its study's table as claims.toml says."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from scbounds.experiments.claims import Claim
from scbounds.report import style

SPREAD = "mean ± standard deviation over splits"


def draw(table: pd.DataFrame, claim: Claim) -> Figure:
    if table.empty:
        return style.notice("No data set has the results that this claim needs.")
    plots = {"dots": _dots, "curves": _curves, "terms": _terms, "coverage": _coverage}
    return plots[claim.plot](table, claim)


def _dots(table: pd.DataFrame, claim: Claim) -> Figure:
    groups = table.groupby("dataset", sort=False)[list(claim.series)]
    mean, spread = groups.mean(), groups.std().fillna(0)
    figure, (ax,) = style.panels([""], height=0.4 + len(mean) * (0.12 + 0.05 * len(claim.series)))
    offsets = (np.arange(len(claim.series)) - (len(claim.series) - 1) / 2) * 0.19
    for (name, label), look, offset in zip(
        claim.series.items(), style.SERIES, offsets, strict=False
    ):
        y = np.arange(len(mean)) + offset
        # A bar does not cross zero if no value does.
        left = np.minimum(spread[name], mean[name]) if table[name].min() >= 0 else spread[name]
        ax.errorbar(mean[name], y, xerr=[left, spread[name]], ls="", lw=0.9, label=label, **look)
    style.name_rows(ax, list(mean.index))
    if table[list(claim.series)].to_numpy().min() < 0:
        ax.axvline(0, color=style.GREY, lw=0.8)
    ax.set_xlabel(f"{claim.axis} ({SPREAD})")
    columns = 2 if len(claim.series) == 4 else len(claim.series)
    style.legend(figure, ax.get_legend_handles_labels()[0], "", columns)
    return figure


def _curves(table: pd.DataFrame, claim: Claim) -> Figure:
    datasets = list(table.dataset.unique())
    figure, axes = style.panels(datasets, height=1.55, shared=False)
    for ax, dataset in zip(axes, datasets, strict=True):
        groups = table[table.dataset == dataset].groupby("x")[list(claim.series)]
        mean, spread = groups.mean(), groups.std().fillna(0)
        for (name, label), look in zip(claim.series.items(), style.SERIES, strict=False):
            ax.plot(mean.index, mean[name], ms=2.5, label=label, **look)
            low, high = mean[name] - spread[name], mean[name] + spread[name]
            ax.fill_between(mean.index, low, high, color=look["color"], alpha=0.15, lw=0)
        if table.x.min() > 0:
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_locator(NullLocator())
        ax.set_ylim(bottom=0)
        ax.grid(axis="y")
    figure.supxlabel(claim.x_axis)
    figure.supylabel(f"{claim.axis} ({SPREAD})" if len(datasets) > 3 else claim.axis)
    style.legend(figure, axes[0].get_legend_handles_labels()[0], "", columns=4)
    return figure


def _terms(table: pd.DataFrame, claim: Claim) -> Figure:
    datasets, names = list(table.dataset.unique()), list(claim.series)
    figure, axes = style.panels(datasets, height=1.35)
    layers = [
        ("empirical", style.GREY, "Empirical risk"),
        ("without_kl", style.SKY, "Confidence term"),
        ("upper", style.ORANGE, "KL"),
    ]
    for ax, dataset in zip(axes, datasets, strict=True):
        groups = table[table.dataset == dataset].drop(columns="dataset").groupby("posterior")
        mean, spread = groups.mean().loc[names], groups.std().fillna(0).loc[names]
        for column, colour, _ in reversed(layers):
            ax.barh(range(len(names)), mean[column], height=0.62, color=colour)
        ax.errorbar(mean.upper, range(len(names)), xerr=spread.upper, ls="", color="black", lw=0.8)
        label = "Best voter's binomial tail"
        tail = ax.axvline(mean["tail"].iloc[0], color="black", ls="--", lw=0.8, label=label)
        style.name_rows(ax, list(claim.series.values()), bands=False)
    figure.supxlabel(f"{claim.axis} ({SPREAD})")
    handles = [Patch(color=colour, label=label) for _, colour, label in layers]
    style.legend(figure, [*handles, tail], "", columns=4)
    return figure


def _coverage(table: pd.DataFrame, claim: Claim) -> Figure:
    deltas, names = list(table.delta.unique()), list(table.bound.unique())
    figure, axes = style.panels([f"δ = {delta:g}" for delta in deltas], height=0.22 * len(names))
    for ax, delta in zip(axes, deltas, strict=True):
        worlds = table[table.delta == delta].groupby("world", sort=False)
        for (world, rows), look, offset in zip(worlds, style.SERIES, (-0.18, 0.18), strict=False):
            span, y = [rows.rate - rows.low, rows.high - rows.rate], rows.bound.map(names.index)
            ax.errorbar(rows.rate, y + offset, xerr=span, ls="", lw=0.9, label=str(world), **look)
        ax.axvline(delta, color="black", ls="--", lw=0.8, label="δ")
        style.name_rows(ax, names)
    figure.supxlabel(f"Share of {table.samples.iloc[0]:,} samples on which the bound fails")
    style.legend(figure, axes[0].get_legend_handles_labels()[0], "", columns=3)
    return figure
