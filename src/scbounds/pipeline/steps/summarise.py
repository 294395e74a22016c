from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report import comparison
from scbounds.report.markup import latex, markdown
from scbounds.report.spread import compare, spread_blocks
from scbounds.report.summary import headline, overview_blocks, summarise, summary_blocks

TABLES = {
    "summary": (summarise, summary_blocks),
    "overview": (lambda results: headline(summarise(results), "predict"), overview_blocks),
    "comparison": (comparison.compare, comparison.comparison_blocks),
    "spread": (compare, spread_blocks),
}


def run(bounds: Path, table: str, out: list[Path]) -> None:
    """Write one table of means over splits, in the format of each path's suffix."""
    results = read_results(bounds)
    compute, lay_out = TABLES[table]
    frame = compute(results)
    blocks = lay_out(frame, results.delta.iloc[0])
    texts = {
        ".csv": frame.to_csv(index=False, float_format="%.6g", lineterminator="\n"),
        ".md": markdown(blocks),
        ".tex": latex(blocks),
    }
    for path in out:
        path.write_text(texts[path.suffix], encoding="utf-8", newline="\n")
