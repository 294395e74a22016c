"""Evidence for posteriors whose counts are expectations."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds import columns
from scbounds.bounds.evidence import Evidence


class ExpectedEvidence(Evidence):
    """A posterior in closed form, such as one on continuous messages (Corollary 8).

    Each entry stands for a distribution over voters of one compression size, and no two
    entries share a voter. ``errors`` holds expected counts, and ``log_priors`` holds minus the
    KL divergence from that distribution to the prior. The bounds for one voter, and Theorem 9's
    lossy form, refuse it.

    Parameters
    ----------
    m, weights, sizes, log_priors, errors : array-like
        As for :class:`Evidence`.
    least_errors : array-like, default=None
        Where ``errors`` only bounds the expected count from above, a bound from below.

    Examples
    --------
    >>> from scbounds.bounds import ExpectedEvidence
    >>> soft = ExpectedEvidence(m=52, weights=[1], sizes=[2], log_priors=[-9], errors=[2.5])
    >>> soft.empirical_error
    0.05
    """

    def __init__(
        self,
        *,
        m: int,
        weights: ArrayLike,
        sizes: ArrayLike,
        log_priors: ArrayLike,
        errors: ArrayLike,
        least_errors: ArrayLike | None = None,
    ) -> None:
        super().__init__(m=m, weights=weights, sizes=sizes, log_priors=log_priors, errors=errors)
        used = columns.read_weights(weights) > 0
        least = self._read_errors(errors if least_errors is None else least_errors, len(used))
        self.least_errors = np.minimum(least[used], self.errors)

    @classmethod
    def from_voters(cls, **given: Any) -> Self:
        raise ValueError("Only Evidence merges single voters.")

    @property
    def voters(self) -> None:
        return None

    def compress_errors(self) -> Evidence:
        raise ValueError("Expected counts name no rows to move into a compression set.")

    @property
    def least_error(self) -> float:
        return self._rate(self.least_errors)

    def _read_errors(self, errors: ArrayLike, length: int) -> NDArray[Any]:
        expected = columns.vector("errors", errors, length)
        if not (expected >= 0).all():
            raise ValueError("errors must be non-negative.")
        return expected
