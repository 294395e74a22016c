"""The extensions against a hold-out: by data set, and against the number of rows."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, StrMethodFormatter

from scbounds.study.figures import style
from scbounds.study.tables.comparison import COLUMNS, by_group, compare, marked, methods
from scbounds.study.tables.side_by_side import in_order, rows_of
from scbounds.study.tables.summary import SPREAD

GROUPS = {
    "paper": ("The paper's bounds", style.PURPLE, "D"),
    "vote": ("Extensions: votes", style.ORANGE, "s"),
    "single": ("Extensions: one voter", style.BLUE, "o"),
    "hold-out": ("Hold-out", style.GREEN, "^"),
    "own": ("Your learners", style.YELLOW, "v"),
    "unproved": ("Your bounds, unproved", "black", "p"),
}
# Against the number of rows, these would only crowd the curves of their kin.
WITHOUT_CURVE = (
    "Bagged SCM, optimal",
    "Forest, Catoni",
    "Forest, tandem",
    "Kernel and tree vote, Catoni",
)


def draw_sets(results: pd.DataFrame) -> Figure:
    table = compare(results)
    if table.empty:
        return style.notice("No learner of this study gave a certificate.")
    datasets = list(table.dataset.unique())
    table = by_group(in_order(table, contender=[each.label for each in methods(results)]))
    labels = list(table.contender.unique())
    step = 0.135 if max(map(len, labels)) <= 34 else 0.28
    figure, axes = style.panels(datasets, height=max(1.3, 0.5 + step * len(labels)), shared=False)
    for ax, dataset in zip(axes, datasets, strict=True):
        rows = table[table.dataset == dataset].fillna(0)
        style.name_rows(ax, labels, letters=34)
        ax.tick_params(labelleft=ax.get_position().x0 == axes[0].get_position().x0)
        for group, part in rows.groupby("group"):
            y, (_, colour, marker) = part.contender.map(labels.index), GROUPS[str(group)]
            ax.hlines(y, part.test_error, part.upper, color=colour, alpha=0.2, lw=2.5)
            for measure, fill in [("test_error", "white"), ("upper", colour)]:
                mean, spread = part[measure], part[f"{measure}_std"]
                ax.errorbar(mean, y, xerr=spread, fmt=marker, c=colour, mfc=fill, ms=3.5, lw=0.8)
        if len(held_out := rows.upper[rows.group == "hold-out"]):
            ax.axvline(held_out.min(), color=style.GREEN, lw=0.7, ls="--")
        ax.set_xlim(0, min(1.04, 1.15 * rows[["upper", "test_error"]].to_numpy().max() + 0.01))
    style.label_below(figure, f"Error rate ({SPREAD})")
    handles = [
        Line2D([], [], ls="", marker=marker, color=colour, label=text)
        for group, (text, colour, marker) in GROUPS.items()
        if group in set(table.group)
    ]
    if "hold-out" in set(table.group):
        handles.append(Line2D([], [], ls="--", lw=0.7, c=style.GREEN, label="The best hold-out"))
    title = f"Filled: certificates at δ = {results.delta.iloc[0]:g}. Open: test errors"
    style.legend(figure, handles, title, columns=3)
    return figure


def draw_sizes(nested: pd.DataFrame) -> Figure:
    rows = rows_of(nested, methods(nested))
    rows = rows[~rows.label.isin(WITHOUT_CURVE)]
    if rows.empty:
        return style.notice("No learner of this study gave a certificate.")
    datasets = list(rows.dataset.unique())
    rows = by_group(rows.rename(columns=COLUMNS))
    looks = dict(zip(rows.contender.unique(), style.looks(), strict=False))
    figure, axes = style.panels(datasets, height=2.3, shared=False, columns=2)
    handles = {}
    for ax, dataset in zip(axes, datasets, strict=True):
        part = rows[rows.dataset == dataset]
        for name, runs in part.groupby("contender", sort=False):
            look, group = looks[name], runs.group.iloc[0]
            uppers = runs.groupby("training_rows").upper
            mean, line = uppers.mean(), ":" if group == "hold-out" else "-"
            (handles[name],) = ax.plot(mean, ls=line, label=marked(str(name), group), **look)
            ax.fill_between(
                mean.index, uppers.min(), uppers.max(), color=look["color"], alpha=0.12, lw=0
            )
        ax.set(xscale="log", yscale="log")
        low, high = ax.get_ylim()
        steps = (1, 1.5, 2, 3, 5, 7) if high < 12 * low else (1, 2, 5)
        ax.yaxis.set_major_locator(FixedLocator([s * 10.0**p for p in range(-5, 1) for s in steps]))
        ax.xaxis.set_major_locator(FixedLocator(sorted(part.training_rows.unique())))
        ax.minorticks_off()
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        ax.grid()
    figure.supxlabel("Training rows")
    figure.supylabel("Certificate")
    title = f"Certificates at δ = {nested.delta.iloc[0]:g} (mean and range over splits)"
    style.legend(figure, list(handles.values()), title, columns=3)
    return figure
