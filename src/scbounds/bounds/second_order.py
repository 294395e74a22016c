"""Extension: bounds on a vote from its pairs of voters. docs/proofs.md has the proofs."""

import math
from dataclasses import replace

from scbounds.bounds.bracket import MARGIN, round_up
from scbounds.bounds.kl import kl_upper
from scbounds.bounds.maurer import xi
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.result import Bound, vacuous
from scbounds.bounds.trinomial import maximise, trinomial_upper


def tandem(pairs: PairEvidence, delta: float = 0.05) -> Bound:
    """Extension: R(vote) ≤ 4e, where e is the chance that two drawn voters both err.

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
        On the error rate of the vote.

    Raises
    ------
    ValueError
        If the evidence is not on pairs.

    References
    ----------
    Masegosa, Lorenzen, Igel and Seldin (2020), Second order PAC-Bayesian bounds for the weighted
    majority vote.
    """
    terms = pair_terms(pairs, delta, trinomial=False)
    return replace(terms, upper=min(1.0, 4 * kl_upper(pairs.joint_error, terms.budget)))


def c_bound(pairs: PairEvidence, delta: float = 0.05) -> Bound:
    """Extension: the C-bound for two classes, over the trinomial region of e and d.

    Parameters
    ----------
    pairs : PairEvidence
        The posterior, with counts for each pair of voters.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Bound
        On the error rate of the vote.

    Raises
    ------
    ValueError
        If the evidence is not on pairs.

    References
    ----------
    Lacasse, Laviolette, Marchand, Germain and Usunier (2007), PAC-Bayes bounds for the risk of
    the majority vote and the variance of the Gibbs classifier.
    """
    terms = pair_terms(pairs, delta, trinomial=True)
    return replace(terms, upper=c_bound_upper(pairs.joint_error, pairs.disagreement, terms.budget))


def c_bound_upper(joint_error: float, disagreement: float, budget: float) -> float:
    """The supremum of 1 − (1 − 2e − d)² / (1 − 2d) over the trinomial region, rounded up.

    It is 1 if the region reaches 2e + d ≥ 1, or has no point with d ≤ 2(√e − e).

    >>> from math import log
    >>> round(c_bound_upper(0.05, 0.3, (4 + log((xi(1000) + 1000) / 0.05)) / 1000), 7)
    0.3604357
    """
    if trinomial_upper(joint_error, disagreement, budget, 2, 1) >= 1:
        return 1.0
    t = cantelli_parameter(joint_error, disagreement, budget)
    value = cantelli(joint_error, disagreement, budget, t)
    return round_up(value) if value >= 0 else 1.0


def cantelli(joint_error: float, disagreement: float, budget: float, t: float) -> float:
    """The largest E (1 − t·margin)² in the region. It bounds the vote's risk for any t ≥ 0."""
    linear = trinomial_upper(joint_error, disagreement, budget, *_costs(t))
    return (1 - t) ** 2 * (1 + MARGIN) + linear


def cantelli_parameter(joint_error: float, disagreement: float, budget: float) -> float:
    """The t at which `cantelli` is least. An inexact search stays safe."""
    from scipy.optimize import brentq  # Slow to import, and few callers come here.

    def slope(log_t: float) -> float:
        t = math.exp(log_t)
        _, e, d = maximise(joint_error, disagreement, budget, *_costs(t))
        return t * (1 - 2 * d) - (1 - 2 * e - d)

    # Step up through ln t until the slope turns, and then find where it does.
    below = -20.0
    for log_t in range(9):
        if slope(log_t) >= 0:
            if slope(below) < 0:
                return math.exp(brentq(slope, below, log_t))
            break
        below = log_t
    return math.exp(below)


def _costs(t: float) -> tuple[float, float]:
    """The coefficients of e and d in E (1 − t·margin)²."""
    return 4 * t, 2 * t * (1 - t)


def pair_terms(pairs: PairEvidence, delta: float, trinomial: bool, shares: int = 1) -> Bound:
    """The terms of a bound on pairs, for one of `shares` equal parts of δ."""
    if not isinstance(pairs, PairEvidence):
        raise ValueError("This bound needs counts on pairs of voters. Pass a PairEvidence.")
    constant = xi(pairs.m) + pairs.m if trinomial else xi(pairs.m)
    return replace(
        vacuous(pairs, delta, shares * constant),
        joint_error=pairs.joint_error,
        disagreement=pairs.disagreement,
    )
