"""Equations 7 and 8: an SCM whose compression set is its centres, with random radii.

The message is (type, intervals): each centre's radius is uniform on its own [a, b].
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import (
    ColumnTypes,
    ExpectedCounts,
    Flags,
    Floats,
    Indices,
    Labels,
    Message,
    Metric,
    RandomScheme,
    Sign,
    Stored,
    Voter,
    check_shape,
    distances,
    signs_of,
)


def keep_probability(d: Floats, a: float, b: float, is_ball: bool) -> Floats:
    """That a feature outputs 1 at these distances from its centre."""
    inside = (b - np.clip(d, a, b)) / (b - a)
    return inside if is_ball else 1 - inside


class SoftConjunction(Stored, frozen=True, tag="soft_conjunction"):
    """It gives `sign` with the probability that every rule keeps the case.

    Each rule's radius is uniform on its entry of `intervals`.
    """

    centres: Floats
    intervals: tuple[tuple[float, float], ...]
    is_ball: Flags
    metric: Metric
    sign: Sign

    def mean_sign(self, X: Floats) -> Floats:
        kept, table = np.ones(len(X)), distances(self.centres, X, self.metric)
        for d, (a, b), is_ball in zip(table, self.intervals, self.is_ball, strict=True):
            kept *= keep_probability(d, a, b, is_ball)
        return self.sign * (2 * kept - 1)

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        check_shape("is_ball", self.is_ball, len(self.centres))
        if len(self.intervals) != len(self.centres):
            raise ValueError("intervals has the wrong shape")


@dataclass(frozen=True)
class SoftSCMScheme(RandomScheme):
    name = "soft_scm"
    stored_as = SoftConjunction
    message_type = tuple[str, tuple[tuple[float, float], ...]]
    metric: Metric
    max_radius: float

    def reconstruct(self, X: Floats, y: Labels, message: Message) -> SoftConjunction:
        model_type, intervals = message
        sign = TYPES[model_type]
        return SoftConjunction(X, intervals, signs_of(y) == sign, self.metric, sign)

    def log_prior(self, m: int, y: Labels, message: Message) -> float:
        model_type, intervals = message
        # Beyond the largest radius the prior has no density, and the KL is infinite.
        if not (
            model_type in TYPES
            and len(intervals) == len(y)
            and all(0 <= a < b <= self.max_radius for a, b in intervals)
        ):
            raise ValueError(f"{message!r} is not a message for this compression set.")
        kl = sum(math.log(self.max_radius / (b - a)) for a, b in intervals)
        return log_subset_prior(m, len(y)) - math.log(len(TYPES)) - kl

    def canonical(self, message: Message) -> Message:
        model_type, intervals = message
        return str(model_type), tuple((float(a), float(b)) for a, b in intervals)

    def count(
        self, voters: Sequence[Voter], classifiers: Sequence[Any], X: Floats, y: Indices
    ) -> ExpectedCounts:
        m, signs, errors = len(y), signs_of(y), np.zeros(len(voters))
        for j, (voter, classifier) in enumerate(zip(voters, classifiers, strict=True)):
            twice_wrong = 1 - signs * classifier.mean_sign(X)
            twice_wrong[list(voter.rows)] = 0
            errors[j] = twice_wrong.sum() / 2
        sizes = np.array([len(voter.rows) for voter in voters])
        log_priors = np.array([self.log_prior(m, y[list(rows)], told) for rows, told in voters])
        # Voters on one compression set may overlap, so they must count as one.
        seen: dict[tuple[int, ...], int] = {}
        groups = np.array([seen.setdefault(voter.rows, len(seen)) for voter in voters])
        return ExpectedCounts(m, sizes, log_priors, errors, 0 * errors, groups, errors)
