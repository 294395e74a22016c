"""A user's bounds: how tight they are, and how often they fail."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from scbounds.study.figures import style
from scbounds.study.figures.coverage import failure_rates
from scbounds.study.tables import names, own_bounds


def draw_bounds(table: pd.DataFrame) -> Figure:
    if table.empty:
        return style.notice("No learner of this run has a bound that yours are like.")
    groups = dict(list(own_bounds.overall(table).groupby("bound", sort=False)))
    figure, axes = style.stacked([0.5 + 0.19 * len(rows) for rows in groups.values()])
    series: dict[str, dict[str, Any]] = {
        "like_upper": {"label": "Our bound", "marker": "o", "color": style.BLUE},
        "upper": {"label": "Yours, unproved", "marker": "X", "color": style.ORANGE},
        "test_risk": {"label": "Test risk", "marker": "o", "color": style.GREY, "mfc": "white"},
    }
    for ax, (bound, rows) in zip(axes, groups.items(), strict=True):
        for column, look in series.items():
            ax.plot(rows[column], range(len(rows)), ls="", ms=5, **look)
        style.name_rows(ax, [names.learner_label(name) for name in rows.learner])
        title = f"{names.bound_label(str(bound))}, like {names.bound_title(rows.like.iloc[0])}"
        ax.set(title=style.wrapped(title, 50), xlim=(-0.02, 1.02))
    figure.supxlabel("Risk (mean over the data sets)")
    style.legend(figure, axes[0].get_legend_handles_labels()[0], "", columns=3)
    return figure


def draw_coverage(study: pd.DataFrame) -> Figure:
    study = study[study.samples > 0]
    if study.empty:
        return style.notice("Nothing of yours went through the coverage study.")
    groups = own_bounds.by_subject(study)
    heights = [0.5 + 0.26 * rows.case.nunique() for rows in groups.values()]
    figure, axes = style.stacked(heights)
    for ax, (subject, rows) in zip(axes, groups.items(), strict=True):
        series = {f"At δ = {delta:g}": part for delta, part in rows.groupby("delta")}
        failure_rates(ax, series, style.looks(), rows="case")
        ax.set(title=style.wrapped(f"The {subject}", 50), xlim=(-0.03, 1.03))
    figure.supxlabel(f"Share of {study.samples.iloc[0]:,} samples on which the bound fails")
    style.legend(figure, axes[0].get_legend_handles_labels()[0], "Dashed lines are δ", columns=2)
    return figure
