"""Extension: a margin bound on a vote, by Dirichlet weights. docs/proofs.md has the proof."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, digamma, gammaln

from scbounds.bounds.bracket import MARGIN, round_up
from scbounds.bounds.kl import kl, kl_upper
from scbounds.bounds.maurer import xi
from scbounds.bounds.pool import PoolEvidence
from scbounds.bounds.result import Bound, vacuous

# The margins are fixed before the data, and share δ.
MARGINS = (0.0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
# The concentration K, over the number of voters with weight. It costs nothing to choose.
PER_VOTER = tuple(2 ** (step / 2) for step in range(-2, 25))
# A vote takes nearly equal totals as a tie, so it may err with a little under half of its weight.
LEAST_WRONG = 0.5 - 1e-9


class Setting(NamedTuple):
    """The bound at one concentration and one margin, with its KL term."""

    upper: float
    concentration: float
    margin: float
    kl: float


def dirichlet_margin(evidence: PoolEvidence, delta: float = 0.05) -> Bound:
    """Extension: a bound on the vote from the weight that errs on each row outside a pool.

    It holds for any number of classes, however the vote breaks ties.

    Parameters
    ----------
    evidence : PoolEvidence
        The posterior, with each voter's errors on the rows outside the pool.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    Bound
        On the error rate of the vote. Its `kl` is that of the distribution over weightings, and
        its `mean_size` is the size of the pool.

    Raises
    ------
    ValueError
        If the evidence is not on a pool.

    References
    ----------
    Biggs, Zantedeschi and Guedj (2022), On margins and generalisation for voting classifiers.
    """
    if not isinstance(evidence, PoolEvidence):
        raise ValueError("This bound needs voters from one pool of rows. Pass a PoolEvidence.")
    terms = vacuous(evidence, delta, constant(len(evidence.wrong_weight)))
    best = best_setting(evidence, terms.confidence)
    return replace(terms, upper=best.upper, kl=best.kl)


def constant(rows: int) -> float:
    """G·ξ(n), for the G margins and the n rows outside the pool."""
    return len(MARGINS) * xi(rows)


def best_setting(evidence: PoolEvidence, confidence: float) -> Setting:
    """The least bound over the concentrations and margins. All of them hold together."""
    wrong, times = np.unique(evidence.wrong_weight, return_counts=True)
    rows, support = int(times.sum()), support_cost(len(evidence.weights), evidence.candidates)
    best, margins = Setting(math.inf, 0, 0, 0), np.array(MARGINS)
    for concentration in (len(evidence.weights) * each for each in PER_VOTER):
        nats = support + divergence(concentration * evidence.weights)
        budget = (nats + confidence) / rows
        losses = margin_loss(wrong, concentration, margins[:, None]) @ times / rows
        to_beat = best.upper * margin_loss(LEAST_WRONG, concentration, margins)
        for margin, loss, limit in zip(MARGINS, losses.tolist(), to_beat.tolist(), strict=True):
            # Inverting kl is slow, so it is left out where it cannot beat the best so far.
            if limit >= 1 or (loss < limit and kl(loss, limit) > budget):
                upper = margin_upper(min(1.0, loss), budget, concentration, margin)
                best = min(best, Setting(upper, concentration, margin, nats))
    return best


def margin_upper(loss: float, budget: float, concentration: float, margin: float) -> float:
    """The bound on the mean loss, over the least loss of a row on which the vote errs."""
    least = float(margin_loss(LEAST_WRONG, concentration, margin))
    return round_up(kl_upper(loss, budget) / least)


def margin_loss(wrong: ArrayLike, concentration: float, margin: ArrayLike) -> NDArray[np.float64]:
    """The chance that drawn weights give the voters that err at least 1/2 − margin."""
    # The beta function needs positive parameters, and the loss rises with the weight.
    w, edge = np.asarray(wrong) + MARGIN, 0.5 + np.asarray(margin)
    return np.where(w < 1, betainc(concentration * (1 - w), concentration * w, edge), 1.0)


def divergence(alpha: NDArray[np.float64]) -> float:
    """KL(Dir(alpha) ‖ Dir(1, …, 1)), rounded up."""
    total = math.fsum(alpha)
    with np.errstate(invalid="ignore", over="ignore"):
        each = (alpha - 1) * (digamma(alpha) - digamma(total)) - gammaln(alpha)
        nats = float(gammaln(total) - gammaln(len(alpha)) + each.sum())
    # The terms that cancel grow with the total, and so does their rounding error.
    return nats + MARGIN * (nats + total + len(alpha)) if math.isfinite(nats) else math.inf


def support_cost(voters: int, candidates: int) -> float:
    """−ln of the prior's chance that just these voters have weight."""
    if voters == candidates:
        return math.log(2)
    return math.log(2 * voters * (voters + 1) * math.comb(candidates, voters))
