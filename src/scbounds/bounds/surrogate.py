"""Extension: the risk of any model, from a surrogate and unlabelled rows.

R(model) ≤ R(surrogate) + Pr[model ≠ surrogate] (Bazinet, Zantedeschi and Germain, 2026). They give
each term half of δ. Here Fisher's rule joins the two binomial tails, which docs/proofs.md proves.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainccinv, gammainccinv

from scbounds.bounds.checks import check_delta
from scbounds.bounds.result import Bound

# Steps of the grid in `sum_of_two_rates`. Any number is valid, and more are tighter.
STEPS, STEPS_TO_CHOOSE = 100, 8
# Far more than the rounding error of SciPy's inverses.
ROUNDING = 1e-9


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

    Except with that chance, the two tails at the true rates multiply to more than exp(−total). The
    bound is the largest sum that this allows, with both exponents rounded up to a grid.
    """
    total = gammainccinv(2, chance)
    tails = np.exp(-total * np.arange(1, steps + 1) / steps)
    sums = _rates(tested, errors, tails) + _rates(unlabelled, differences, tails[::-1])
    return float(sums.max()) + ROUNDING


def _rates(n: int, k: int, tails: NDArray[np.float64]) -> NDArray[Any]:
    """For each tail, the largest rate at which k or fewer events in n rows are that likely."""
    if k == n:
        return np.ones(len(tails))
    # SciPy gives NaN for some tails too small to invert.
    return np.nan_to_num(betainccinv(k + 1, n - k, tails), nan=1.0)
