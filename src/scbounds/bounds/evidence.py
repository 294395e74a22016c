"""What the bounds need to know about a posterior, and Definition 2's rescaling."""

import copy
import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds import columns
from scbounds.bounds.by_row import TABLES, ByRow, RowTables, Table
from scbounds.bounds.checks import check_count
from scbounds.bounds.combinatorics import log_subset_prior


class Evidence:
    """A posterior over finitely many voters, with one entry per distinct voter.

    Listing a voter twice understates the KL term, and cannot be detected here. If copies
    are possible, use :meth:`from_voters`.

    Parameters
    ----------
    m : int
        Number of training rows.
    weights : array-like
        The posterior Q. Non-negative, and divided by their sum. Voters without weight
        are dropped.
    sizes : array-like of int
        Size of each compression set.
    log_priors : array-like
        ln P(i, σ) of each voter.
    errors : array-like of int
        Counted on the ``m - size`` rows outside the voter's compression set.
    abstentions : array-like of int, default=None
        Counted on the same rows. None means that no voter abstains.
    by_row : RowTables, default=None
        What makes `wrong` and `outside`. `evidence_of` and `certify` supply it.

    Attributes
    ----------
    mean_size : float
        The mean compression size under Q-bar (Equation 4).
    kl : float
        KL(Q-bar ‖ P).
    empirical_error, empirical_abstention : float
        The voters' rates outside their compression sets, averaged under Q.
    wrong, outside : ndarray of bool, of shape (voters, m), or None
        Whether a voter errs on a row outside its compression set, and whether a row is outside
        it. An abstention is no error. Each is a copy that is made on first use, and takes
        voters × m bytes. They are None where counts are expectations, or were given by hand.

    Examples
    --------
    >>> from scbounds.bounds import Evidence
    >>> evidence = Evidence(
    ...     m=10, weights=[1, 1], sizes=[0, 5], log_priors=[-2, -9], errors=[2, 0]
    ... )
    >>> round(evidence.mean_size, 3), evidence.empirical_error
    (3.333, 0.1)
    """

    def __init__(
        self,
        *,
        m: int,
        weights: ArrayLike,
        sizes: ArrayLike,
        log_priors: ArrayLike,
        errors: ArrayLike,
        abstentions: ArrayLike | None = None,
        by_row: RowTables | None = None,
    ) -> None:
        check_count("m", m, 1)
        q = columns.read_weights(weights)
        d = columns.read_counts("sizes", sizes, len(q))
        k = self._read_errors(errors, len(q))
        if abstentions is None:
            abstentions = np.zeros(len(q))
        a = columns.read_counts("abstentions", abstentions, len(q))
        log_p = columns.read_log_priors(log_priors, len(q))
        if (d > m).any():
            raise ValueError(f"A compression set cannot hold more than the m = {m} rows.")
        if (k + a > m - d).any():
            raise ValueError(
                "Errors and abstentions are counted on the m - size rows outside a compression "
                "set, and cannot exceed that number."
            )
        used = q > 0
        self.m = int(m)
        self.weights, self.sizes, self.log_priors = q[used], d[used], log_p[used]
        self.errors, self.abstentions = k[used], a[used]
        self._by_row = ByRow(by_row, np.flatnonzero(used)) if by_row else None

    @classmethod
    def from_voters(
        cls,
        *,
        m: int,
        indices: Sequence[Iterable[int]],
        messages: Sequence[Hashable],
        weights: ArrayLike,
        log_priors: ArrayLike,
        errors: ArrayLike,
        abstentions: ArrayLike | None = None,
    ) -> Self:
        """Build evidence from index sets and messages, merging equal voters.

        Messages must be in canonical form: equal voters need equal messages.

        Parameters
        ----------
        m : int
            Number of training rows.
        indices : sequence of iterables of int
            Each voter's compression set, as row numbers from 0.
        messages : sequence of hashable
            Each voter's message.
        weights, log_priors, errors : array-like
            As for `Evidence`.
        abstentions : array-like, default=None
            As for `Evidence`.

        Returns
        -------
        Evidence

        Raises
        ------
        ValueError
            If copies of one voter differ in their prior or counts.

        Examples
        --------
        >>> from scbounds.bounds import Evidence
        >>> Evidence.from_voters(
        ...     m=50, indices=[[3, 7], [7, 3]], messages=["a", "a"],
        ...     weights=[1, 1], log_priors=[-9, -9], errors=[4, 4],
        ... ).kl
        9.0
        """
        check_count("m", m, 1)
        q = columns.read_weights(weights)
        if not len(indices) == len(messages) == len(q):
            raise ValueError("indices, messages and weights must have one entry per voter.")
        sets = [columns.index_set(rows, m) for rows in indices]
        given = {"log_priors": log_priors, "errors": errors, "abstentions": abstentions}
        # For each voter, the position of its first copy.
        seen: dict[Hashable, int] = {}
        first = [seen.setdefault(key, j) for j, key in enumerate(zip(sets, messages, strict=True))]
        distinct = list(seen.values())
        merged: dict[str, Any] = {}
        for name, values in given.items():
            if values is not None:
                column = columns.vector(name, values, len(q))
                if not np.allclose(column, column[first], rtol=0, atol=1e-9, equal_nan=True):
                    raise ValueError(f"Copies of one voter differ in their {name}.")
                merged[name] = column[distinct]
        return cls(
            m=m,
            weights=np.bincount(first, weights=q)[distinct],
            sizes=[len(sets[j]) for j in distinct],
            **merged,
        )

    def with_weights(self, weights: ArrayLike) -> Self:
        """The evidence of the same voters under another posterior.

        Parameters
        ----------
        weights : array-like
            One for each entry of `weights`. Voters without weight are dropped.

        Returns
        -------
        Evidence
        """
        q = columns.read_weights(columns.vector("weights", weights, len(self.weights)))
        other, used = copy.copy(self), q > 0
        for table in TABLES:
            vars(other).pop(table, None)
        # Every other array that it holds has one entry for each voter.
        arrays = {name: a[used] for name, a in vars(other).items() if isinstance(a, np.ndarray)}
        by_row = self._by_row and self._by_row.among(used)
        vars(other).update(arrays, weights=q[used], _by_row=by_row)
        return other

    @cached_property
    def wrong(self) -> Table | None:
        return self._by_row.wrong(self.m, self.errors) if self._by_row else None

    @cached_property
    def outside(self) -> Table | None:
        return self._by_row.outside(self.m, self.sizes) if self._by_row else None

    @property
    def voters(self) -> int | None:
        """Number of distinct voters with positive weight."""
        return len(self.weights)

    @property
    def mean_size(self) -> float:
        # Measured from the largest, so that it is exact when Q-bar has a single size.
        largest = int(self.sizes.max())
        return largest - math.fsum(self._rescaled() * (largest - self.sizes))

    @property
    def kl(self) -> float:
        q_bar = self._rescaled()
        used = q_bar > 0
        return max(0.0, math.fsum(q_bar[used] * (np.log(q_bar[used]) - self.log_priors[used])))

    @property
    def empirical_error(self) -> float:
        return self._rate(self.errors)

    @property
    def least_error(self) -> float:
        """The empirical error for lower bounds. It is less only where counts are not exact."""
        return self.empirical_error

    @property
    def empirical_abstention(self) -> float:
        return self._rate(self.abstentions)

    def compress_errors(self) -> "Evidence":
        """Section 7's lossy case: move each voter's errors into its compression set.

        The message names the k errors among the n rows, which costs ln C(n, k) − ln ζ(k)
        even when k = 0. The result has no errors, as :func:`theorem9` requires.

        Returns
        -------
        Evidence
        """
        log_priors_of_errors = [
            log_subset_prior(self.m - d, k) for d, k in zip(self.sizes, self.errors, strict=True)
        ]
        lossy = Evidence(
            m=self.m,
            weights=self.weights,
            sizes=self.sizes + self.errors,
            log_priors=self.log_priors + log_priors_of_errors,
            errors=np.zeros_like(self.errors),
            abstentions=self.abstentions,
        )
        lossy._by_row = self._by_row and replace(self._by_row, lossy=True)
        return lossy

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: m={self.m}, mean_size={self.mean_size:.4g}, "
            f"kl={self.kl:.4g}, empirical_error={self.empirical_error:.4g}>"
        )

    def _read_errors(self, errors: ArrayLike, length: int) -> NDArray[Any]:
        return columns.read_counts("errors", errors, length)

    def _rescaled(self) -> NDArray[np.float64]:
        """Q-bar (Equation 3). Voters that use every row take all of it."""
        n = self.m - self.sizes
        uses_every_row = n == 0
        q_bar = self.weights * uses_every_row if uses_every_row.any() else self.weights / n
        return q_bar / math.fsum(q_bar)

    def _rate(self, counts: NDArray[Any]) -> float:
        return min(1.0, math.fsum(self.weights * counts / np.maximum(self.m - self.sizes, 1)))
