"""Section 8.1: one closed ball, which abstains outside. The message names its centre.

It outputs its centre's class, so there may be any number of classes (footnote 7).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from scbounds.plugin import (
    ABSTAIN,
    ColumnTypes,
    Floats,
    Indices,
    Message,
    Metric,
    Scheme,
    Stored,
    Voter,
    check_shape,
    distances,
)


class Ball(Stored, frozen=True, tag="ball"):
    """It predicts its centre's class up to `radius`, and abstains beyond.

    `rows` holds its centre, and `label` is the position of that row's class.
    """

    rows: Floats
    radius: float
    label: int
    metric: Metric

    def predict(self, X: Floats) -> Indices:
        return np.where(distances(self.rows, X, self.metric)[0] <= self.radius, self.label, ABSTAIN)

    @classmethod
    def predict_many(cls, classifiers: Sequence[Self], X: Floats) -> Indices:
        if len({ball.metric for ball in classifiers}) > 1:
            return super().predict_many(classifiers, X)
        d = distances(np.concatenate([ball.rows for ball in classifiers]), X, classifiers[0].metric)
        radii = np.array([[ball.radius] for ball in classifiers])
        labels = np.array([[ball.label] for ball in classifiers], np.int8)
        # This is the label inside a ball, and ABSTAIN outside.
        return cast(Indices, (d <= radii) * (labels - ABSTAIN) + ABSTAIN)

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        check_shape("rows", self.rows, 1, column_types.width)
        if self.label not in range(classes):
            raise ValueError("a voter outputs a class that the model lacks")


@dataclass(frozen=True)
class RCEScheme(Scheme):
    name = "rce"
    stored_as = Ball
    abstains = True
    metric: Metric

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> Ball:
        (centre,) = message
        radius = distances(X[centre, None], X[1 - centre, None], self.metric)[0, 0]
        return Ball(X[centre, None], float(radius), int(y[centre]), self.metric)

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        if len(y) != 2 or message not in ((0,), (1,)):
            raise ValueError("An RCE ball is two rows and one bit that names its centre.")
        return -math.log(m * (m - 1))

    def messages(self, y: Indices) -> list[Message]:
        return [(0,), (1,)]


def ball_voter(centre: int, border: int) -> Voter:
    """The voter of one ball. Its rows are sorted, so its message says which is the centre."""
    if centre < border:
        return Voter((centre, border), (0,))
    return Voter((border, centre), (1,))
