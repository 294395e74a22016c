from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.report.ensemble_size import draw
from scbounds.report.style import save


def run(stages: Path, learner: str, out: list[Path]) -> None:
    """Draw one ensemble's bounds and risks against its size."""
    save(draw(read_results(stages), learner), out)
