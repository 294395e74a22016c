"""A comparison as a figure that can be one column wide."""

from pathlib import Path

from matplotlib.lines import Line2D

from scbounds.study.figures import style
from scbounds.study.manuscript.shown import Shown


def write_figure(shown: Shown, path: Path, width: float) -> None:
    """A band for each data set, with a line from each method's test risk to its bound."""
    with style.applied(width):
        datasets, count = list(shown.datasets), len(shown.methods)
        figure = style.page(0.65 + len(datasets) * max(0.3, 0.085 * count))
        ax, handles = figure.subplots(), []
        for method, offset, look in zip(
            shown.methods, style.offsets(count), style.looks(), strict=False
        ):
            rows = shown.means[shown.means.label == method.label]
            y = rows.dataset.map(datasets.index) + offset
            ax.hlines(y, rows.test_risk, rows.upper, color=look["color"], alpha=0.2, lw=2)
            for measure, fill in [("test_risk", "white"), ("upper", look["color"])]:
                spread = rows[f"{measure}_std"].fillna(0)
                ax.errorbar(rows[measure], y, xerr=spread, ls="", mfc=fill, lw=0.8, **look)
            handles.append(Line2D([], [], ls="", label=shown.heading(method), **look))
        style.name_rows(ax, list(shown.datasets.values()), letters=int(5 * width))
        ax.set_xlim(0, min(1.03, ax.get_xlim()[1]))
        style.label_below(figure, f"Mean {shown.risk} ± standard deviation")
        title = f"Filled: bound at δ = {shown.delta:g}. Open: test risk"
        style.legend(figure, handles, title, columns=min(count, 4))
        style.save(figure, [path])
