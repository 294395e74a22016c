"""Draw. Each output file is named after its figure."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from scbounds.experiments.claims import CLAIMS
from scbounds.experiments.results import read_results
from scbounds.learners.registry import RECIPES
from scbounds.report import (
    certificates,
    claim_figures,
    comparison_figures,
    ensemble_size,
    region,
    vote_figures,
)
from scbounds.report.style import save

# The figures with a function of their own, and the table that each shows.
FIGURES = {
    "comparison": (comparison_figures.draw_sets, "bounds"),
    "sample_size": (comparison_figures.draw_sizes, "sample_size"),
    "region": (region.draw, "bounds"),
    "gaps": (vote_figures.draw_gaps, "bounds"),
    "vote_sizes": (vote_figures.draw_sizes, "sample_size"),
}


def draw(tables: list[Path], out: list[Path]) -> None:
    """Draw figures of these tables."""
    read = {path.stem: read_results(path) for path in tables}
    for name in dict.fromkeys(path.stem for path in out):
        save(_figure(name, read), [path for path in out if path.stem == name])


def draw_plane(seed: int, out: list[Path]) -> None:
    """Fit and draw an SCM and an RCE network on two-dimensional data."""
    from scbounds.experiments.plane import drawings
    from scbounds.report import plane

    save(plane.draw(drawings(seed)), out)


def _figure(name: str, tables: dict[str, pd.DataFrame]) -> Figure:
    if name in FIGURES:
        return FIGURES[name][0](tables[FIGURES[name][1]])
    if (claim := name.removeprefix("claim_")) != name:
        return claim_figures.draw(tables[claim], CLAIMS[claim])
    if (learner := name.removeprefix("ensemble_size_")) != name:
        return ensemble_size.draw(tables["ensemble_size"], learner)
    learners = [learner for learner, recipe in RECIPES.items() if recipe.figure == name]
    return certificates.draw(tables["bounds"][tables["bounds"].learner.isin(learners)])
