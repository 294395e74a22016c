"""The figure of each claim, drawn from its study's table as claims.toml says."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from scbounds.experiments.claims import Claim
from scbounds.report import style

SPREAD = "mean ± standard deviation over splits"


def draw(table: pd.DataFrame, claim: Claim) -> Figure:
    if table.empty:
        return style.notice("No data set has the results that this claim needs.")
    plots = {
        "dots": _dots,
        "curves": _curves,
        "terms": _terms,
        "coverage": _coverage,
        "printed": _printed,
    }
    return plots[claim.plot](table, claim)


def _dots(table: pd.DataFrame, claim: Claim) -> Figure:
    height = 0.4 + table.dataset.nunique() * (0.12 + 0.05 * len(claim.series))
    figure, (ax,) = style.panels([""], height)
    _dots_on(figure, ax, table, claim)
    return figure


def _printed(table: pd.DataFrame, claim: Claim) -> Figure:
    height = 0.4 + table.dataset.nunique() * 0.32
    figure = Figure(figsize=(style.WIDTH, height + 2.3), layout="constrained")
    top, bottom = figure.subplots(2, height_ratios=[height, 0.9])
    _dots_on(figure, top, table.dropna(subset="dataset"), claim)
    for row, column in enumerate(["coin_printed", "coin_proved"]):
        bounds = table[column].dropna()
        bottom.plot(bounds, row + np.linspace(-0.25, 0.25, len(bounds)), ".", c=style.GREY, ms=2)
    bottom.axvline(0.5, color="black", ls="--", lw=0.8)
    bottom.set(xlim=(0, 1.02), xlabel="Theorem 7 for an SVM on each sample of coin flips")
    style.name_rows(bottom, ["As printed", "Corrected"])
    return figure


def _dots_on(figure: Figure, ax: Axes, table: pd.DataFrame, claim: Claim) -> None:
    groups = table.groupby("dataset", sort=False)[list(claim.series)]
    mean, spread = groups.mean(), groups.std().fillna(0)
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
    figure, axes = style.panels(datasets, height=1.5)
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
    worlds, deltas = list(table.world.unique()), list(table.delta.unique())
    real, tight = table[table.world.isin(worlds[:2])], table[~table.world.isin(worlds[:2])]
    # A control's row is that of the bound which it breaks.
    plain = tight.bound.str.removeprefix("Control: ").str.split().str[0]
    tight = tight.assign(broken=tight.bound != plain, bound=plain)[tight.delta == deltas[0]]
    heights = [0.19 * part.bound.nunique() for part in (real, tight)]
    figure = Figure(figsize=(style.WIDTH, sum(heights) + 1.6), layout="constrained")
    top, bottom = figure.subplots(2, 2, sharex=True, sharey="row", height_ratios=heights)
    for ax, delta in zip(top, deltas, strict=True):
        series = [
            (world, real[(real.delta == delta) & (real.world == world)]) for world in worlds[:2]
        ]
        _failure_rates(ax, f"δ = {delta:g}", series, style.SERIES[:2], list(real.bound.unique()))
    for ax, world in zip(bottom, worlds[2:], strict=True):
        rows = tight[tight.world == world]
        series = [("As proved", rows[~rows.broken]), ("Broken on purpose", rows[rows.broken])]
        missing = table.bound[table.world == world].iloc[-1].partition(" without its ")[2]
        title = f"{world}\n(broken: no {missing})"
        _failure_rates(ax, title, series, style.SERIES[2:], list(tight.bound.unique()))
    figure.supxlabel(
        f"Share of {table.samples.iloc[0]:,} samples on which the bound fails; the dashed line is δ"
    )
    handles = [handle for ax in (top[0], bottom[0]) for handle in ax.get_legend_handles_labels()[0]]
    style.legend(figure, handles, "", columns=4)
    return figure


def _failure_rates(
    ax: Axes,
    title: str,
    series: list[tuple[str, pd.DataFrame]],
    looks: list[dict[str, Any]],
    names: list[str],
) -> None:
    for (label, rows), look, offset in zip(series, looks, (-0.18, 0.18), strict=True):
        span, y = [rows.rate - rows.low, rows.high - rows.rate], rows.bound.map(names.index)
        ax.errorbar(rows.rate, y + offset, xerr=span, ls="", lw=0.9, label=label, **look)
    ax.axvline(series[0][1].delta.iloc[0], color="black", ls="--", lw=0.8)
    ax.set_title(title, fontsize=8)
    ax.tick_params(labelbottom=True)
    style.name_rows(ax, names)
