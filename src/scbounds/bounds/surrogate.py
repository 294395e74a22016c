"""Extension: the risk of any model, from a surrogate and unlabelled rows.

R(model) ≤ R(surrogate) + Pr[model ≠ surrogate] (Bazinet, Zantedeschi and Germain, 2026). They give
each term half of δ. Here a weighted Fisher's rule joins the two tails; see docs/proofs.md.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainccinv, exprel, gammainccinv

from scbounds.bounds.checks import check_delta
from scbounds.bounds.result import Bound

# Steps of the grid in `sum_of_two_rates`. Any number is valid, and more are tighter.
STEPS, STEPS_TO_CHOOSE = 100, 8
# Far more than the rounding error of SciPy's inverses.
ROUNDING = 1e-9
# SciPy's inverse can be too small below this tail. The least weight keeps usual tails above it.
LEAST_TAIL, LEAST_WEIGHT = 1e-250, 0.05


@dataclass(frozen=True, eq=False)
class SurrogateEvidence:
    """The counts of each surrogate. Their priors are fixed beforehand, and sum to at most 1."""

    # The numbers of training rows, and of unlabelled ones.
    m: int
    unlabelled: int
    # The training rows that it was fitted on, and its errors on the others.
    sizes: NDArray[np.int64]
    errors: NDArray[np.int64]
    # The unlabelled rows on which it differs from the model.
    differences: NDArray[np.int64]
    log_priors: NDArray[np.float64]


def surrogate_bound(evidence: SurrogateEvidence, delta: float) -> Bound:
    """Bound the model's risk. The terms are those of the surrogate that was kept."""
    check_delta(delta)
    counts = [
        (evidence.m - int(size), int(errors), evidence.unlabelled, int(differences))
        for size, errors, differences in zip(
            evidence.sizes, evidence.errors, evidence.differences, strict=True
        )
    ]
    chances = delta * np.exp(evidence.log_priors)
    # The bounds of all surrogates hold together, so a rough choice among them is valid.
    rough = [
        sum_of_two_rates(*each, chance, STEPS_TO_CHOOSE)
        for each, chance in zip(counts, chances, strict=True)
    ]
    best = int(np.argmin(rough))
    tested, errors, unlabelled, differences = counts[best]
    return Bound(
        upper=min(1.0, sum_of_two_rates(*counts[best], chances[best])),
        lower=0.0,
        delta=float(delta),
        m=evidence.m,
        voters=1,
        mean_size=float(evidence.sizes[best]),
        kl=-float(evidence.log_priors[best]),
        confidence=-float(np.log(delta)),
        empirical_error=errors / tested,
        empirical_abstention=0.0,
        disagreement=differences / unlabelled,
    )


def sum_of_two_rates(
    tested: int, errors: int, unlabelled: int, differences: int, chance: float, steps: int = STEPS
) -> float:
    """An upper bound on the sum of two binomial rates, which fails with at most this chance.

    Write exp(−s) and exp(−t) for the tails of the smaller and the larger sample at their true
    rates. Except with that chance, s + weight·t stays below a total. The bound is the largest sum
    of rates that this allows, with s and t rounded up to a grid.
    """
    smaller, larger = (tested, errors), (unlabelled, differences)
    if tested > unlabelled:
        smaller, larger = larger, smaller
    # It reads no count. The larger sample needs less of δ, and so gets less.
    weight = max(math.sqrt(smaller[0] / larger[0]), LEAST_WEIGHT)
    grid = _total(weight, chance) * np.arange(1, steps + 1) / steps
    sums = _rates(*smaller, np.exp(-grid)) + _rates(*larger, np.exp(-grid[::-1] / weight))
    return float(sums.max()) + ROUNDING


def _total(weight: float, chance: float) -> float:
    """A value that s + weight·t exceeds with at most this chance, for standard exponentials."""
    # The value for a weight of 1 is too large. Each round lowers it, but never below the exact one.
    total = gammainccinv(2, chance)
    for _ in range(5):
        total = np.log1p(total * exprel(total - total / weight)) - np.log(chance)
    return float(total)


def _rates(n: int, k: int, tails: NDArray[np.float64]) -> NDArray[Any]:
    """For each tail, the largest rate at which k or fewer events in n rows are that likely."""
    if k == n:
        return np.ones(len(tails))
    # SciPy gives NaN for some tails too small to invert.
    rates = np.nan_to_num(betainccinv(k + 1, n - k, tails), nan=1.0)
    return np.where(tails < LEAST_TAIL, 1.0, rates)
