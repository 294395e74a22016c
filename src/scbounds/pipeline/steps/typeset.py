from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report.findings import claim_blocks, published_blocks
from scbounds.report.markup import latex, markdown

BLOCKS = {"claims": claim_blocks, "published": published_blocks}


def run(table: Path, md: Path, tex: Path) -> None:
    """Write claims.csv or published.csv as Markdown and LaTeX."""
    blocks = BLOCKS[table.stem](read_results(table))
    md.write_text(markdown(blocks), encoding="utf-8", newline="\n")
    tex.write_text(latex(blocks), encoding="utf-8", newline="\n")
