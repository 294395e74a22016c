"""Section 9: choosing by the bound, against choosing by cross-validation."""

from typing import cast

import numpy as np
import pandas as pd

from scbounds.compression.listed import rebuild
from scbounds.experiments.published_selection import INNER_FOLDS, best_prefix
from scbounds.experiments.run import Fit, Outputs
from scbounds.experiments.verdicts import Finding, judge_mean, judge_ratio, per_split
from scbounds.learners.parts import search_of
from scbounds.learners.scm import SetCoveringMachine
from scbounds.search.greedy import GreedySearch
from scbounds.support.randomness import child_seed

# The test error that the bound may give away and still be said to guide learning.
CLOSE = 0.02


def compare(fit: Fit, seed: int) -> tuple[float, float, int, int]:
    """Test errors by the bound and by folds, and the greedy runs that each needs."""
    search = cast(GreedySearch, search_of(SetCoveringMachine(), fit.X, fit.y))
    runs = list(search.runs(np.ones((1, len(fit.y)))))
    winner, rules = best_prefix(search, seed)
    refit = next(run for run in runs if run.penalties == winner.penalties)
    voters = fit.posteriors["scm"].voters[0], search.voter(refit, min(rules, len(refit.steps)))
    by_bound, by_folds = (
        float(np.mean(rebuild(search.scheme, v, fit.X, fit.y).outputs(fit.X_test) != fit.y_test))
        for v in voters
    )
    return by_bound, by_folds, len(runs), len(runs) * INNER_FOLDS + 1


def study(run: Outputs) -> pd.DataFrame:
    records = [
        (fit.dataset, fit.split, *compare(fit, child_seed(run.seed, f"folds {fit.split}")))
        for fit in run.fits("scm")
    ]
    columns = ["dataset", "split", "by_bound", "by_folds", "bound_fits", "fold_fits"]
    return pd.DataFrame(records, columns=columns)


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    return [
        judge_mean(
            "Test error by the bound less that by cross-validation",
            t.by_bound - t.by_folds,
            below=CLOSE,
            quorum="two thirds",
        ),
        judge_ratio(
            "Fits by the bound over fits by cross-validation", t.bound_fits, t.fold_fits, below=1
        ),
    ]
