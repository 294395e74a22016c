from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report.region import draw
from scbounds.report.style import save


def run(bounds: Path, out: list[Path]) -> None:
    """Draw Theorem 10's region."""
    save(draw(read_results(bounds)), out)
