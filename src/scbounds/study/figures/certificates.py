"""Certificates beside test risks, for each data set and learner."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from scbounds.study.contents import figure_of
from scbounds.study.figures import style
from scbounds.study.tables import names
from scbounds.study.tables.summary import SPREAD, summarise

# Each target's marker, and its place within a learner's row.
TARGETS = {"predict": ("o", -0.18), "gibbs": ("s", 0.18)}


def draw(results: pd.DataFrame, group: str) -> Figure:
    """Draw the certificates of the learners whose `figure` is `group`."""
    results = results[results.learner.map(figure_of) == group]
    summary = summarise(results)
    datasets, learners = list(summary.dataset.unique()), list(summary.learner.unique())
    own = style.crosses(names.of_own_bounds(summary).bound.unique())
    looks: dict[str, dict[str, Any]] = {
        bound: {"marker": marker, "color": "black", "ls": "", "label": names.bound_label(bound)}
        for bound, marker in own.items()
    }
    figure, axes = style.panels(datasets, height=0.5 + 0.26 * len(learners))
    for ax, dataset in zip(axes, datasets, strict=True):
        rows = summary[summary.dataset == dataset]
        _panel(ax, rows, learners)
        for bound, look in looks.items():
            mine = rows[rows.bound == bound]
            offsets = [TARGETS[target][1] for target in mine.target]
            ax.plot(mine.upper_mean, mine.learner.map(learners.index) + offsets, zorder=3, **look)
    axes[0].set_xlim(-0.02, 1.04)
    axes[0].set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])
    cost = results.abstain_cost.dropna()
    abstaining = f"; a Gibbs abstention costs {cost.iloc[0]:g}" if len(cost) else ""
    style.label_below(figure, f"Risk ({SPREAD}{abstaining})")
    handles = [
        Line2D([], [], ls="", marker=marker, color=colour, mfc=fill, label=f"{name}: {measure}")
        for target, (marker, _) in TARGETS.items()
        if target in set(summary.target)
        for name, colour in [(names.TARGETS[target], style.TARGET_COLOURS[target])]
        for measure, fill in [("test risk", "white"), ("certificate", colour)]
    ]
    handles += [Line2D([], [], **look) for look in looks.values()]
    title = f"Certificates at δ = {results.delta.iloc[0]:g}; a certificate of 1 says nothing"
    style.legend(figure, handles, title, columns=2)
    return figure


def _panel(ax: Axes, summary: pd.DataFrame, learners: list[str]) -> None:
    style.name_rows(ax, [names.learner_label(name) for name in learners], letters=34)
    for target, (marker, offset) in TARGETS.items():
        rows, colour = names.of_first_bounds(summary, target), style.TARGET_COLOURS[target]
        y = rows.learner.map(learners.index) + offset
        ax.hlines(y, rows.test_risk_mean, rows.upper_mean, color=colour, alpha=0.2, lw=2.5)
        for measure, fill in [("test_risk", "white"), ("upper", colour)]:
            mean, spread = rows[f"{measure}_mean"], rows[f"{measure}_std"].fillna(0)
            ax.errorbar(mean, y, xerr=spread, fmt=marker, color=colour, mfc=fill, ms=3.5, lw=0.8)
    trained = set(summary.learner[summary.splits > 0])
    status = dict(zip(summary.learner, summary.status, strict=True))
    for position, learner in enumerate(learners):
        if learner not in trained:
            text = status.get(learner, "not run")
            ax.text(0.5, position, text, ha="center", va="center", color=style.GREY)
