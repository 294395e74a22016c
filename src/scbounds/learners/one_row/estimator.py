"""Section 4's vote of m voters with one row each. For studies only."""

from typing import Any

import numpy as np

from scbounds.bounds.checks import check_choice
from scbounds.learners.one_row.scheme import OneRowScheme
from scbounds.plugin import (
    CompressedClassifier,
    Floats,
    Kind,
    Proposal,
    Sample,
    Scheme,
    Voter,
    merged,
    optimised,
    options,
)

PILOT_SIZE = 10
# Counting takes every pair of rows.
MAX_ROWS = 20_000


class OneRowVote(CompressedClassifier):
    """Voter j outputs row j's label within `radius`, and the other label outside.

    The radius is a number fixed beforehand, or the median distance between pilot rows.
    """

    def __init__(
        self, *, radius: str | float = "pilot", weights: str = "uniform", random_state: Any = None
    ) -> None:
        self.radius = radius
        self.weights = weights
        self.random_state = random_state

    def kind(self) -> Kind:
        return "vote"

    def count_pilot_rows(self) -> int:
        return PILOT_SIZE if self.radius == "pilot" else 0

    def scheme_type(self) -> type[Scheme]:
        return OneRowScheme

    def make_scheme(self, pilot_rows: Floats) -> OneRowScheme:
        if self.radius == "pilot":
            return OneRowScheme(float(np.median(options.pilot_distances(pilot_rows, "euclidean"))))
        return OneRowScheme(options.positive("radius", self.radius, other="pilot"))

    def learn(self, sample: Sample) -> Proposal:
        check_choice("weights", self.weights, ("uniform", "optimal"))
        options.check_row_limit(len(sample.y), MAX_ROWS)
        voters = ((Voter((j,), ()), 1.0) for j in range(len(sample.y)))
        vote = merged(voters)
        return (optimised(vote, sample) if self.weights == "optimal" else vote).items()
