"""A posterior that lists its voters, each as an index set and a message."""

import math
import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scbounds.bounds.registry import Trait
from scbounds.compression.binary_vote import BinaryVote
from scbounds.compression.counts import Counts, ExpectedCounts
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.outputs import output_blocks
from scbounds.compression.plurality_vote import PluralityVote
from scbounds.compression.posterior import (
    Posterior,
    Proposal,
    TrainingSet,
    merged_weights,
    normalised,
    read_weights,
    summing_to_one,
)
from scbounds.compression.schemes import scheme_named
from scbounds.compression.vote import Vote
from scbounds.compression.voter import Classifier, Scheme, Voter
from scbounds.utils.arrays import Floats, Indices, Signs
from scbounds.utils.randomness import skipping
from scbounds.utils.records import Fields, Record

# What one run of a learner returns: voters with their relative weights.
Member = Mapping[Voter, float]


@dataclass(frozen=True)
class ListedPosterior(Posterior):
    """Distinct voters with positive weights that sum to 1.

    The `pilot` rows gave the scheme its constants. They are left out of m, and the voters'
    indices count the remaining rows.
    """

    scheme: Scheme
    voters: tuple[Voter, ...]
    weights: tuple[float, ...]
    pilot: tuple[int, ...]
    classes: int = 2

    def __post_init__(self) -> None:
        if self.classes > 2 and not self.scheme.several_classes:
            raise ValueError(f"The scheme {self.scheme.name} takes two classes.")

    @classmethod
    def accept(
        cls, scheme: Scheme, proposal: Proposal, pilot: tuple[int, ...], classes: int
    ) -> Self:
        """From a search, which may have returned anything, or from a file."""
        weights = merged_weights((_canonical(scheme, *voter), weight) for voter, weight in proposal)
        return cls(scheme, tuple(weights), summing_to_one(weights.values()), pilot, classes)

    @classmethod
    def merge(cls, scheme: Scheme, weighted: Iterable[tuple[Voter, float]]) -> Self:
        weights = merged_weights(weighted)
        return cls(scheme, tuple(weights), normalised(weights.values()), ())

    @classmethod
    def mix(cls, scheme: Scheme, members: Iterable[tuple[Member, float]]) -> Self:
        """One flat posterior in which each member shares out its own weight."""
        weighted = []
        for member, weight in members:
            total = math.fsum(member.values())
            weighted += [(voter, weight * part / total) for voter, part in member.items()]
        return cls.merge(scheme, weighted)

    def proposal(self) -> Proposal:
        return list(zip(self.voters, self.weights, strict=True))

    def reweighted(self, weights: Iterable[float]) -> Self:
        merged = self.merge(self.scheme, zip(self.voters, weights, strict=True))
        return replace(self, voters=merged.voters, weights=merged.weights)

    @property
    def traits(self) -> set[Trait]:
        if self.scheme.abstains:
            return {Trait.ABSTAINS}
        index_sets, exact = {voter.indices for voter in self.voters}, not self.scheme.soft
        holds = {
            Trait.DECIDES: True,
            Trait.EXACT: exact,
            Trait.EXACT_BINARY: exact,
            Trait.ONE_VOTER: exact and len(self.voters) == 1,
            Trait.ONE_INDEX_SET: len(index_sets) == 1,
            Trait.NO_COMPRESSION: index_sets == {()},
        }
        return {trait for trait in holds if holds[trait]}

    def vote(self, data: TrainingSet) -> Vote:
        X, y = self._counted(data)
        classifiers = tuple(rebuild(self.scheme, voter, X, y) for voter in self.voters)
        if self.classes > 2:
            shares = np.bincount(np.maximum(y, 0), minlength=self.classes) / len(y)
            return PluralityVote(classifiers, np.array(self.weights), shares)
        share, scheme = float(np.mean(y > 0)), self.scheme
        return BinaryVote(
            classifiers, np.array(self.weights), share, scheme.abstains, scheme.solved
        )

    def counts(self, data: TrainingSet, vote: Vote | None = None) -> Counts:
        X, y = self._counted(data)
        # Priors first, since they refuse a message that reconstruction could not read.
        log_priors, sizes = self._log_priors(y), np.array([len(v.indices) for v in self.voters])
        # All compression sets, end to end.
        owners, ends = np.repeat(np.arange(len(sizes)), sizes), np.append(0, sizes.cumsum())
        named = np.array([t for voter in self.voters for t in voter.indices], np.int64)
        errors, abstentions = np.zeros((2, len(sizes)))
        for voters, rows, outputs in output_blocks((vote or self.vote(data)).classifiers, X):
            agreement = self.scheme.agreement(y[rows], outputs)
            # A voter's own rows count as right, which takes them out of both counts.
            own = slice(ends[voters.start], ends[voters.start + len(outputs)])
            j, t = owners[own] - voters.start, named[own] - rows.start
            here = (t >= 0) & (t < outputs.shape[1])
            agreement[j[here], t[here]] = 1
            silent = np.count_nonzero(agreement == 0, axis=1) if self.scheme.abstains else 0
            abstentions[voters] += silent
            errors[voters] += ((1 - agreement).sum(axis=1) - silent) / 2
        if not self.scheme.soft:
            return Counts(len(y), sizes, log_priors, errors, abstentions)
        # Soft voters on one index set may overlap, so they must count as one.
        seen: dict[tuple[int, ...], int] = {}
        groups = np.array([seen.setdefault(voter.indices, len(seen)) for voter in self.voters])
        return ExpectedCounts(len(y), sizes, log_priors, errors, abstentions, groups, errors)

    def mistakes(self, data: TrainingSet, vote: Vote | None = None) -> Mistakes:
        X, y = self._counted(data)
        log_priors = self._log_priors(y)
        outside, wrong = np.ones((2, len(self.voters), len(y)), bool)
        for mask, voter in zip(outside, self.voters, strict=True):
            mask[list(voter.indices)] = False
        for voters, rows, outputs in output_blocks((vote or self.vote(data)).classifiers, X):
            wrong[voters, rows] = outputs != y[rows]
        return Mistakes(outside, wrong, log_priors)

    def compression_sets(self) -> list[Indices]:
        return [skipping(self.pilot, voter.indices) for voter in self.voters]

    def counted_rows(self, data: TrainingSet) -> Indices:
        return np.delete(np.arange(len(data.y)), _rows(self.pilot, len(data.y)))

    def record(self) -> Record:
        return {
            "scheme": self.scheme.name,
            "constants": self.scheme.record(),
            "pilot": self.pilot,
            "indices": [voter.indices for voter in self.voters],
            "messages": [voter.message for voter in self.voters],
            "weights": self.weights,
        }

    @classmethod
    def read(cls, fields: Fields, classes: int) -> Self:
        scheme = scheme_named(fields.text("scheme")).read(fields.part("constants"))
        listed = zip(fields.take("indices", list), fields.take("messages", list), strict=True)
        voters = tuple(_canonical(scheme, indices, message) for indices, message in listed)
        pilot = _frozen(fields.take("pilot", list), (int,))
        if len(set(voters)) < len(voters):
            raise ValueError("it lists a voter twice")
        return cls(scheme, voters, read_weights(fields, len(voters)), pilot, classes)

    def read_vote(self, fields: Fields, features: int) -> Vote:
        terms = (fields, features, self.scheme.classifier, len(self.voters))
        return (
            PluralityVote.read(*terms, self.classes)
            if self.classes > 2
            else BinaryVote.read(*terms)
        )

    def _log_priors(self, y: Signs) -> Floats:
        m, prior = len(y), self.scheme.log_prior
        return np.array(
            [prior(m, y.take(_rows(i, m)), message) for i, message in self.voters], float
        )

    def _counted(self, data: TrainingSet) -> tuple[Floats, Signs]:
        if not self.pilot:
            return data.X, data.signs
        rows = self.counted_rows(data)
        return data.X[rows], data.signs[rows]


def rebuild(scheme: Scheme, voter: Voter, X: Floats, y: Signs) -> Classifier:
    """Reconstruct a voter, handing the scheme its compression rows and nothing else."""
    rows = _rows(voter.indices, len(X))
    return scheme.reconstruct(X[rows], y.take(rows), voter)


def _rows(indices: tuple[int, ...], m: int) -> Indices:
    if not all(map(operator.lt, (-1, *indices), (*indices, m))):
        raise ValueError(f"{indices} are not increasing indices into {m} rows.")
    # Fractions would be cut silently.
    return np.array(list(map(operator.index, indices)), np.int64)


def _canonical(scheme: Scheme, indices: Any, message: Any) -> Voter:
    """To a prior, 1, 1.0 and true are one message. To a reconstruction they might be three."""
    parts = (str, int, float) if scheme.soft else (str, int)
    return Voter(_frozen(indices, (int,)), _frozen(message, parts))


def _frozen(value: Any, types: tuple[type, ...]) -> Any:
    if type(value) not in (list, tuple):
        raise ValueError(f"{value!r:.40} stands in an index set or a message")
    # An empty text would pass for an empty list, and so be a second name for one voter.
    return tuple([p if type(p) in types and p != "" else _frozen(p, types) for p in value])
