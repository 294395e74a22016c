"""The flat vote under Q, and the Gibbs classifier that goes with it."""

from dataclasses import dataclass

import numpy as np

from scbounds.compression.outputs import output_blocks
from scbounds.compression.voter import Classifier
from scbounds.support.arrays import Flags, Floats, Signs
from scbounds.support.compiled import compiled

# Weights that cancel exactly on paper leave this much at most after rounding.
TIE = 1e-13


@dataclass(frozen=True, eq=False)
class Tally:
    """For each row, the weight that votes +1 and the weight that votes −1."""

    plus: Floats
    minus: Floats

    @property
    def ties(self) -> Flags:
        return np.abs(self.plus - self.minus) <= TIE

    def draw(self, rng: np.random.Generator) -> Signs:
        """The output of a voter drawn afresh for each row."""
        u = rng.random(len(self.plus))
        return np.select([u < self.plus, u < self.plus + self.minus], [1, -1], 0).astype(np.int8)

    def gibbs_error(self, y: Signs) -> float:
        return float(np.where(y > 0, self.minus, self.plus).mean())

    def gibbs_abstention(self) -> float:
        silent = float(1 - (self.plus + self.minus).mean())
        return silent if silent > TIE else 0.0


@dataclass(frozen=True, eq=False)
class Vote:
    """Reconstructed classifiers with their weights.

    Ties go to the larger class of the sample, whose share of positives is `tie_share`. The
    factor of two and Corollary 12 count every tie as an error, so this needs no message.
    """

    classifiers: tuple[Classifier, ...]
    weights: Floats
    tie_share: float
    abstains: bool

    def tally(self, X: Floats) -> Tally:
        return self.tallies(X, self.weights[None])[0]

    def tallies(self, X: Floats, weightings: Floats) -> list[Tally]:
        """One tally for each row of `weightings`, from one pass over the voters."""
        plus, minus = np.zeros((2, len(weightings), len(X)))
        weightings = np.array(weightings, np.float64, order="C")
        if weightings.shape[1] != len(self.classifiers):
            raise ValueError("A vote needs one weight for each voter.")
        for voters, rows, outputs in output_blocks(self.classifiers, X):
            _add_votes(weightings, outputs, voters.start, rows.start, self.abstains, plus, minus)
        return [Tally(*pair) for pair in zip(plus, minus, strict=True)]

    def share(self, tally: Tally) -> Floats:
        """The share of +1 among the votes that were cast."""
        share = np.full(len(tally.plus), self.tie_share)
        return np.divide(tally.plus, tally.plus + tally.minus, out=share, where=~tally.ties)

    def decide(self, tally: Tally) -> Signs:
        return np.where(self.share(tally) > 0.5, 1, -1).astype(np.int8)


@compiled
def _add_votes(
    weightings: Floats,
    outputs: Floats,
    first_voter: int,
    first_row: int,
    abstains: bool,
    plus: Floats,
    minus: Floats,
) -> None:
    """One voter at a time, so that a row's sum does not depend on the rows around it."""
    for k in range(len(weightings)):
        own_plus, own_minus = plus[k, first_row:], minus[k, first_row:]
        for j in range(len(outputs)):
            weight = weightings[k, first_voter + j]
            for t in range(outputs.shape[1]):
                speaks = abs(outputs[j, t]) if abstains else 1.0
                own_plus[t] += weight * ((speaks + outputs[j, t]) / 2)
                own_minus[t] += weight * ((speaks - outputs[j, t]) / 2)
