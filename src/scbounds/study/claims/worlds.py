"""Distributions on a grid, under which true risks are finite sums."""

from typing import NamedTuple

import numpy as np

from scbounds.core.model import FittedModel
from scbounds.utils.arrays import Floats, Signs

SUPPORT = np.stack(np.meshgrid(*[np.linspace(-1, 1, 20)] * 2), axis=-1).reshape(-1, 2)
# The probability of the label +1 at each point, all of which are equally likely.
WORLDS = {
    "Noisy disc": np.where(np.hypot(*SUPPORT.T) < 0.8, 0.9, 0.1),
    "Coin flips": np.full(len(SUPPORT), 0.5),
}


class Truth(NamedTuple):
    vote: float
    error: float
    abstention: float
    miss_rate: float
    false_alarm_rate: float
    # The chance that two drawn voters both err.
    joint_error: float

    def risk(self, target: str, abstain_cost: float) -> float:
        """What a bound with this target has to cover."""
        return self.error + abstain_cost * self.abstention if target == "gibbs" else self.vote

    @property
    def c_bound(self) -> float:
        disagreement = 2 * (self.error - self.joint_error)
        first, second = 1 - 2 * self.error, 1 - 2 * disagreement
        return 1 - first**2 / second if min(first, second) > 1e-9 else 1.0


def draw(chance: Floats, rows: int, rng: np.random.Generator) -> tuple[Floats, Signs]:
    points = rng.integers(len(SUPPORT), size=rows)
    return SUPPORT[points], np.where(rng.random(rows) < chance[points], 1, -1).astype(np.int8)


def truth(fitted: FittedModel, chance: Floats) -> Truth:
    ballots = fitted.vote.ballots(fitted.rows(SUPPORT))
    positive = fitted.vote.decide(ballots) > 0
    misses, false_alarms = (chance * ~positive).mean(), ((1 - chance) * positive).mean()
    error, joint_error = (
        float(
            (
                chance * ballots.weights[0] ** power + (1 - chance) * ballots.weights[1] ** power
            ).mean()
        )
        for power in (1, 2)
    )
    rates = misses / chance.mean(), false_alarms / (1 - chance.mean())
    return Truth(
        float(misses + false_alarms), error, ballots.gibbs_abstention(), *rates, joint_error
    )
