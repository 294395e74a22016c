"""The extensions against a hold-out: by data set, and against the number of rows."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, StrMethodFormatter

from scbounds.report import style
from scbounds.report.comparison import GROUPS, compare, contending, marked

LOOKS = {
    "paper": ("The paper's bounds", style.PURPLE),
    "vote": ("Extensions: votes", style.ORANGE),
    "single": ("Extension: one voter", style.BLUE),
    "hold-out": ("Hold-out", style.GREEN),
}
CURVES = {
    "SCM": ("D", "-"),
    "Forest, C-bound": ("v", ":"),
    "Menu committee": ("s", "-"),
    "CertifiedClassifier": ("o", "-"),
    "Hold-out forest": ("^", ":"),
    "Hold-out kernel model": ("x", "--"),
    "Hold-out menu": ("P", "-"),
}


def draw_sets(results: pd.DataFrame) -> Figure:
    table = compare(results)
    if table.empty:
        return style.notice("Every learner of this study refused the data.")
    names = [name for name in GROUPS if name in set(table.contender)]
    datasets = list(table.dataset.unique())
    figure, axes = style.panels(datasets, height=max(1.3, 0.5 + 0.135 * len(names)), shared=False)
    for number, (ax, dataset) in enumerate(zip(axes, datasets, strict=True)):
        rows = table[table.dataset == dataset]
        style.name_rows(ax, names)
        ax.tick_params(labelleft=number % 3 == 0)
        for _, row in rows.fillna(0).iterrows():
            y, colour = names.index(row.contender), LOOKS[row.group][1]
            ax.hlines(y, row.test_error, row.upper, color=colour, alpha=0.2, lw=2.5)
            for measure, fill in [("test_error", "white"), ("upper", colour)]:
                spread = row[f"{measure}_std"]
                ax.errorbar(
                    row[measure], y, xerr=spread, fmt="o", c=colour, mfc=fill, ms=3.5, lw=0.8
                )
        ax.axvline(rows.upper[rows.group == "hold-out"].min(), color=style.GREEN, lw=0.7, ls="--")
        ax.set_xlim(0, min(1.04, 1.15 * rows.upper.max()))
    figure.supxlabel("Risk of predict (mean ± standard deviation over splits)")
    handles = [
        *(Line2D([], [], ls="", marker="o", color=c, label=text) for text, c in LOOKS.values()),
        Line2D([], [], ls="", marker="o", color=style.GREY, mfc="white", label="Test error"),
        Line2D([], [], ls="--", lw=0.7, color=style.GREEN, label="The best hold-out"),
    ]
    style.legend(figure, handles, f"Certificates at δ = {results.delta.iloc[0]:g}", columns=3)
    return figure


def draw_sizes(nested: pd.DataFrame) -> Figure:
    rows = contending(nested)
    rows = rows[rows.contender.isin(CURVES)]
    if rows.empty:
        return style.notice("Every learner of this study refused the data.")
    datasets = list(nested.dataset.unique())
    figure, axes = style.panels(datasets, height=2.3, shared=False, columns=2)
    handles = {}
    for ax, dataset in zip(axes, datasets, strict=True):
        part = rows[rows.dataset == dataset]
        for name, runs in part.groupby("contender", sort=False):
            (marker, line), colour = CURVES[str(name)], LOOKS[GROUPS[str(name)]][1]
            uppers = runs.groupby("m").upper
            mean = uppers.mean()
            (handles[name],) = ax.plot(
                mean, marker=marker, ls=line, c=colour, label=marked(str(name))
            )
            ax.fill_between(mean.index, uppers.min(), uppers.max(), color=colour, alpha=0.12, lw=0)
        ax.set(xscale="log", yscale="log")
        low, high = ax.get_ylim()
        steps = (1, 1.5, 2, 3, 5, 7) if high < 12 * low else (1, 2, 5)
        ax.yaxis.set_major_locator(FixedLocator([s * 10.0**p for p in range(-5, 1) for s in steps]))
        ax.xaxis.set_major_locator(FixedLocator(sorted(part.m.unique())))
        ax.minorticks_off()
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        ax.grid()
    figure.supxlabel("Training rows (m)")
    figure.supylabel("Certificate of predict")
    title = f"Certificates at δ = {nested.delta.iloc[0]:g} against m (mean and range over splits)"
    style.legend(figure, list(handles.values()), title, columns=3)
    return figure
