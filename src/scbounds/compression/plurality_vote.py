"""Footnote 7: a vote among three or more classes, of voters that output one or abstain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.compression.binary_vote import read_voters, voters_record
from scbounds.compression.outputs import output_blocks
from scbounds.compression.vote import Tally, Vote
from scbounds.compression.voter import Classifier
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.differences import Difference, compare
from scbounds.utils.records import Fields, Record, plain


@dataclass(frozen=True, eq=False)
class PluralityVote(Vote):
    """The class with the most weight wins. Of tied classes, the largest in the sample does.

    It errs only where the wrong classes together weigh at least as much as the right one.
    Corollary 12 counts all such rows as errors, so the `class_shares` need no message.
    """

    abstains = True
    classifiers: tuple[Classifier, ...]
    weights: Floats
    class_shares: Floats

    def tallies(self, X: Floats, weightings: Floats) -> list[Tally]:
        totals = np.zeros((len(weightings), len(self.class_shares), len(X)))
        for voters, rows, outputs in output_blocks(self.classifiers, X):
            # One voter at a time, so that a row's sum does not depend on the rows around it.
            for weights, output in zip(np.transpose(weightings)[voters], outputs, strict=True):
                classes, spoken = _votes(output)
                totals[:, classes, rows.start + spoken] += weights[:, None]
        return list(map(Tally, totals))

    def tally_among(self, X: Floats, judges: Sequence[Flags]) -> Tally:
        totals = np.zeros((len(self.class_shares), len(X)))
        for classifier, weight, rows in zip(self.classifiers, self.weights, judges, strict=True):
            totals[_votes(classifier.outputs(X) * rows)] += weight
        return Tally(totals)

    def shares(self, tally: Tally) -> Floats:
        parts = np.where(tally.ties, tally.leading * self.class_shares[:, None], tally.weights)
        return (parts / parts.sum(axis=0)).T

    def decide(self, tally: Tally) -> Indices:
        return self.shares(tally).argmax(axis=1)

    def scores(self, X: Floats) -> Floats:
        return self.shares(self.tally(X))

    def record(self) -> Record:
        return {"class_shares": self.class_shares, **voters_record(self.classifiers, self.weights)}

    @classmethod
    def read(
        cls, fields: Fields, features: int, kind: type[Classifier], voters: int, classes: int
    ) -> Self:
        shares = fields.floats("class_shares", classes)
        fields.require("class_shares", bool((shares > 0).all()), "must be positive")
        return cls(*read_voters(fields, features, kind, voters, classes), shares)

    def differences(self, stored: Vote, X: Floats) -> list[Difference]:
        return list(compare("predictor", plain(stored.record()), plain(self.record())))


def _votes(outputs: Floats) -> tuple[Indices, Indices]:
    """The positions of the classes that one voter outputs, and of the rows on which it does."""
    spoken = np.flatnonzero(outputs)
    return np.maximum(outputs[spoken], 0).astype(np.int64), spoken
