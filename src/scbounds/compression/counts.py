"""What was counted for each voter. With weights, it becomes evidence."""

from dataclasses import dataclass

import numpy as np

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.expected import ExpectedEvidence
from scbounds.utils.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Counts:
    """One entry per distinct voter."""

    m: int
    sizes: Indices
    log_priors: Floats
    errors: Floats
    abstentions: Floats

    def evidence(self, weights: Floats) -> Evidence:
        return Evidence(
            m=self.m,
            weights=weights,
            sizes=self.sizes,
            log_priors=self.log_priors,
            errors=self.errors,
            abstentions=self.abstentions,
        )


@dataclass(frozen=True, eq=False)
class ExpectedCounts(Counts):
    """One entry per distribution over voters. Entries that may share voters share a group."""

    groups: Indices
    least_errors: Floats

    def evidence(self, weights: Floats) -> ExpectedEvidence:
        """Each group becomes one entry. KL is convex, so the mean of its KLs is an upper bound."""
        totals = np.bincount(self.groups, weights)
        used = totals > 0
        sizes = np.zeros(len(totals), np.int64)
        sizes[self.groups] = self.sizes
        n = self.m - sizes[used]

        def mean(values: Floats) -> Floats:
            return np.bincount(self.groups, weights * values)[used] / totals[used]

        return ExpectedEvidence(
            m=self.m,
            weights=totals[used],
            sizes=sizes[used],
            log_priors=mean(self.log_priors),
            errors=np.minimum(mean(self.errors), n),
            least_errors=mean(self.least_errors),
        )
