from pathlib import Path

from scbounds.experiments.claims import CLAIMS
from scbounds.experiments.results import read_results
from scbounds.report.claim_figures import draw
from scbounds.report.style import save


def run(claim: str, measurements: Path, out: list[Path]) -> None:
    """Draw one claim's measurements."""
    save(draw(read_results(measurements), CLAIMS[claim]), out)
