"""The kernel perceptron, and Section 5's vote over permutations of the sample."""

import math
from typing import Any

import numpy as np

from scbounds.bounds.checks import check_choice, is_number
from scbounds.learners.perceptron.scheme import PerceptronScheme
from scbounds.plugin import (
    CompressedClassifier,
    Floats,
    Kind,
    Proposal,
    Sample,
    Scheme,
    Voter,
    gram,
    mixed,
    optimised,
    options,
)

MAX_ROWS = 6_000


class KernelPerceptron(CompressedClassifier):
    """A perceptron whose compression set is the rows that caused an update.

    Every option counts as fixed before seeing the data.

    Parameters
    ----------
    n_permutations : int, default=1
        One perceptron is trained for each random order of the rows. Several make a vote.
    weights : {"uniform", "optimal"}, default="uniform"
        "optimal" minimises Theorem 3.
    kernel : {"rbf", "linear"}, default="rbf"
        The similarity between two rows.
    gamma : "pilot" or float, default="pilot"
        The RBF kernel is exp(−gamma·d²). "pilot" takes 1 / d² at the median distance between
        `pilot_size` random rows, which the bound leaves out.
    diagonal : float, default=1.0
        Added to each row's kernel with itself in training (footnote 3), so that training
        ends on data that are not separable.
    max_epochs : int, default=100
        The most passes over the rows.
    pilot_size : int, default=10
        How many random rows give that constant.
    random_state : int or None, default=None
        Seed of the permutations and the pilot rows. None draws a fresh one.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    References
    ----------
    Laviolette and Marchand (2007), Section 5.

    Examples
    --------
    >>> from scbounds import KernelPerceptron
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> KernelPerceptron(n_permutations=5, random_state=0).fit(X, y).predict([[3], [180]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        *,
        n_permutations: int = 1,
        weights: str = "uniform",
        kernel: str = "rbf",
        gamma: str | float = "pilot",
        diagonal: float = 1.0,
        max_epochs: int = 100,
        pilot_size: int = 10,
        random_state: Any = None,
    ) -> None:
        self.n_permutations = n_permutations
        self.weights = weights
        self.kernel = kernel
        self.gamma = gamma
        self.diagonal = diagonal
        self.max_epochs = max_epochs
        self.pilot_size = pilot_size
        self.random_state = random_state

    def kind(self) -> Kind:
        return "single" if self.n_permutations == 1 else "vote"

    def count_pilot_rows(self) -> int:
        return options.kernel_pilot_size(self.kernel, self.gamma, self.pilot_size)

    def scheme_type(self) -> type[Scheme]:
        return PerceptronScheme

    def make_scheme(self, pilot_rows: Floats) -> PerceptronScheme:
        check_choice("weights", self.weights, ("uniform", "optimal"))
        if not (is_number(self.diagonal) and 0 <= self.diagonal < math.inf):
            raise ValueError(f"diagonal must be a non-negative number, got {self.diagonal!r}.")
        return PerceptronScheme(
            kernel=options.kernel(self.kernel),
            gamma=options.kernel_gamma(self.gamma, pilot_rows),
            diagonal=float(self.diagonal),
            max_epochs=options.count("max_epochs", self.max_epochs, 1),
            permutations=options.count("n_permutations", self.n_permutations, 1),
            seed=self.random_state,
        )

    def learn(self, sample: Sample) -> Proposal:
        scheme = sample.scheme
        options.check_row_limit(len(sample.y), MAX_ROWS)
        table, rows = gram(sample.X, sample.X, scheme.kernel, scheme.gamma), range(len(sample.y))
        members, signs = [], sample.signs
        for number in range(scheme.permutations):
            updated = np.flatnonzero(scheme.train(table, signs, tuple(rows), number))
            members.append({Voter(tuple(updated.tolist()), (number,)): 1.0})
        vote = mixed((member, 1) for member in members)
        return (optimised(vote, sample, members) if self.weights == "optimal" else vote).items()
