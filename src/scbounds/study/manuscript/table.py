"""A comparison as a LaTeX float. Text stays text."""

import math
import textwrap
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Decimal

import pandas as pd

from scbounds.study.manuscript.shown import Shown
from scbounds.study.tables.latex import as_latex

SIGNIFICANCE = 0.05
# In 8-point type a digit is 4.25 points wide. The other widths here count in digits.
DIGITS_PER_INCH, GAP, DATASET_WIDTH = 17, 1.5, 14
# In inches. No column of a two-column page is wider.
WIDEST_COLUMN = 4


def float_table(
    shown: Shown, measure: str, caption: str, label: str, digits: int, width: float
) -> str:
    """Data sets against methods. Methods that do not fit the width continue below."""
    cell_width = max(12, 2 * digits + 6)
    labels_width = min(DATASET_WIDTH, max(map(len, ["Data set", *shown.datasets.values()])))
    fitting = max(1, int((width * DIGITS_PER_INCH - labels_width) / (cell_width + GAP)))
    columns = math.ceil(len(shown.methods) / math.ceil(len(shown.methods) / fitting))
    cells = {name: _cells(shown, name, measure, digits) for name in shown.datasets}
    body = []
    for first in range(0, len(shown.methods), columns):
        methods = shown.methods[first : first + columns]
        headings = [_lines(shown.heading(method), cell_width, "c") for method in methods]
        body += [r"\midrule" if first else r"\toprule", _row("Data set", headings), r"\midrule"]
        for name, text in shown.datasets.items():
            row = [cells[name][method.label] for method in methods]
            body.append(_row(_lines(text, DATASET_WIDTH, "l"), row))
    kind = "table*" if width > WIDEST_COLUMN else "table"
    caption = " ".join([*caption.split(), *_explanation(shown, measure).split()])
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{{kind}}}[tp]",
        rf"\caption{{{as_latex(caption)}}}\label{{{label}}}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}\smallskip",
        rf"\begin{{tabular}}{{@{{}}l{'c' * columns}}}",
        *body,
        *(r"\bottomrule", r"\end{tabular}", rf"\end{{{kind}}}", ""),
    ]
    return "\n".join(lines)


def _row(label: str, cells: list[str]) -> str:
    return " & ".join([label, *cells]) + r" \\"


def _lines(text: str, width: int, align: str) -> str:
    lines = [as_latex(line) for line in textwrap.wrap(" ".join(text.split()), width)]
    if len(lines) == 1:
        return lines[0]
    return rf"\begin{{tabular}}{{@{{}}{align}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _cells(shown: Shown, dataset: str, measure: str, digits: int) -> dict[str, str]:
    """One data set's cells by method. Where there is no mean, the cell says why."""
    ran = shown.results[shown.results.dataset == dataset]
    status = ran.groupby(["learner", "bound"]).status.first()
    cells = {m.label: str(status.get((m.learner, m.bound), "not run")) for m in shown.methods}
    rounding = ROUND_CEILING if measure == "upper" else ROUND_HALF_EVEN
    for _, rivals in shown.means[shown.means.dataset == dataset].groupby("target"):
        best = rivals[measure].idxmin()
        least = _rounded(rivals[measure].min(), digits, rounding)
        significant = (rivals[f"{measure}_p"].drop(best) < SIGNIFICANCE).all()
        for index, row in rivals.iterrows():
            mean, spread = _rounded(row[measure], digits, rounding), row[f"{measure}_std"]
            cell = rf"\textbf{{{mean}}}" if mean == least and len(rivals) > 1 else mean
            if pd.notna(spread):
                cell += rf"{{\scriptsize$\pm${spread:.{digits}f}}}"
            if index == best and significant and len(rivals) > 1:
                # It takes no width, so that the digits of a column stay in line.
                cell += r"\rlap{$^*$}"
            cells[row.label] = cell
    return cells


def _rounded(value: float, digits: int, rounding: str) -> str:
    return f"{Decimal(repr(float(value))).quantize(Decimal(10) ** -digits, rounding):f}"


def _explanation(shown: Shown, measure: str) -> str:
    """What a reader needs to know of the figures and their marks."""
    used = dict(zip(shown.means.dataset, shown.means.splits, strict=True))
    run = shown.results.groupby("dataset").split.nunique()
    usual = run.mode().max()
    others = [
        f"{shown.datasets[name]}: {count}" + (f" of {run[name]}" if count < run[name] else "")
        for name, count in used.items()
        if not count == run[name] == usual
    ]
    splits = f"{usual} splits" if usual > 1 else "one split"
    if others:
        splits += f" ({'; '.join(others)})"
    text = f"Test {shown.risk}"
    if measure == "upper":
        text = f"Upper bounds on the {shown.risk}, each at δ = {shown.delta:g} and rounded up"
    has_spread = shown.means.splits.max() > 1
    text += f": mean ± standard deviation over {splits}." if has_spread else f", on {splits}."
    if shown.mixes_risks:
        text += " Columns marked Gibbs are for the Gibbs risk, and are compared among themselves."
    if len(shown.methods) > 1:
        text += " The least is in bold."
    if shown.means[f"{measure}_p"].notna().any():
        text += (
            " A star marks one that is below each of the others at the two-sided "
            f"{SIGNIFICANCE:.0%} level, by Nadeau and Bengio's paired t-test for "
            "overlapping splits."
        )
    return text
