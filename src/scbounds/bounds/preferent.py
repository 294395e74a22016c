"""Extension: Campi and Garatti's bound for preferent compression, which pays for no prior."""

import math
import sys
from dataclasses import replace

from scipy.special import betainc

from scbounds.bounds.bracket import first_outside, round_up
from scbounds.bounds.checks import check_count, check_delta
from scbounds.bounds.combinatorics import log_choose
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.result import Bound, refuse_abstentions, vacuous


def campi_garatti(size: int, rows: int, delta: float = 0.05) -> float:
    r"""The risk bound for a preferent scheme that keeps k of n rows. An extension.

    It is the root $\varepsilon$ in $(k/n, 1)$ of $\delta \Pr[B > k] = \varepsilon n \Pr[B = k]$,
    where $B$ is binomial with $n$ trials at rate $\varepsilon$, and 1 when $k = n$.

    A scheme is preferent if dropping rows outside its compression set never changes that set.
    `PickToLearn` is. The greedy SCM is not, and for it this number is no guarantee.

    Parameters
    ----------
    size : int
        k: the rows of the compression set, and all other rows that the classifier gets wrong.
    rows : int
        n: the rows that the scheme chose among, without any start set.
    delta : float, default=0.05
        The chance that the bound fails, in (0, 1].

    Returns
    -------
    float
        Rounded up.

    Raises
    ------
    ValueError
        If an argument is out of range.

    References
    ----------
    Campi and Garatti (2023), Compression, generalization and learning, JMLR 24.

    Examples
    --------
    >>> from scbounds.bounds import campi_garatti
    >>> round(campi_garatti(5, 100), 4)
    0.1342
    """
    check_count("size", size, 0)
    check_count("rows", rows, 0)
    check_delta(delta)
    k, n = int(size), int(rows)
    if k > n:
        raise ValueError(f"size must be at most rows, got {k} of {n}.")
    if k == n:
        return 1.0
    rounding = 8 * sys.float_info.epsilon * (1 + math.lgamma(n + 1))
    level = math.log(delta) - math.log(n) - log_choose(n, k) - rounding

    def below_root(risk: float) -> bool:
        # Above k / n the upper tail is large, so it cannot underflow.
        log_tail = math.log(betainc(k + 1, n - k, risk))
        return level + log_tail <= (k + 1) * math.log(risk) + (n - k) * math.log1p(-risk)

    return round_up(first_outside(below_root, k / n, 1.0))


def preferent_bound(evidence: Evidence, delta: float = 0.05) -> Bound:
    """`campi_garatti` on evidence. The voter's errors count as part of its compression set."""
    refuse_abstentions(evidence)
    if evidence.voters != 1:
        raise ValueError("campi_garatti is for one voter, and the evidence has more.")
    size = int(evidence.sizes[0] + evidence.errors[0])
    terms = vacuous(evidence, delta, 1)
    return replace(terms, kl=0.0, upper=campi_garatti(size, evidence.m, delta))
