"""scikit-learn's SVM as a sample-compression learner (Section 5)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.compression.posterior import Member
from scbounds.compression.schemes.svc import SVCScheme
from scbounds.compression.voter import Voter
from scbounds.learners import options
from scbounds.learners.base import Learner, Search
from scbounds.learners.errors import check_rows
from scbounds.search.sample import Sample
from scbounds.support.arrays import Floats, Signs
from scbounds.support.distance import gram

MAX_ROWS = 6_000


class CompressedSVC(Learner):
    """An SVM whose compression set is its support vectors.

    Every training error is a support vector, so on noisy data expect a certificate near 1.
    Every option counts as fixed before seeing the data.

    Parameters
    ----------
    C : float
    kernel : {"rbf", "linear"}
    gamma : "pilot" or float
        The RBF kernel is exp(−gamma·d²). "pilot" takes 1 / d² at the median distance between
        `pilot_size` random rows, which the bound leaves out.
    pilot_size : int
    random_state : int or None
        Seed of the pilot rows. None draws a fresh one.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    seed_ : int

    Examples
    --------
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> CompressedSVC(random_state=0).fit(X, y).predict([[3], [180]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        *,
        C: float = 10.0,
        kernel: str = "rbf",
        gamma: str | float = "pilot",
        pilot_size: int = 10,
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.pilot_size = pilot_size
        self.random_state = random_state

    def _pilot_size(self) -> int:
        return options.kernel_pilot_size(self.kernel, self.gamma, self.pilot_size)

    def _search(self, sample: Sample) -> "SVCSearch":
        gamma = options.kernel_gamma(self.gamma, sample)
        scheme = SVCScheme(self.kernel, gamma, options.positive("C", self.C))
        check_rows(len(sample.y), MAX_ROWS)
        return SVCSearch(gram(sample.X, sample.X, self.kernel, gamma), sample.y, scheme)


@dataclass
class SVCSearch(Search):
    table: Floats
    y: Signs
    scheme: SVCScheme

    def members(self, counts: Floats) -> list[Member]:
        return [{self.weak_voter(bag): 1.0} for bag in counts]

    def weak_voter(self, weights: Floats) -> Voter:
        bag = np.flatnonzero(weights)
        # With a mean of 1, the weights leave C its meaning.
        scaled = weights[bag] * len(weights) / weights.sum()
        support = self.scheme.train(self.table[np.ix_(bag, bag)], self.y[bag], scaled)[0]
        return Voter(tuple(np.sort(bag[support]).tolist()), ())
