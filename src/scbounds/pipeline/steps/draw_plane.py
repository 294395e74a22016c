from pathlib import Path

from scbounds.experiments.plane import drawings
from scbounds.report.plane import draw
from scbounds.report.style import save


def run(seed: int, out: list[Path]) -> None:
    """Fit and draw an SCM and an RCE network on two-dimensional data."""
    save(draw(drawings(seed)), out)
