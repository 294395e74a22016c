"""A bound with the terms behind it."""

import math
from dataclasses import dataclass, replace

from scbounds.bounds.checks import check_delta
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence


@dataclass(frozen=True, kw_only=True)
class Bound:
    """With probability at least 1 − delta over the sample, lower ≤ risk ≤ upper.

    Attributes
    ----------
    upper, lower : float
        In [0, 1]. A vacuous bound has ``upper == 1``; a one-sided one has ``lower == 0``.
    delta : float
        The chance that the bound fails.
    m, voters, mean_size, kl, empirical_error, empirical_abstention : float
        The terms of the :class:`Evidence`. ``voters`` is None for a posterior in closed form.
    confidence : float
        The theorem's own cost in nats, such as ln((m + 1) / δ) in Theorem 3.
    joint_error, disagreement : float or None
        The terms of a :class:`PairEvidence`, whose ``mean_size`` and ``kl`` are those of pairs.
    """

    upper: float
    lower: float
    delta: float
    m: int
    voters: int | None
    mean_size: float
    kl: float
    confidence: float
    empirical_error: float
    empirical_abstention: float
    joint_error: float | None = None
    disagreement: float | None = None

    @property
    def budget(self) -> float:
        """(kl + confidence) / (m − mean_size), the right-hand side of the kl inequality."""
        rows = self.m - self.mean_size
        return (self.kl + self.confidence) / rows if rows > 0 else math.inf


def vacuous(evidence: Evidence | PairEvidence, delta: float, constant: float) -> Bound:
    """The bound [0, 1] with its terms filled in, for a theorem to tighten."""
    check_delta(delta)
    return Bound(
        upper=1.0,
        lower=0.0,
        delta=float(delta),
        m=evidence.m,
        voters=evidence.voters,
        mean_size=evidence.mean_size,
        kl=evidence.kl,
        confidence=math.log(constant) - math.log(delta),
        empirical_error=evidence.empirical_error,
        empirical_abstention=evidence.empirical_abstention,
    )


def for_vote(gibbs: Bound, factor: float = 2) -> Bound:
    """The bound on a vote whose risk is at most `factor` times the Gibbs risk."""
    return replace(gibbs, upper=min(1.0, factor * gibbs.upper), lower=0.0)


def refuse_pairs(evidence: Evidence) -> None:
    if isinstance(evidence, PairEvidence):
        raise ValueError("This bound does not take evidence on pairs. Use one such as tandem.")


def refuse_abstentions(evidence: Evidence) -> None:
    refuse_pairs(evidence)
    if evidence.empirical_abstention > 0:
        raise ValueError(
            "This bound is for voters that do not abstain. Use corollary11 or corollary12."
        )
