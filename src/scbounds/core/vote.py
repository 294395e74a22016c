"""The vote under Q, which is what a model predicts with, and the labels of its voters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.core.own_rows import Rows, handed_over
from scbounds.core.scheme import ABSTAIN
from scbounds.utils.arrays import Flags, Floats, Indices, Labels
from scbounds.utils.compiled import compiled

# Weights that cancel exactly on paper leave this much at most after rounding.
TIE = 1e-13
# Labels are worked out for this many voters and rows at a time.
VOTERS, ROWS = 128, 8192


def labels_of(classifier: Any, X: Rows) -> Indices:
    """Ask a classifier for a class for each row. It gets a copy of X, and its answer is copied."""
    return _checked(classifier.predict(handed_over(X)), (X.shape[0],))


def label_blocks(classifiers: Sequence[Any], X: Rows) -> Iterator[tuple[slice, slice, Indices]]:
    """The labels of many voters, as: which voters, which rows, and a line of labels for each.

    A class with a `predict_many` can share work among its voters, and gets the rows in blocks.
    """
    predict_many = getattr(classifiers[0], "predict_many", None)
    if predict_many is None:
        for j, classifier in enumerate(classifiers):
            yield slice(j, j + 1), slice(0, X.shape[0]), labels_of(classifier, X)[None]
        return
    for first_row in range(0, len(X), ROWS):
        rows = slice(first_row, first_row + ROWS)
        for first in range(0, len(classifiers), VOTERS):
            some, block = classifiers[first : first + VOTERS], handed_over(X[rows])
            shape = (len(some), len(block))
            yield slice(first, first + VOTERS), rows, _checked(predict_many(some, block), shape)


def _checked(answer: Any, shape: tuple[int, ...]) -> Indices:
    labels = np.asarray(answer)
    is_whole = labels.dtype.kind in "biu" or (labels.dtype.kind == "f" and not (labels % 1).any())
    if labels.shape != shape or not is_whole:
        raise ValueError("A classifier's predict must give one class for each row, as 0 or 1.")
    return labels.astype(np.int64)


def check_labels(labels: Indices, classes: int, abstains: bool) -> None:
    if labels.size and not (ABSTAIN if abstains else 0) <= labels.min() <= labels.max() < classes:
        raise ValueError(
            f"A classifier predicted classes from {labels.min()} to {labels.max()}, and they are "
            f"numbered from 0 to {classes - 1}."
        )


@dataclass(frozen=True, eq=False)
class Ballots:
    """`weights[c, t]` is the weight that votes for class c on row t. The rest abstains."""

    weights: Floats

    @property
    def leading(self) -> Flags:
        """For each class and row, whether no other class has more weight."""
        return self.weights.max(axis=0) - self.weights <= TIE

    @property
    def ties(self) -> Flags:
        return self.leading.sum(axis=0) > 1

    def gibbs_error(self, y: Labels) -> float:
        """The first class may be given as 0 or as −1."""
        wrong = np.arange(len(self.weights))[:, None] != np.maximum(y, 0)
        return float((self.weights * wrong).sum(axis=0).mean())

    def gibbs_abstention(self) -> float:
        silent = float(1 - self.weights.sum(axis=0).mean())
        return silent if silent > TIE else 0.0


@dataclass(frozen=True, eq=False)
class Vote:
    """Classifiers with their weights. The class with the most weight wins.

    The factor of two and Corollary 12 count every tie as an error, so how ties are broken needs no
    message. They go to the class with the largest of the `class_shares`, or else to the first.
    """

    classifiers: tuple[Any, ...]
    weights: tuple[float, ...]
    classes: int
    abstains: bool = False
    class_shares: tuple[float, ...] | None = None

    def ballots(self, X: Rows) -> Ballots:
        return self.ballots_under(X, np.array([self.weights]))[0]

    def ballots_under(self, X: Rows, weightings: Floats) -> list[Ballots]:
        """The ballots under each line of `weightings`, from one pass over the voters."""
        weightings = np.array(weightings, np.float64, order="C")
        if weightings.shape[1] != len(self.classifiers):
            raise ValueError("A vote needs one weight for each voter.")
        totals = np.zeros((len(weightings), self.classes, X.shape[0]))
        if hasattr(self.classifiers[0], "mean_sign"):
            for classifier, weights in zip(self.classifiers, weightings.T, strict=True):
                sign = classifier.mean_sign(handed_over(X))
                totals += weights[:, None, None] * np.array([(1 - sign) / 2, (1 + sign) / 2])
        else:
            for voters, rows, labels in label_blocks(self.classifiers, X):
                check_labels(labels, self.classes, self.abstains)
                _add_votes(weightings, labels, voters.start, rows.start, totals)
        return list(map(Ballots, totals))

    def ballots_among(self, X: Rows, judges: Sequence[Flags]) -> Ballots:
        """The ballots if each voter votes only on the rows that its mask selects."""
        totals = np.zeros((self.classes, X.shape[0]))
        for classifier, weight, rows in zip(self.classifiers, self.weights, judges, strict=True):
            alone = Vote((classifier,), (weight,), self.classes, self.abstains)
            totals += rows * alone.ballots(X).weights
        return Ballots(totals)

    def shares(self, ballots: Ballots) -> Floats:
        """For each row, each class's share of the votes that were cast."""
        if self.class_shares is None:
            return ballots.weights.T
        tied = ballots.leading * np.array(self.class_shares)[:, None]
        parts = np.where(ballots.ties, tied, ballots.weights)
        return (parts / parts.sum(axis=0)).T

    def decide(self, ballots: Ballots) -> Indices:
        """For each row, the position of the winning class."""
        return self.shares(ballots).argmax(axis=1)

    def scores(self, X: Rows) -> Floats:
        """The scores of its one voter: for two classes one for each row, and else one per class."""
        (classifier,) = self.classifiers
        if not hasattr(classifier, "decision_function"):
            return 2.0 * labels_of(classifier, X) - 1
        scores = np.array(classifier.decision_function(handed_over(X)), float)
        if self.class_shares is None:
            return scores
        # On a rule's very border, the score is 0 and the label may be either.
        above = np.maximum(scores, np.finfo(float).tiny)
        return np.where(labels_of(classifier, X) == 1, above, np.minimum(scores, 0))

    def abstentions(self, X: Rows) -> Flags:
        """The rows that get no answer, for a model that may abstain."""
        if hasattr(self.classifiers[0], "is_unsure"):
            return self.classifiers[0].is_unsure(X)
        return self.ballots(X).ties

    def columns_read(self) -> set[int] | None:
        """The columns that its labels and scores depend on. None if it may read any."""
        found: set[int] = set()
        for classifier in self.classifiers:
            if (own := columns_read(classifier)) is None:
                return None
            found |= own
        return found


def columns_read(classifier: Any) -> set[int] | None:
    return classifier.columns_read() if hasattr(classifier, "columns_read") else None


@compiled
def _add_votes(
    weightings: Floats, labels: Indices, first_voter: int, first_row: int, totals: Floats
) -> None:
    """Add one voter at a time, so that a row's sum does not depend on the rows around it."""
    for k in range(len(weightings)):
        for j in range(len(labels)):
            weight = weightings[k, first_voter + j]
            for t in range(labels.shape[1]):
                if labels[j, t] >= 0:
                    totals[k, labels[j, t], first_row + t] += weight
