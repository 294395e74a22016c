"""Section 4's vote of m voters with one row each. For studies only."""

from typing import Any

import numpy as np

from scbounds.bounds.checks import check_choice
from scbounds.compression.listed import ListedPosterior
from scbounds.compression.posterior import Posterior
from scbounds.compression.schemes.one_row import OneRowScheme
from scbounds.compression.voter import Voter
from scbounds.learners.compressed import CompressedClassifier
from scbounds.model.plan import Kind, Sample
from scbounds.search import options
from scbounds.search.options import check_rows
from scbounds.search.weights import optimised
from scbounds.utils.arrays import Floats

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

    def _kind(self) -> Kind:
        return "vote"

    def _pilot_size(self) -> int:
        return PILOT_SIZE if self.radius == "pilot" else 0

    def _scheme(self, pilot_rows: Floats) -> OneRowScheme:
        if self.radius == "pilot":
            return OneRowScheme(float(np.median(options.pilot_distances(pilot_rows, "euclidean"))))
        return OneRowScheme(options.positive("radius", self.radius, other="pilot"))

    def _learn(self, sample: Sample) -> Posterior:
        check_choice("weights", self.weights, ("uniform", "optimal"))
        check_rows(len(sample.y), MAX_ROWS)
        voters = ((Voter((j,), ()), 1.0) for j in range(len(sample.y)))
        posterior = ListedPosterior.merge(sample.scheme, voters)
        return optimised(posterior, sample) if self.weights == "optimal" else posterior
