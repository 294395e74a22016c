"""Blocks as LaTeX tables that fit a journal's page. Text stays text."""

import re
import textwrap
from collections.abc import Iterable
from statistics import fmean

from scbounds.study.tables.markup import rows_of
from scbounds.study.tables.summary import Block

# In the tables' type a character is about half an em wide. So many fit into six inches, of which
# the gap between two columns takes two.
LINE, GAP = 100, 2
ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a line break, LaTeX would read these two as its options.
        "[": "{[}",
        "*": "{*}",
        "±": r"$\pm$",
        "ζ": r"$\zeta$",
        "≤": r"$\le$",
        "‖": r"$\|$",
        "–": "--",
        "−": "$-$",
        "§": r"\S{}",
        "÷": r"$\div$",
        "δ": r"$\delta$",
    }
)


def latex(blocks: Iterable[Block], name: str) -> str:
    """Typeset blocks as LaTeX tables, labelled tab:NAME, tab:NAME-2 and so on."""
    tables = ["% Needs \\usepackage{booktabs,longtable}.\n"]
    for number, block in enumerate(blocks, start=1):
        tables.append(_table(block, f"tab:{name}" if number == 1 else f"tab:{name}-{number}"))
    return "\n".join(tables)


def _table(block: Block, label: str) -> str:
    columns = list(zip(*rows_of(block.cells), strict=True))
    widths = _widths(columns, block.labels)
    kinds, cells = zip(
        *(
            _labels(column, width) if number < block.labels else _numbers(column, width)
            for number, (column, width) in enumerate(zip(columns, widths, strict=True))
        ),
        strict=True,
    )
    header, *body = (" & ".join(row) + r" \\" for row in zip(*cells, strict=True))
    lines = [
        r"{\footnotesize\setlength{\tabcolsep}{4pt}",
        r"\begin{longtable}{@{}" + "".join(kinds) + "@{}}",
        r"\caption{" + as_latex(block.caption) + r".}\label{" + label + r"} \\",
        *(r"\toprule", header, r"\midrule", r"\endfirsthead"),
        *(r"\toprule", header, r"\midrule", r"\endhead"),
        *body,
        *(r"\bottomrule", r"\end{longtable}}", ""),
    ]
    return "\n".join(lines)


def _widths(columns: list[tuple[str, ...]], labels: int) -> list[int]:
    """The columns' widths in characters, such that no word or number is broken."""
    widths = [max(map(len, column)) for column in columns]
    least = [
        max(map(len, ["", *" ".join(column).split(), *(column[1:] if number >= labels else ())]))
        for number, column in enumerate(columns)
    ]
    usual = [fmean(map(len, column)) or 1 for column in columns]
    for _ in range(sum(widths) + GAP * (len(widths) - 1) - LINE):
        if loose := [number for number, width in enumerate(widths) if width > least[number]]:
            # Headings give way first, and then the labels that would take the fewest lines.
            widths[max(loose, key=lambda n: (n >= labels, widths[n] / usual[n]))] -= 1
    return widths


def _labels(column: tuple[str, ...], width: int) -> tuple[str, list[str]]:
    """Put each long cell in a box, since ragged p columns would need the package array."""
    box = rf"\parbox[t]{{{width / 2:g}em}}{{\raggedright "
    return "l", [box + as_latex(c) + r"\strut}" if len(c) > width else as_latex(c) for c in column]


def _numbers(column: tuple[str, ...], width: int) -> tuple[str, list[str]]:
    heading, *numbers = map(as_latex, column)
    if len(column[0]) > width:
        lines = map(as_latex, textwrap.wrap(column[0], width))
        heading = r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(lines) + r"\end{tabular}"
    return "r", [heading, *numbers]


def as_latex(text: str) -> str:
    """Escape text. pdfLaTeX stops at a character that its fonts lack, and gets its code point."""

    def either(match: re.Match[str]) -> str:
        return rf"{{\ifdefined\Umathchar {match[0]}\else(U+{ord(match[0]):04X})\fi}}"

    return re.sub("[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]", either, text.translate(ESCAPES))
