"""Bounds, Gibbs risk and vote risk against the number of members."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from scbounds.study.figures import style
from scbounds.study.tables import names
from scbounds.study.tables.summary import summarise

NAMES = {"predict": "Vote", "gibbs": "Gibbs"}
BOUNDS = {
    "factor_two": "twice Theorem 3",
    "theorem3": "Theorem 3",
    "corollary11": "Corollary 11",
    "corollary12": "Corollary 12",
}
MARKERS = {"predict": "o", "gibbs": "s"}


def draw(stages: pd.DataFrame, learner: str) -> Figure:
    summary = summarise(stages[stages.learner == learner], by=("members",))
    summary = summary[summary.splits > 0]
    datasets = list(summary.dataset.unique())
    if not datasets:
        return style.notice(f"{names.learner_label(learner)} gave no certificate.")
    figure, axes = style.panels(datasets, height=1.6)
    handles: dict[str, Line2D] = {}
    own = style.crosses(names.of_own_bounds(summary).bound.unique())
    for ax, dataset in zip(axes, datasets, strict=True):
        part = summary[summary.dataset == dataset]
        for bound, rows in names.of_own_bounds(part).groupby("bound", sort=False):
            label = names.bound_label(str(bound))
            (handles[label],) = ax.plot(
                rows.members, rows.upper_mean, ":", c="black", marker=own[str(bound)], label=label
            )
        for target, rows in names.of_proved_bounds(part).groupby("target", sort=False):
            colour, name = style.TARGET_COLOURS[str(target)], NAMES[str(target)]
            curves = [
                ("upper", "-", colour, f"{name} bound ({BOUNDS[rows.bound.iloc[0]]})"),
                ("test_risk", "--", "white", f"{name} risk on test rows"),
            ]
            for measure, line, fill, label in curves:
                mean, spread = rows[f"{measure}_mean"], rows[f"{measure}_std"].fillna(0)
                (handles[label],) = ax.plot(
                    rows.members, mean, ls=line, color=colour, label=label,
                    marker=MARKERS[str(target)], mfc=fill, ms=3,
                )  # fmt: skip
                low, high = (mean - spread).clip(0, 1), (mean + spread).clip(0, 1)
                ax.fill_between(rows.members, low, high, color=colour, alpha=0.15, lw=0)
        sizes = sorted(summary.members.unique())
        ax.set(xscale="log", ylim=(0, 1.04))
        ax.set_xticks(sizes, [f"{size:g}" for size in sizes])
        ax.xaxis.set_minor_locator(NullLocator())
        ax.grid(axis="y")
    figure.supxlabel("Members")
    figure.supylabel("Risk (mean ± s.d. over splits)")
    title = f"{names.learner_label(learner)}, δ = {stages.delta.iloc[0]:g}"
    style.legend(figure, list(handles.values()), title, columns=2)
    return figure
