"""Section 3's data-independent setting: stumps on a fixed grid, with empty compression sets.

The message is (feature, number of the threshold, label above it).
"""

import math
from dataclasses import dataclass

import numpy as np

from scbounds.plugin import Floats, Indices, Message, Scheme, Sign, Stored

# Fixed before any scale is known: zero, and six steps per decade from 0.01 to 7,000.
_STEPS = [float(f"{step}e{power}") for power in range(-2, 4) for step in (1, 1.5, 2, 3, 5, 7)]
THRESHOLDS = (*(-step for step in reversed(_STEPS)), 0.0, *_STEPS)


class Stump(Stored, frozen=True, tag="stump"):
    feature: int
    threshold: float
    above: Sign

    def predict(self, X: Floats) -> Indices:
        return ((X[:, self.feature] > self.threshold) == (self.above > 0)).astype(np.int64)


@dataclass(frozen=True)
class StumpScheme(Scheme):
    name = "stump"
    stored_as = Stump
    features: int

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> Stump:
        feature, number, above = message
        return Stump(feature, THRESHOLDS[number], above)

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        choices = (range(self.features), range(len(THRESHOLDS)), (-1, 1))
        if len(y) or not all(part in choice for part, choice in zip(message, choices, strict=True)):
            raise ValueError(f"{message!r} with {len(y)} rows is not a stump on the grid.")
        return -math.log(math.prod(map(len, choices)))
