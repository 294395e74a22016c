"""Section 8.1: one closed ball, which abstains outside. The message names its centre.

It outputs its centre's class, so there may be any number of classes (footnote 7).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.compression.row_pool import RowPool
from scbounds.compression.voter import Classifier, Message, Scheme, Voter
from scbounds.utils.arrays import Floats, Signs
from scbounds.utils.distance import METRICS, distances
from scbounds.utils.records import Fields, Record


@dataclass(frozen=True, eq=False)
class Ball(Classifier):
    kind = "ball"
    centre: Floats
    radius: float
    label: float
    metric: str

    @property
    def classes_needed(self) -> int:
        return max(2, int(self.label) + 1)

    def outputs(self, X: Floats) -> Floats:
        return self.label * (distances(self.centre[None], X, self.metric)[0] <= self.radius)

    @classmethod
    def outputs_of(cls, balls: Sequence[Self], X: Floats) -> Floats:
        if len({ball.metric for ball in balls}) > 1:
            return np.array([ball.outputs(X) for ball in balls])
        d = distances(np.array([ball.centre for ball in balls]), X, balls[0].metric)
        radii, labels = np.array([(ball.radius, ball.label) for ball in balls]).T[:, :, None]
        return np.multiply(labels, d <= radii, out=d)

    def record(self, pool: RowPool) -> Record:
        return {
            "centre": pool.add(self.centre[None])[0],
            "radius": self.radius,
            "label": self.label,
            "metric": self.metric,
        }

    @classmethod
    def read(cls, fields: Fields, pool: RowPool) -> Self:
        centre = pool.rows[fields.whole("centre", 0, len(pool.rows) - 1)]
        label = fields.number("label", -1)
        fields.require("label", label != 0 and label.is_integer(), "is not a class")
        return cls(centre, fields.number("radius"), label, fields.text("metric", METRICS))


@dataclass(frozen=True)
class RCEScheme(Scheme):
    name = "rce"
    classifier = Ball
    abstains = True
    several_classes = True
    metric: str

    def reconstruct(self, X: Floats, y: Signs, voter: Voter) -> Ball:
        (centre,) = voter.message
        radius = distances(X[centre, None], X[1 - centre, None], self.metric)[0, 0]
        return Ball(X[centre], radius, float(y[centre]), self.metric)

    def log_prior(self, m: int, y: Signs, message: Message) -> float:
        if len(y) != 2 or message not in ((0,), (1,)):
            raise ValueError("An RCE ball is two rows and one bit that names its centre.")
        return -math.log(m * (m - 1))

    def agreement(self, y: Signs, outputs: Floats) -> Floats:
        return np.where(outputs == y, 1.0, -1.0) * (outputs != 0)

    def record(self) -> Record:
        return {"metric": self.metric}

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.text("metric", METRICS))


def ball_voter(centre: int, border: int) -> Voter:
    return Voter((centre, border), (0,)) if centre < border else Voter((border, centre), (1,))


SCHEME = RCEScheme
