import json
from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report.page import render


def run(
    tables: list[Path], figures: list[Path], agreement: Path, manifest: Path, out: Path
) -> None:
    """Write the report from the CSV tables and the PNG figures."""
    page = render(
        {path.stem: read_results(path) for path in tables if path.suffix == ".csv"},
        {path.stem: path for path in figures if path.suffix == ".png"},
        *(json.loads(path.read_text(encoding="utf-8")) for path in (agreement, manifest)),
    )
    out.write_text(page, encoding="utf-8")
