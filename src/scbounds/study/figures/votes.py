"""Where the certificate of a vote comes from, and from how many rows on it is useful."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from scbounds.study.compared import ON_SUBSET
from scbounds.study.figures import style
from scbounds.study.tables import votes
from scbounds.study.tables.names import learner_label

# Each part of a bar ends at this column of the table of votes.
PARTS = {
    "test_error": ("The vote's test error", style.SHADES[0]),
    "gibbs_risk": ("The Gibbs classifier's excess", style.SHADES[1]),
    "gibbs_upper": ("The bound's terms", style.SHADES[2]),
    "upper": ("The factor of two, cut at 1", style.SHADES[3]),
}


def draw_gaps(results: pd.DataFrame) -> Figure:
    table = votes.compare(results)
    if table.empty:
        return style.notice("No ensemble gave a certificate.")
    names = list(table.learner.unique())
    datasets, y = list(table.dataset.unique()), np.arange(len(names))
    figure, axes = style.panels(datasets, height=0.55 + 0.3 * len(names))
    for ax, dataset in zip(axes, datasets, strict=True):
        rows = table[table.dataset == dataset].set_index("learner").reindex(names)
        for column, (_, colour) in reversed(PARTS.items()):
            ax.barh(y - 0.14, rows[column], height=0.42, fc=colour, ec="black", lw=0.3)
        ax.hlines(y + 0.27, rows.subset_test_error, rows.subset_upper, color=style.BLUE, lw=1)
        for column, fill in (("subset_test_error", "white"), ("subset_upper", style.BLUE)):
            ax.plot(rows[column], y + 0.27, "o", color=style.BLUE, mfc=fill, ms=3.5)
        style.name_rows(ax, [learner_label(name) for name in names], bands=False, letters=28)
    axes[0].set_xlim(0, 1.02)
    axes[0].set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])
    figure.supxlabel("Error rate (mean over splits)")
    handles = [
        Patch(fc=colour, ec="black", lw=0.3, label=label) for label, colour in PARTS.values()
    ]
    points = [
        Line2D([], [], ls="", marker="o", color=style.BLUE, mfc=fill, label=label)
        for label, fill in [
            ("On a subset (extension): certificate", style.BLUE),
            ("On a subset: test error", "white"),
        ]
        if table.subset_upper.count()
    ]
    title = (
        f"Each bar ends at the paper's certificate for the vote, at δ = {results.delta.iloc[0]:g}"
    )
    style.legend(figure, [*handles, *points], title, columns=3)
    return figure


def draw_sizes(nested: pd.DataFrame) -> Figure:
    table = votes.by_size(nested)
    if table.empty:
        return style.notice("No ensemble was run at several sample sizes.")
    datasets, handles = list(table.dataset.unique()), {}
    figure, axes = style.panels(datasets, height=2.2, shared=False, columns=2)
    for ax, dataset in zip(axes, datasets, strict=True):
        part = table[table.dataset == dataset]
        for (name, subset), look in zip(ON_SUBSET.items(), style.looks(), strict=False):
            if len(rows := part[part.learner == name]):
                (handles[name],) = ax.plot(
                    rows.training_rows, rows.upper, label=learner_label(name), **look
                )
            rows = part[part.learner == subset]
            ax.plot(rows.training_rows, rows.upper, ls=":", mfc="white", **look)
        ax.axhline(part.guessing_error.mean(), color="black", ls="--", lw=0.8)
        ax.set(xscale="log", ylim=(0, 1.04))
        ax.set_xticks(sizes := sorted(part.training_rows.unique()), [f"{m:,.0f}" for m in sizes])
        ax.minorticks_off()
        ax.grid()
    figure.supxlabel("Training rows")
    figure.supylabel("Certificate of the vote")
    keys = [
        Line2D([], [], ls=":", color=style.GREY, label="The same on a subset (extension)"),
        Line2D([], [], ls="--", lw=0.8, color="black", label="Error of always guessing"),
    ]
    title = f"The paper's certificates for votes at δ = {nested.delta.iloc[0]:g} (mean over splits)"
    style.legend(figure, [*handles.values(), *keys], title, columns=3)
    return figure
