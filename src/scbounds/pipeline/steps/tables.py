"""Join the parts of tables, take means, and typeset them."""

from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report import comparison, spread, votes
from scbounds.report.findings import claim_blocks, published_blocks
from scbounds.report.markup import latex, markdown
from scbounds.report.summary import Block, headline, overview_blocks, summarise, summary_blocks

# The paths of each joined table's parts.
PARTS = {
    "bounds": "bounds.csv",
    "ensemble_size": "ensemble_size.csv",
    "sample_size": "bounds.csv",
    "claims": "verdicts/*",
    "published": "published/*",
}
LAYOUTS = {"claims": claim_blocks, "published": published_blocks}
# The tables that follow from bounds.csv, and their layouts.
MEANS = {
    "summary": (summarise, summary_blocks),
    "overview": (lambda results: headline(summarise(results), "predict"), overview_blocks),
    "comparison": (comparison.compare, comparison.comparison_blocks),
    "spread": (spread.compare, spread.spread_blocks),
    "votes": (votes.compare, votes.vote_blocks),
}


def tabulate(parts: list[Path], out: list[Path]) -> None:
    """Write each table that `out` names, in the format of each path's suffix."""
    tables = {path.stem: path for path in out if path.suffix == ".csv"}
    for name in tables.keys() & PARTS:
        _join([part for part in parts if part.match(PARTS[name])], tables[name])
    for name in tables.keys() & LAYOUTS:
        _typeset(LAYOUTS[name](read_results(tables[name])), tables[name])
    for name in tables.keys() & MEANS:
        results, (compute, lay_out) = read_results(tables["bounds"]), MEANS[name]
        frame = compute(results)
        frame.to_csv(tables[name], index=False, float_format="%.6g", lineterminator="\n")
        _typeset(lay_out(frame, results.delta.iloc[0]), tables[name])


def _join(parts: list[Path], out: Path) -> None:
    """They share a header. Every cell's text stays as it is."""
    pieces = [part.read_bytes().partition(b"\n") for part in parts]
    out.write_bytes(pieces[0][0] + b"\n" + b"".join(rows for _, _, rows in pieces))


def _typeset(blocks: list[Block], table: Path) -> None:
    for suffix, text in ((".md", markdown(blocks)), (".tex", latex(blocks))):
        table.with_suffix(suffix).write_text(text, encoding="utf-8", newline="\n")
