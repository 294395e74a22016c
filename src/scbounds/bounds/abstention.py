"""Section 8: bounds for voters that may abstain."""

from dataclasses import dataclass, replace

from scbounds.bounds.bracket import MARGIN
from scbounds.bounds.checks import check_fraction
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.kl import relative_entropy
from scbounds.bounds.result import Bound, refuse_pairs, vacuous
from scbounds.bounds.trinomial import maximise, trinomial_upper


@dataclass(frozen=True, kw_only=True)
class Region:
    """The rates (e, a) with kl(empirical_abstention, empirical_error ‖ a, e) ≤ budget.

    Attributes
    ----------
    empirical_error, empirical_abstention : float
        The Gibbs classifier's rates on the rows outside the compression sets.
    budget : float
        How far the true rates may lie from those, in nats for each row.
    """

    empirical_error: float
    empirical_abstention: float
    budget: float

    def contains(self, error: float, abstention: float) -> bool:
        """Whether the Gibbs classifier's true rates may be these.

        Parameters
        ----------
        error : float
            A rate of error.
        abstention : float
            A rate of abstention.

        Returns
        -------
        bool
        """
        if not (error >= 0 and abstention >= 0 and error + abstention <= 1 + MARGIN):
            return False
        e, a = self.empirical_error, self.empirical_abstention
        outcomes = ((e, error), (a, abstention), (1 - e - a, 1 - error - abstention))
        # A frequency that is only the rounding of 1 − e − a must not exclude an edge.
        divergence = sum(relative_entropy(q, p, p - q) for q, p in outcomes if q > 1e-15)
        return divergence <= self.budget + MARGIN

    def upper(self, error_cost: float, abstain_cost: float) -> float:
        """The largest error_cost·e + abstain_cost·a in the region, rounded up.

        Parameters
        ----------
        error_cost : float
            What an error costs.
        abstain_cost : float
            What an abstention costs.

        Returns
        -------
        float
        """
        return trinomial_upper(
            self.empirical_error, self.empirical_abstention, self.budget, error_cost, abstain_cost
        )

    def extreme_point(self, error_cost: float, abstain_cost: float) -> tuple[float, float]:
        """The (e, a) that attains :meth:`upper`. Its coordinates are not bounds themselves.

        Parameters
        ----------
        error_cost : float
            What an error costs.
        abstain_cost : float
            What an abstention costs.

        Returns
        -------
        tuple of float
        """
        _, error, abstention = maximise(
            self.empirical_error, self.empirical_abstention, self.budget, error_cost, abstain_cost
        )
        return error, abstention


def theorem10(evidence: Evidence, delta: float = 0.05) -> Region:
    """Theorem 10: the region that holds the Gibbs error and abstention rates.

    Parameters
    ----------
    evidence : Evidence
        The posterior, with each voter's size, prior and errors.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Region
        It holds both true rates with probability at least 1 − delta.

    Raises
    ------
    ValueError
        If the evidence only bounds the empirical error.

    References
    ----------
    Laviolette and Marchand (2007), Theorem 10.
    """
    return region_of(_terms(evidence, delta))


def corollary11(evidence: Evidence, delta: float = 0.05, abstain_cost: float = 0.5) -> Bound:
    """Corollary 11: the range of the Gibbs risk e + abstain_cost·a over Theorem 10's region.

    Parameters
    ----------
    evidence : Evidence
        The posterior, with each voter's size, prior and errors.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].
    abstain_cost : float, default=0.5
        What an abstention adds to the risk, in [0, 1].

    Returns
    -------
    Bound
        On the risk of the Gibbs classifier.

    Raises
    ------
    ValueError
        If the evidence only bounds the empirical error.

    References
    ----------
    Laviolette and Marchand (2007), Corollary 11.
    """
    check_fraction("abstain_cost", abstain_cost)
    terms = _terms(evidence, delta)
    region = region_of(terms)
    return replace(
        terms,
        upper=region.upper(1, abstain_cost),
        lower=max(0.0, -region.upper(-1, -abstain_cost)),
    )


def corollary12(evidence: Evidence, delta: float = 0.05) -> Bound:
    """Corollary 12: the vote's risk is at most the largest 2e + a, with ties as errors.

    Parameters
    ----------
    evidence : Evidence
        The posterior, with each voter's size, prior and errors.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Bound
        On the error rate of the vote.

    Raises
    ------
    ValueError
        If the evidence only bounds the empirical error.

    References
    ----------
    Laviolette and Marchand (2007), Corollary 12.
    """
    terms = _terms(evidence, delta)
    return replace(terms, upper=min(1.0, region_of(terms).upper(2, 1)))


def region_of(terms: Bound) -> Region:
    return Region(
        empirical_error=terms.empirical_error,
        empirical_abstention=terms.empirical_abstention,
        budget=terms.budget,
    )


def _terms(evidence: Evidence, delta: float) -> Bound:
    refuse_pairs(evidence)
    if evidence.least_error < evidence.empirical_error:
        raise ValueError("Theorem 10 needs the exact empirical error. Use theorem3.")
    return vacuous(evidence, delta, (evidence.m + 1) * (evidence.m + 2) / 2)
