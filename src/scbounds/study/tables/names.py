"""What learners and bounds are called. One that no registry lists is the user's."""

import re

import pandas as pd

from scbounds.bounds.registry import PROVED
from scbounds.learners.registry import LEARNERS

# Any other bound is called by its name, as in "Theorem 3" for theorem3.
TITLES = {
    "factor_two": "Theorem 3, doubled",
    "kl_maurer": "Maurer's bound",
    "factor_two_maurer": "Maurer's bound, doubled",
    "catoni": "Catoni's bound",
    "factor_two_catoni": "Catoni's bound, doubled",
    "committee": "Committee bound",
    "tandem": "Tandem bound",
    "c_bound": "C-bound",
    "chebyshev_cantelli": "Chebyshev–Cantelli",
    "split_kl": "Split-kl",
    "dirichlet_margin": "Dirichlet margin bound",
    "surrogate": "Surrogate bound",
    "campi_garatti": "Campi and Garatti's bound",
}
# Whose risk a bound is about.
TARGETS = {"predict": "Predictions", "gibbs": "Gibbs classifier"}


def learner_label(name: str) -> str:
    return LEARNERS[name].label if name in LEARNERS else f"{name} (yours)"


def is_proved(bound: str) -> bool:
    return bound in PROVED


def bound_label(name: str) -> str:
    if not is_proved(name):
        return f"{name} (yours, unproved)"
    return bound_title(name) + (" (extension)" if PROVED[name].extension else "")


def bound_title(name: str) -> str:
    """What prose calls one of our bounds."""
    return TITLES.get(name) or re.sub(r"(\d+)", r" \1", name).replace("_", " ").capitalize()


def of_own_learners(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows.learner.isin(list(LEARNERS))]


def of_own_bounds(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows.bound.isin(list(PROVED))]


def of_proved_bounds(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.bound.isin(list(PROVED))]


def of_first_bounds(rows: pd.DataFrame, target: str = "predict") -> pd.DataFrame:
    """Each learner's first bound on this target: fixed by its kind, not the least of several."""
    proved = of_proved_bounds(rows[rows.target == target])
    return proved[proved.bound == proved.groupby(["dataset", "learner"]).bound.transform("first")]


def of_certificates(rows: pd.DataFrame) -> pd.DataFrame:
    """What stands for a learner in a table: its first bound on predict, then any of the user's."""
    own = of_own_bounds(rows[rows.target == "predict"])
    return rows[rows.index.isin(of_first_bounds(rows).index.union(own.index))]


def certificate_label(learner: str, bound: str) -> str:
    """The label of a learner's certificate. It names the bound only if that is the user's."""
    if is_proved(bound):
        return learner_label(learner)
    return (
        f"{LEARNERS[learner].label if learner in LEARNERS else learner} under {bound_label(bound)}"
    )
