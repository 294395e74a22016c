"""Theorem 10's region, with the points at which Corollaries 11 and 12 are attained."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scbounds.bounds.abstention import Region
from scbounds.study.figures import style
from scbounds.study.tables import names


def draw(results: pd.DataFrame) -> Figure:
    """Draw the region for each data set, on the first split of the first learner that abstains."""
    rows = results[(results.bound == "corollary11") & (results.status == "ok")]
    if rows.empty:
        return style.notice("No learner that abstains gave a certificate.")
    rows = rows[rows.learner == rows.learner.iloc[0]].drop_duplicates("dataset")
    figure, axes = style.panels(list(rows.dataset), height=1.8, shared=False)
    for ax, (_, row) in zip(axes, rows.iterrows(), strict=True):
        _panel(ax, row)
    figure.supxlabel("Error rate e of the Gibbs classifier")
    figure.supylabel("Abstention rate a")
    first = rows.iloc[0]
    title = f"{names.learner_label(first.learner)}, one split, δ = {first.delta:g}"
    style.legend(figure, axes[0].get_legend_handles_labels()[0], title, columns=3)
    return figure


def _panel(ax: Axes, row: pd.Series) -> None:
    region = Region(
        empirical_error=row.empirical_error,
        empirical_abstention=row.empirical_abstention,
        budget=row.budget,
    )
    # The region is convex, so its extreme points in all directions trace its edge.
    angles = np.linspace(0, 2 * np.pi, 240)
    e, a = np.array([region.extreme_point(np.cos(t), np.sin(t)) for t in angles]).T
    ax.fill(e, a, fc="#EDEDED", ec=style.GREY, lw=0.8, label="Theorem 10's region")
    seen = (row.empirical_error, row.empirical_abstention)
    ax.plot(*seen, "+", color="black", ms=7, label="Training rates", clip_on=False)
    tested = (row.test_error, row.test_abstention)
    ax.plot(*tested, "D", color=style.GREEN, mfc="none", label="Test rates", clip_on=False)
    others = np.array([region.extreme_point(1, cost) for cost in (0, 0.25, 0.5, 0.75, 1)]).T
    label = "Corollary 11 at costs 0, ¼, ½, ¾, 1"
    ax.plot(*others, "s", color=style.ORANGE, ms=2.5, label=label, clip_on=False)
    cost = row.abstain_cost
    for costs, target, marker, label in [
        ((1, cost), "gibbs", "s", f"Corollary 11: largest e + {cost:g}a"),
        ((2, 1), "predict", "o", "Corollary 12: largest 2e + a"),
    ]:
        point, colour = region.extreme_point(*costs), style.TARGET_COLOURS[target]
        along = (point[0] - costs[1], point[1] + costs[0])
        ax.axline(point, along, color=colour, lw=0.8, ls=":" if marker == "o" else "--")
        # At a cost of 1/2 the two points coincide, so the square is open and larger.
        look = {"ms": 8, "mfc": "none"} if marker == "s" else {"ms": 4}
        ax.plot(*point, marker, color=colour, label=label, clip_on=False, **look)
    pad = 0.12 * (a.max() - a.min())
    ax.set(xlim=(0, 1.3 * e.max()), ylim=(max(0, a.min() - pad), min(1, a.max() + pad)))
