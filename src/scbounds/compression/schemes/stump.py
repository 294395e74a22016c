"""Section 3's data-independent setting: stumps on a fixed grid, with empty compression sets.

The message is (feature, number of the threshold, label above it).
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.compression.row_pool import RowPool
from scbounds.compression.voter import Classifier, Message, Scheme, Voter
from scbounds.utils.arrays import Floats, Signs
from scbounds.utils.records import Fields, Record

# Fixed before any scale is known: zero, and six steps per decade from 0.01 to 7,000.
_STEPS = [float(f"{step}e{power}") for power in range(-2, 4) for step in (1, 1.5, 2, 3, 5, 7)]
THRESHOLDS = (*(-step for step in reversed(_STEPS)), 0.0, *_STEPS)


@dataclass(frozen=True)
class Stump(Classifier):
    kind = "stump"
    feature: int
    threshold: float
    above: float

    def outputs(self, X: Floats) -> Floats:
        return np.where(X[:, self.feature] > self.threshold, self.above, -self.above)

    def record(self, pool: RowPool) -> Record:
        return {"feature": self.feature, "threshold": self.threshold, "above": self.above}

    @classmethod
    def read(cls, fields: Fields, pool: RowPool) -> Self:
        return cls(fields.whole("feature"), fields.number("threshold"), fields.sign("above"))


@dataclass(frozen=True)
class StumpScheme(Scheme):
    name = "stump"
    classifier = Stump
    features: int

    def reconstruct(self, X: Floats, y: Signs, voter: Voter) -> Stump:
        feature, number, above = voter.message
        return Stump(feature, THRESHOLDS[number], float(above))

    def log_prior(self, m: int, y: Signs, message: Message) -> float:
        choices = (range(self.features), range(len(THRESHOLDS)), (-1, 1))
        if len(y) or not all(part in choice for part, choice in zip(message, choices, strict=True)):
            raise ValueError(f"{message!r} with {len(y)} rows is not a stump on the grid.")
        return -math.log(math.prod(map(len, choices)))

    def record(self) -> Record:
        return {"features": self.features}

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.whole("features"))


SCHEME = StumpScheme
