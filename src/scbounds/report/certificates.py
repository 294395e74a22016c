"""Certificates beside test risks, for each data set and learner."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from scbounds.learners.registry import RECIPES
from scbounds.report import style
from scbounds.report.summary import headline, summarise

TARGETS = {"predict": ("predict", "o", -0.18), "gibbs": ("Gibbs classifier", "s", 0.18)}


def draw(results: pd.DataFrame) -> Figure:
    summary = summarise(results)
    datasets, learners = list(summary.dataset.unique()), list(summary.learner.unique())
    figure, axes = style.panels(datasets, height=0.5 + 0.21 * len(learners))
    for ax, dataset in zip(axes, datasets, strict=True):
        _panel(ax, summary[summary.dataset == dataset], learners)
    axes[0].set_xlim(-0.02, 1.04)
    axes[0].set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])
    cost = results.abstain_cost.dropna()
    abstaining = f"; a Gibbs abstention costs {cost.iloc[0]:g}" if len(cost) else ""
    figure.supxlabel(f"Risk (mean ± standard deviation over splits{abstaining})")
    handles = [
        Line2D([], [], ls="", marker=marker, color=colour, mfc=fill, label=f"{name}: {measure}")
        for target, (name, marker, _) in TARGETS.items()
        for colour in [style.TARGET_COLOURS[target]]
        for measure, fill in [("test risk", "white"), ("certificate", colour)]
    ]
    title = f"Certificates at δ = {results.delta.iloc[0]:g}; a certificate of 1 is vacuous"
    style.legend(figure, handles, title, columns=4)
    return figure


def _panel(ax: Axes, summary: pd.DataFrame, learners: list[str]) -> None:
    style.name_rows(ax, [RECIPES[name].label for name in learners])
    for target, (_, marker, offset) in TARGETS.items():
        rows, colour = headline(summary, target), style.TARGET_COLOURS[target]
        y = rows.learner.map(learners.index) + offset
        ax.hlines(y, rows.test_risk_mean, rows.upper_mean, color=colour, alpha=0.2, lw=2.5)
        for measure, fill in [("test_risk", "white"), ("upper", colour)]:
            mean, spread = rows[f"{measure}_mean"], rows[f"{measure}_std"].fillna(0)
            ax.errorbar(mean, y, xerr=spread, fmt=marker, color=colour, mfc=fill, ms=3.5, lw=0.8)
    trained = set(summary.learner[summary.splits > 0])
    for position, learner in enumerate(learners):
        if learner not in trained:
            text = "refused" if learner in set(summary.learner) else "not run"
            ax.text(0.5, position, text, ha="center", va="center", color=style.GREY)
