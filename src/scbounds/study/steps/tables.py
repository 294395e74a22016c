"""Join the parts of tables, take means, and typeset them."""

from pathlib import Path

from scbounds.study.results import read_results, write_results
from scbounds.study.tables.latex import latex
from scbounds.study.tables.layouts import MEANS, STUDIES
from scbounds.study.tables.markup import markdown

# The paths of each joined table's parts.
PARTS = {
    "bounds": "bounds.csv",
    "ensemble_size": "ensemble_size.csv",
    "sample_size": "bounds.csv",
    "claims": "verdicts/*",
    "published": "published/*",
}


def tabulate(parts: list[Path], out: list[Path]) -> None:
    """Write each table that `out` names, in the format of each path's suffix."""
    tables = {path.stem: path for path in out if path.suffix == ".csv"}
    for name in tables.keys() & PARTS:
        _join([part for part in parts if part.match(PARTS[name])], tables[name])
    typeset([path for name, path in tables.items() if name in MEANS or name in STUDIES])


def typeset(tables: list[Path]) -> None:
    """Write these as Markdown and LaTeX. Those that follow from bounds.csv are computed first."""
    means = [path for path in tables if path.stem in MEANS]
    blocks = {path: STUDIES[path.stem](read_results(path)) for path in tables if path not in means}
    if means:
        results = read_results(means[0].with_stem("bounds"))
        for path in means:
            compute, lay_out = MEANS[path.stem]
            frame = compute(results)
            write_results(frame, path)
            blocks[path] = lay_out(frame, results.delta.iloc[0])
    for path, each in blocks.items():
        for suffix, text in ((".md", markdown(each)), (".tex", latex(each, path.stem))):
            path.with_suffix(suffix).write_text(text, encoding="utf-8", newline="\n")


def _join(parts: list[Path], out: Path) -> None:
    """Join CSV files that share a header. Every cell's text stays as it is."""
    pieces = [part.read_bytes().partition(b"\n") for part in parts]
    out.write_bytes(pieces[0][0] + b"\n" + b"".join(rows for _, _, rows in pieces))
