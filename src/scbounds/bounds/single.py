"""Section 6: bounds on the risk of one deterministic voter.

Both use Bin(n, k, ·) with n = m − |i|, as Definition 4 requires. The paper prints m.
"""

from collections.abc import Callable
from dataclasses import replace

from scbounds.bounds.binomial import binomial_inverse, binomial_tail_inverse
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.result import Bound, refuse_abstentions, vacuous


def theorem7(evidence: Evidence, delta: float = 0.05) -> Bound:
    """Theorem 7: the binomial inversion at P(i, σ)·δ / (m + 1).

    Parameters
    ----------
    evidence : Evidence
        The posterior, with each voter's size, prior and errors.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Bound
        On the error rate of the voter.

    Raises
    ------
    ValueError
        Unless the evidence has one voter, which does not abstain.

    References
    ----------
    Laviolette and Marchand (2007), Section 6.
    """
    return _invert(binomial_inverse, evidence, delta, evidence.m + 1)


def binomial_tail(evidence: Evidence, delta: float = 0.05) -> Bound:
    """The bound quoted after Theorem 7: the binomial tail inversion at P(i, σ)·δ.

    Parameters
    ----------
    evidence : Evidence
        The posterior, with each voter's size, prior and errors.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Bound
        On the error rate of the voter.

    Raises
    ------
    ValueError
        Unless the evidence has one voter, which does not abstain.

    References
    ----------
    Laviolette and Marchand (2007), Section 6.
    """
    return _invert(binomial_tail_inverse, evidence, delta, 1)


def _invert(
    inverse: Callable[[int, int, float], float], evidence: Evidence, delta: float, constant: int
) -> Bound:
    refuse_abstentions(evidence)
    if evidence.voters != 1:
        raise ValueError(
            "This bound is for one voter, and the evidence has more. Use theorem3 or factor_two."
        )
    terms = vacuous(evidence, delta, constant)
    n, k = evidence.m - int(evidence.sizes[0]), int(evidence.errors[0])
    return replace(terms, upper=inverse(n, k, -terms.kl - terms.confidence))
