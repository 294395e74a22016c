"""What was counted for each voter. With weights, it becomes evidence."""

from dataclasses import dataclass, field

import numpy as np

from scbounds.bounds.by_row import RowTables
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.expected import ExpectedEvidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.pool import PoolEvidence
from scbounds.bounds.registry import NamedBound
from scbounds.utils.arrays import Flags, Floats, Indices

# The tables of pairs take about 2 GB at this limit.
MAX_PAIRED_VOTERS = 5_000
# Rows per matrix product. Far below 2^24, so that single precision counts exactly.
BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Counts:
    """One entry per distinct voter."""

    m: int
    sizes: Indices
    log_priors: Floats
    errors: Floats
    abstentions: Floats
    by_row: RowTables | None = field(default=None, kw_only=True)

    def evidence(self, weights: Floats) -> Evidence:
        return Evidence(
            m=self.m,
            weights=weights,
            sizes=self.sizes,
            log_priors=self.log_priors,
            errors=self.errors,
            abstentions=self.abstentions,
            by_row=self.by_row,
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


@dataclass(frozen=True, eq=False)
class PairCounts:
    """One entry per ordered pair of distinct voters, each with itself included."""

    m: int
    log_priors: Floats
    sizes: Floats
    joint_errors: Floats
    disagreements: Floats
    by_row: RowTables | None = field(default=None, kw_only=True)

    def evidence(self, weights: Floats) -> PairEvidence:
        return PairEvidence(
            m=self.m,
            weights=weights,
            log_priors=self.log_priors,
            sizes=self.sizes,
            joint_errors=self.joint_errors,
            disagreements=self.disagreements,
            by_row=self.by_row,
        )


@dataclass(frozen=True, eq=False)
class Pool:
    """The counted rows that all voters' subsets came from, and how many voters were drawn."""

    inside: Flags
    candidates: int


@dataclass(frozen=True, eq=False)
class PoolCounts:
    """Which voter errs on which counted row, for voters from one pool."""

    pool: Pool
    wrong: Flags

    def evidence(self, weights: Floats) -> PoolEvidence:
        inside, candidates = self.pool.inside, self.pool.candidates
        return PoolEvidence(weights=weights, wrong=self.wrong, pool=inside, candidates=candidates)


@dataclass(frozen=True, eq=False)
class Mistakes:
    """A row of each table per voter, and a column per training row.

    `wrong` means nothing where `outside`, the complement of the compression set, is false.
    """

    outside: Flags
    wrong: Flags
    log_priors: Floats
    # Where a voter abstains, if any may. `wrong` is true there as well.
    silent: Flags | None = None
    pool: Pool | None = None

    def tables(self) -> tuple[Flags, Flags]:
        """`wrong` without the abstentions, and `outside`."""
        return self.wrong if self.silent is None else self.wrong & ~self.silent, self.outside

    def counts(self, among: Flags | None = None) -> Counts:
        """With `among`, such as the rows of one class, all other rows count as compressed."""
        tested = self.outside if among is None else self.outside & among
        m, errors = tested.shape[1], (self.wrong & tested).sum(axis=1).astype(float)
        sizes, by_row = m - tested.sum(axis=1), RowTables(lambda: (self.wrong, tested))
        return Counts(m, sizes, self.log_priors, errors, 0 * errors, by_row=by_row)

    def pairs(self) -> PairCounts:
        voters, m = self.outside.shape
        check_paired(voters)
        tested, both, first = np.zeros((3, voters, voters))
        for start in range(0, m, BLOCK):
            outside = self.outside[:, start : start + BLOCK].astype(np.float32)
            wrong = self.wrong[:, start : start + BLOCK] * outside
            tested += outside @ outside.T
            both += wrong @ wrong.T
            first += wrong @ outside.T
        one, by_row = first + first.T - 2 * both, RowTables(self.tables)
        return PairCounts(m, self.log_priors, m - tested, both, one, by_row=by_row)

    def counts_for(self, bound: NamedBound) -> Counts | PairCounts | PoolCounts:
        """The kind of counts that this bound takes."""
        if not bound.on_pool:
            return self.pairs() if bound.on_pairs else self.counts()
        if self.pool is None or not (self.outside | self.pool.inside).all():
            raise ValueError(f"This bound is for {bound.needs.value}.")
        return PoolCounts(self.pool, self.wrong)


def check_paired(voters: int) -> None:
    """Refuse more voters than the bounds on pairs can hold."""
    if voters > MAX_PAIRED_VOTERS:
        raise ValueError(
            f"Bounds on pairs take at most {MAX_PAIRED_VOTERS:,} voters, and this vote has "
            f"{voters:,}. Use fewer, or factor_two_maurer."
        )
