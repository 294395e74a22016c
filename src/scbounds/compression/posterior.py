"""A posterior as index sets, messages and weights, and the counting that makes it evidence."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.bounds.evidence import Evidence
from scbounds.compression.counts import Counts, ExpectedCounts
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.outputs import output_blocks
from scbounds.compression.vote import Vote
from scbounds.compression.voter import Classifier, Scheme, Voter
from scbounds.support.arrays import Floats, Indices, Signs

# What one run of a learner returns: voters with their relative weights.
Member = Mapping[Voter, float]


class Posterior(ABC):
    """What a fit leaves behind. Everything else is rebuilt from it and the sample."""

    weights: tuple[float, ...]

    @property
    @abstractmethod
    def traits(self) -> set[str]:
        """The hypotheses of the theorems that this posterior meets."""

    @abstractmethod
    def vote(self, X: Floats, y: Signs) -> Vote:
        """Rebuild every voter from the sample."""

    @abstractmethod
    def counts(self, X: Floats, y: Signs) -> Counts:
        """Rebuild every voter, and count, unweighted, on all rows outside its compression set."""

    def counts_and_vote(self, X: Floats, y: Signs) -> tuple[Counts, Vote]:
        """Both, where possible from one reconstruction."""
        return self.counts(X, y), self.vote(X, y)

    def evidence(self, X: Floats, y: Signs) -> Evidence:
        return self.counts(X, y).evidence(np.array(self.weights))


@dataclass(frozen=True)
class ListedPosterior(Posterior):
    """Distinct voters with positive weights that sum to 1. Build one with `merge`.

    The `pilot` rows gave the scheme its constants. They are left out of m, and the voters'
    indices count the remaining rows.
    """

    scheme: Scheme
    voters: tuple[Voter, ...]
    weights: tuple[float, ...]
    pilot: tuple[int, ...]

    @classmethod
    def merge(
        cls, scheme: Scheme, weighted: Iterable[tuple[Voter, float]], pilot: tuple[int, ...] = ()
    ) -> Self:
        """Equal voters become one atom: listed apart, they would understate the KL term."""
        merged: dict[Voter, float] = {}
        for voter, weight in weighted:
            merged[voter] = merged.get(voter, 0.0) + checked_weight(weight)
        merged = {voter: weight for voter, weight in merged.items() if weight > 0}
        return cls(scheme, tuple(merged), normalised(merged.values()), pilot)

    @classmethod
    def mix(
        cls, scheme: Scheme, members: Iterable[tuple[Member, float]], pilot: tuple[int, ...] = ()
    ) -> Self:
        """One flat posterior in which each member shares out its own weight."""
        weighted = []
        for member, weight in members:
            total = math.fsum(member.values())
            weighted += [(voter, weight * part / total) for voter, part in member.items()]
        return cls.merge(scheme, weighted, pilot)

    def reweighted(self, weights: Iterable[float]) -> Self:
        return self.merge(self.scheme, zip(self.voters, weights, strict=True), self.pilot)

    @property
    def traits(self) -> set[str]:
        if self.scheme.abstains:
            return {"abstains"}
        index_sets = {voter.indices for voter in self.voters}
        holds = {
            "decides": True,
            "exact counts": not self.scheme.soft,
            "exact counts on two classes": not self.scheme.soft,
            "one voter": not self.scheme.soft and len(self.voters) == 1,
            "one index set": len(index_sets) == 1,
            "no compression": index_sets == {()},
        }
        return {trait for trait in holds if holds[trait]}

    def vote(self, X: Floats, y: Signs) -> Vote:
        return self._rebuild(*self._without_pilot(X, y))

    def counts(self, X: Floats, y: Signs) -> Counts:
        return self.counts_and_vote(X, y)[0]

    def counts_and_vote(self, X: Floats, y: Signs) -> tuple[Counts, Vote]:
        X, y = self._without_pilot(X, y)
        # Priors first, since they refuse a message that reconstruction could not read.
        log_priors = [
            self.scheme.log_prior(len(X), y.take(_rows(voter.indices, len(X))), voter.message)
            for voter in self.voters
        ]
        vote = self._rebuild(X, y)
        return self._count(vote, np.array(log_priors, np.float64), X, y), vote

    def _rebuild(self, X: Floats, y: Signs) -> Vote:
        classifiers = tuple(rebuild(self.scheme, voter, X, y) for voter in self.voters)
        return Vote(
            classifiers, np.array(self.weights), float(np.mean(y > 0)), self.scheme.abstains
        )

    def _count(self, vote: Vote, log_priors: Floats, X: Floats, y: Signs) -> Counts:
        sizes = np.array([len(voter.indices) for voter in self.voters])
        # All compression sets, end to end.
        owners, ends = np.repeat(np.arange(len(sizes)), sizes), np.append(0, sizes.cumsum())
        named = np.array([t for voter in self.voters for t in voter.indices], np.int64)
        errors, abstentions = np.zeros((2, len(sizes)))
        for voters, rows, outputs in output_blocks(vote.classifiers, X):
            agreement = y[rows] * outputs
            own = slice(ends[voters.start], ends[voters.start + len(outputs)])
            j, t = owners[own] - voters.start, named[own] - rows.start
            here = (t >= 0) & (t < outputs.shape[1])
            agreement[j[here], t[here]] = 1
            silent = np.count_nonzero(agreement == 0, axis=1) if self.scheme.abstains else 0
            abstentions[voters] += silent
            errors[voters] += ((1 - agreement).sum(axis=1) - silent) / 2
        if not self.scheme.soft:
            return Counts(len(X), sizes, log_priors, errors, abstentions)
        # Soft voters on one index set may overlap, so they must count as one atom.
        seen: dict[tuple[int, ...], int] = {}
        groups = np.array([seen.setdefault(voter.indices, len(seen)) for voter in self.voters])
        return ExpectedCounts(len(X), sizes, log_priors, errors, abstentions, groups, errors)

    def mistakes(self, X: Floats, y: Signs) -> Mistakes:
        """For voters with exact counts: where each rebuilt voter errs."""
        X, y = self._without_pilot(X, y)
        outside, wrong = np.ones((2, len(self.voters), len(y)), bool)
        log_priors = np.zeros(len(self.voters))
        for j, voter in enumerate(self.voters):
            rows = _rows(voter.indices, len(X))
            log_priors[j] = self.scheme.log_prior(len(X), y[rows], voter.message)
            outside[j, rows] = False
            wrong[j] = rebuild(self.scheme, voter, X, y).outputs(X) != y
        return Mistakes(outside, wrong, log_priors)

    def _without_pilot(self, X: Floats, y: Signs) -> tuple[Floats, Signs]:
        pilot = _rows(self.pilot, len(X))
        if not len(pilot):
            return X, y
        return np.delete(X, pilot, axis=0), np.delete(y, pilot)


def rebuild(scheme: Scheme, voter: Voter, X: Floats, y: Signs) -> Classifier:
    """Reconstruct a voter, handing the scheme its compression rows and nothing else."""
    rows = _rows(voter.indices, len(X))
    return scheme.reconstruct(X.take(rows, axis=0), y.take(rows), voter)


def checked_weight(weight: float) -> float:
    if not 0 <= weight < math.inf:
        raise ValueError(f"Weights must be finite and non-negative, got {weight}.")
    return float(weight)


def normalised(weights: Iterable[float]) -> tuple[float, ...]:
    listed = [checked_weight(weight) for weight in weights]
    total = math.fsum(listed)
    if not total:
        raise ValueError("A posterior needs a voter with positive weight.")
    return tuple(weight / total for weight in listed)


def _rows(indices: tuple[int, ...], m: int) -> Indices:
    if not all(map(operator.lt, (-1, *indices), (*indices, m))):
        raise ValueError(f"{indices} are not increasing indices into {m} rows.")
    # Fractions would be cut silently.
    return np.array(list(map(operator.index, indices)), np.int64)
