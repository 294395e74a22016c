from pathlib import Path

from scbounds.experiments.results import read_results
from scbounds.learners.registry import RECIPES
from scbounds.report.certificates import draw
from scbounds.report.style import save


def run(bounds: Path, figure: str, out: list[Path]) -> None:
    """Draw certificates beside test risks, for the learners of one figure."""
    learners = [name for name, recipe in RECIPES.items() if recipe.figure == figure]
    results = read_results(bounds)
    save(draw(results[results.learner.isin(learners)]), out)
