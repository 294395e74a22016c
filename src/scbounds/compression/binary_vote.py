"""The paper's vote: rebuilt classifiers that output −1 or +1, or abstain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.compression.outputs import output_blocks
from scbounds.compression.row_pool import RowPool
from scbounds.compression.vote import Tally, Vote
from scbounds.compression.voter import Classifier
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.compiled import compiled
from scbounds.utils.differences import Difference, compare
from scbounds.utils.records import Fields, Record, plain


@dataclass(frozen=True, eq=False)
class BinaryVote(Vote):
    """Ties go to the larger class of the sample, whose share of positives is `tie_share`.

    The factor of two and Corollary 12 count every tie as an error, so this needs no message.
    """

    classifiers: tuple[Classifier, ...]
    weights: Floats
    tie_share: float
    abstains: bool
    # As the scheme declares it.
    solved: tuple[str, ...] = ()

    def tallies(self, X: Floats, weightings: Floats) -> list[Tally]:
        minus, plus = np.zeros((2, len(weightings), len(X)))
        weightings = np.array(weightings, np.float64, order="C")
        if weightings.shape[1] != len(self.classifiers):
            raise ValueError("A vote needs one weight for each voter.")
        for voters, rows, outputs in output_blocks(self.classifiers, X):
            _add_votes(weightings, outputs, voters.start, rows.start, self.abstains, plus, minus)
        return [Tally(np.array(pair)) for pair in zip(minus, plus, strict=True)]

    def tally_among(self, X: Floats, judges: Sequence[Flags]) -> Tally:
        totals = np.zeros((2, len(X)))
        for classifier, weight, rows in zip(self.classifiers, self.weights, judges, strict=True):
            outputs = classifier.outputs(X)
            speaks = np.abs(outputs) if self.abstains else 1.0
            totals += weight * rows * np.array([speaks - outputs, speaks + outputs]) / 2
        return Tally(totals)

    def shares(self, tally: Tally) -> Floats:
        share = np.full(len(tally.plus), self.tie_share)
        np.divide(tally.plus, tally.plus + tally.minus, out=share, where=~tally.ties)
        return np.column_stack([1 - share, share])

    def decide(self, tally: Tally) -> Indices:
        return (self.shares(tally)[:, 1] > 0.5).astype(np.int64)

    def scores(self, X: Floats) -> Floats:
        (voter,) = self.classifiers
        scores, positive = voter.scores(X), voter.outputs(X) > 0
        # On a rule's very border, the score is 0 and the label may be either.
        return np.where(positive, np.maximum(scores, np.finfo(float).tiny), np.minimum(scores, 0))

    def columns_read(self) -> set[int] | None:
        found: set[int] = set()
        for classifier in self.classifiers:
            if (own := classifier.columns_read()) is None:
                return None
            found |= own
        return found

    def record(self) -> Record:
        voters = voters_record(self.classifiers, self.weights)
        return {"abstains": self.abstains, "tie_share": self.tie_share, **voters}

    @classmethod
    def read(cls, fields: Fields, features: int, kind: type[Classifier], voters: int) -> Self:
        classifiers, weights = read_voters(fields, features, kind, voters, classes=2)
        return cls(
            classifiers, weights, fields.number("tie_share", 0, 1), fields.take("abstains", bool)
        )

    def differences(self, stored: Vote, X: Floats) -> list[Difference]:
        found = compare("predictor", plain(stored.record()), plain(self.record()))
        return [
            each._replace(fragile=each.fragile or any(f".{s}" in each.where for s in self.solved))
            for each in found
        ]


def voters_record(classifiers: Sequence[Classifier], weights: Floats) -> Record:
    pool = RowPool()
    voters = [{"kind": each.kind, **each.record(pool)} for each in classifiers]
    return {"weights": weights, "rows": pool.record(), "voters": voters}


def read_voters(
    fields: Fields, features: int, kind: type[Classifier], voters: int, classes: int
) -> tuple[tuple[Classifier, ...], Floats]:
    pool, parts = RowPool(fields.floats("rows", None, features)), fields.parts("voters")
    weights = fields.floats("weights", voters)
    if len(parts) != voters or (weights < 0).any():
        raise ValueError("it needs one non-negative weight for each voter")
    classifiers = tuple(kind.read(part, pool) for part in parts if part.text("kind", [kind.kind]))
    if any(classifier.classes_needed > classes for classifier in classifiers):
        raise ValueError("a voter outputs a class that the model lacks")
    return classifiers, weights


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
