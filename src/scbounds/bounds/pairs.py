"""Evidence on pairs of voters, which are voters themselves, with prior P × P."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds import columns
from scbounds.bounds.by_row import ByRow, RowTables, Table
from scbounds.bounds.checks import check_count
from scbounds.bounds.evidence import Evidence


class PairEvidence:
    """A posterior over distinct voters that do not abstain, with counts for each ordered pair.

    The bounds on pairs take it, such as :func:`tandem` and :func:`c_bound`.

    Parameters
    ----------
    m, weights, log_priors : array-like
        As for :class:`Evidence`.
    sizes : square array-like of int
        The size of the union of the two compression sets.
    joint_errors, disagreements : square array-like of int
        On the ``m - size`` rows outside that union, how often both voters err, and how often
        exactly one does. The diagonal is each voter with itself.
    by_row : RowTables, default=None
        As for :class:`Evidence`.

    Attributes
    ----------
    mean_size, kl : float
        As for :class:`Evidence`, with Q × Q rescaled over pairs.
    joint_error, disagreement, empirical_error : float
        The pairs' rates averaged under Q × Q, and the Gibbs error that they imply.
    weights, log_priors, wrong, outside : ndarray
        Those of the single voters, as for :class:`Evidence`.
    single : Evidence
        The same posterior on single voters, each counted on all rows outside its own.

    Examples
    --------
    >>> from scbounds.bounds import PairEvidence
    >>> pairs = PairEvidence(
    ...     m=100, weights=[1, 1], log_priors=[-3, -3], sizes=[[0, 0], [0, 0]],
    ...     joint_errors=[[10, 2], [2, 10]], disagreements=[[0, 16], [16, 0]],
    ... )
    >>> round(pairs.joint_error, 3), round(pairs.disagreement, 3)
    (0.06, 0.08)
    """

    empirical_abstention = 0.0

    def __init__(
        self,
        *,
        m: int,
        weights: ArrayLike,
        log_priors: ArrayLike,
        sizes: ArrayLike,
        joint_errors: ArrayLike,
        disagreements: ArrayLike,
        by_row: RowTables | None = None,
    ) -> None:
        check_count("m", m, 1)
        q = columns.read_weights(weights)
        log_p = columns.read_log_priors(log_priors, len(q))
        d = _square("sizes", sizes, len(q))
        both = _square("joint_errors", joint_errors, len(q))
        one = _square("disagreements", disagreements, len(q))
        if (d > m).any() or (d < d.diagonal()).any():
            raise ValueError(f"A pair's size must lie between its voters' own and m = {m}.")
        if (both + one > m - d).any() or one.diagonal().any():
            raise ValueError(
                "Joint errors and disagreements are counted on the m - size rows outside a "
                "pair's compression sets, and a voter does not disagree with itself."
            )
        used = q > 0
        pairs = np.ix_(used, used)
        q, log_p, n = q[used], log_p[used], m - d[pairs]
        self.m, self.voters = int(m), len(q)
        self.weights, self.log_priors = q, log_p
        self._sizes, self._errors = d.diagonal()[used], both.diagonal()[used]
        self._by_row = ByRow(by_row, np.flatnonzero(used)) if by_row else None
        per_row = np.outer(q, q) / np.maximum(n, 1)
        self.joint_error = min(1.0, float((per_row * both[pairs]).sum()))
        self.disagreement = min(1 - self.joint_error, float((per_row * one[pairs]).sum()))
        self.empirical_error = self.joint_error + self.disagreement / 2
        # Q-bar, in logarithms because a product of weights can underflow. Pairs that use every
        # row take all of it.
        log_q = np.log(q)[:, None] + np.log(q) - np.log(np.maximum(n, 1))
        uses_every_row = n == 0
        kept = uses_every_row if uses_every_row.any() else ~uses_every_row
        log_q = log_q[kept] - log_q[kept].max()
        log_q -= math.log(np.exp(log_q).sum())
        q_bar, log_ratio = np.exp(log_q), log_q - (log_p[:, None] + log_p)[kept]
        # Zero times infinity is NaN, which `max` would read as no KL.
        finite = np.isfinite(log_ratio).all()
        self.kl = max(0.0, float((q_bar * log_ratio).sum())) if finite else math.inf
        self.mean_size = m - float((q_bar * n[kept]).sum())

    @cached_property
    def wrong(self) -> Table | None:
        return self._by_row.wrong(self.m, self._errors) if self._by_row else None

    @cached_property
    def outside(self) -> Table | None:
        return self._by_row.outside(self.m, self._sizes) if self._by_row else None

    @property
    def single(self) -> Evidence:
        return Evidence(
            m=self.m,
            weights=self.weights,
            sizes=self._sizes,
            log_priors=self.log_priors,
            errors=self._errors,
        )

    def __repr__(self) -> str:
        return (
            f"<PairEvidence: m={self.m}, mean_size={self.mean_size:.4g}, kl={self.kl:.4g}, "
            f"joint_error={self.joint_error:.4g}, disagreement={self.disagreement:.4g}>"
        )


def _square(name: str, values: ArrayLike, voters: int) -> NDArray[np.int64]:
    try:
        table = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of numbers: {error}") from error
    if table.shape != (voters, voters):
        raise ValueError(f"{name} must have a row and a column for each of the {voters} voters.")
    counts = columns.read_counts(name, table.ravel(), table.size).reshape(table.shape)
    if (counts != counts.T).any():
        raise ValueError(f"{name} must be symmetric.")
    return counts
