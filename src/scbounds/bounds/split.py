"""Extension: the split-kl bound on a vote. docs/proofs.md has the proof."""

from dataclasses import replace

from scbounds.bounds.chebyshev import over_offsets
from scbounds.bounds.kl import kl_lower, kl_upper
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.result import Bound
from scbounds.bounds.second_order import pair_terms


def split_kl(pairs: PairEvidence, delta: float = 0.05) -> Bound:
    """Extension: a bound on the vote from its joint error and its disagreement, each at δ / 2.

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
    Wu and Seldin (2022), Split-kl and PAC-Bayes-split-kl inequalities for ternary random
    variables.
    """
    terms = pair_terms(pairs, delta, trinomial=False, shares=2)
    return replace(terms, upper=split_upper(pairs.joint_error, pairs.disagreement, terms.budget))


def split_upper(joint_error: float, disagreement: float, budget: float) -> float:
    """The least of (μ² + (1 − 2μ)·e − μ·d) / (1/2 − μ)², at the largest e and the least d."""
    e, d = kl_upper(joint_error, budget), kl_lower(disagreement, budget)
    return over_offsets(e, e + d / 2)
