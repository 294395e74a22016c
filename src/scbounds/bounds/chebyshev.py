"""Extension: the Chebyshev–Cantelli bound on a vote. docs/proofs.md has the proof."""

from dataclasses import replace

from scbounds.bounds.bracket import round_up
from scbounds.bounds.kl import kl_lower, kl_upper
from scbounds.bounds.maurer import xi
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.result import Bound, vacuous
from scbounds.bounds.second_order import pair_terms


def chebyshev_cantelli(pairs: PairEvidence, delta: float = 0.05) -> Bound:
    """Extension: a bound on the vote from its joint error and its Gibbs error, each at δ / 2.

    It holds for any number of classes, however the vote breaks ties.

    Parameters
    ----------
    pairs : PairEvidence
        The posterior, with counts for each pair of voters.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Bound
        On the error rate of the vote. Its terms are those of pairs.

    Raises
    ------
    ValueError
        If the evidence is not on pairs.

    References
    ----------
    Wu, Masegosa, Lorenzen, Igel and Seldin (2021), Chebyshev-Cantelli PAC-Bayes-Bennett
    inequality for the weighted majority vote.
    """
    terms = pair_terms(pairs, delta, trinomial=False, shares=2)
    single = vacuous(pairs.single, delta, 2 * xi(pairs.m))
    upper = chebyshev_upper(pairs.joint_error, single.empirical_error, single.budget, terms.budget)
    return replace(terms, upper=upper)


def chebyshev_upper(
    joint_error: float, gibbs_error: float, single_budget: float, pair_budget: float
) -> float:
    """The bound from the observed rates, and the budgets of single voters and of pairs."""
    return over_offsets(kl_upper(joint_error, pair_budget), kl_lower(gibbs_error, single_budget))


def over_offsets(e: float, g: float) -> float:
    """The least of (e − 2μg + μ²) / (1/2 − μ)² over 0 ≤ μ < 1/2, rounded up.

    It is 1 if e < g², since no vote has such moments.

    >>> round(over_offsets(0.05, 0.2), 9), round(over_offsets(0.15, 0.2), 9)
    (0.1, 0.6)
    """
    if g >= 0.5 or e < g**2:
        return 1.0
    if e >= g / 2:
        return round_up(4 * e)
    variance = e - g**2
    return round_up(variance / (variance + (0.5 - g) ** 2))
