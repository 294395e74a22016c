from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report.comparison_figures import draw_sets, draw_sizes
from scbounds.report.style import save

FIGURES = {"comparison": draw_sets, "sample_size": draw_sizes}


def run(bounds: Path, figure: str, out: list[Path]) -> None:
    """Draw the extensions beside the hold-out baselines."""
    save(FIGURES[figure](read_results(bounds)), out)
