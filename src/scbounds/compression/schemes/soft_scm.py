"""Equations 7 and 8: an SCM whose compression set is its centres, with random radii.

The message is (type, intervals): each centre's radius is uniform on its own [a, b].
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.compression.row_pool import RowPool
from scbounds.compression.schemes.scm import TYPES
from scbounds.compression.voter import Classifier, Message, Scheme, Voter
from scbounds.utils.arrays import Flags, Floats, Signs
from scbounds.utils.distance import METRICS, distances
from scbounds.utils.records import Fields, Record


def keep_probability(d: Floats, a: float, b: float, is_ball: bool) -> Floats:
    """That a feature outputs 1 at these distances from its centre."""
    inside = (b - np.clip(d, a, b)) / (b - a)
    return inside if is_ball else 1 - inside


@dataclass(frozen=True, eq=False)
class SoftConjunction(Classifier):
    kind = "soft_conjunction"
    centres: Floats
    intervals: tuple[tuple[float, float], ...]
    is_ball: Flags
    metric: str
    sign: int

    def outputs(self, X: Floats) -> Floats:
        kept, table = np.ones(len(X)), distances(self.centres, X, self.metric)
        for d, (a, b), is_ball in zip(table, self.intervals, self.is_ball, strict=True):
            kept *= keep_probability(d, a, b, is_ball)
        return self.sign * (2 * kept - 1)

    def record(self, pool: RowPool) -> Record:
        return {
            "centres": pool.add(self.centres),
            "intervals": self.intervals,
            "is_ball": self.is_ball,
            "metric": self.metric,
            "sign": self.sign,
        }

    @classmethod
    def read(cls, fields: Fields, pool: RowPool) -> Self:
        centres = pool.copies(fields, "centres")
        intervals = tuple(map(tuple, fields.floats("intervals", len(centres), 2).tolist()))
        return cls(
            centres,
            intervals,
            fields.flags("is_ball", len(centres)),
            fields.text("metric", METRICS),
            fields.sign("sign"),
        )


@dataclass(frozen=True)
class SoftSCMScheme(Scheme):
    name = "soft_scm"
    classifier = SoftConjunction
    soft = True
    metric: str
    max_radius: float

    def reconstruct(self, X: Floats, y: Signs, voter: Voter) -> SoftConjunction:
        model_type, intervals = voter.message
        sign = TYPES[model_type]
        return SoftConjunction(X, intervals, y == sign, self.metric, sign)

    def log_prior(self, m: int, y: Signs, message: Message) -> float:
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

    def record(self) -> Record:
        return {"metric": self.metric, "max_radius": self.max_radius}

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.text("metric", METRICS), fields.number("max_radius"))


SCHEME = SoftSCMScheme
