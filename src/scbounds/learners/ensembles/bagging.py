"""Bagging (Section 5)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from scbounds.bounds.own import OwnWeights
from scbounds.learners.ensembles.ensemble import Ensemble
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.plugin import Learner, Member, Proposal, Sample, Search, options, stream

# Bags times rows held at once: 128 MB.
MOST_COUNTS = 2**24


class Bagging(Ensemble):
    """A vote of one learner, run on bootstrap samples.

    A bootstrap sample only reweights the search. Compression sets index the original
    sample, and errors are counted on all of it.

    Parameters
    ----------
    estimator : a base learner of this package, default=None
        The unfitted learner. None is ``SetCoveringMachine()``.
    n_estimators : int, default=100
        The number of bootstrap samples.
    weights : {"uniform", "optimal"} or function, default="uniform"
        "optimal" reweights the voters to minimise the bound at δ = 0.05, where it is never
        worse than uniform weights or, but for RCE networks, the best member alone.
        A function is called as ``weights(evidence)``, with the `Evidence` of the distinct voters
        under the bags' weights, and returns a weight for each. Every bound holds for any weights.
    bound : str or None, default=None
        An extension to use in place of the paper's bound, as the default certificate and for
        "optimal": "tandem", "c_bound", "factor_two_maurer", "factor_two_catoni" or "committee".
        Not for RCE networks or PAC-Bayes SCMs.
    random_state : int or None, default=None
        Seed of the bags and of any pilot rows. None takes the learner's, or a fresh one.
    n_jobs : int or None, default=None
        Threads for the learner's search, unless it names its own; −1 is one for each core.
        The model does not depend on it. `CompressedSVC` uses one.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted. There are two, unless the learner is an `RCENetwork`.
    n_estimators_ : int
        The number of members.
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
    >>> from scbounds import Bagging, SetCoveringMachine
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = Bagging(SetCoveringMachine(), n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict([[3], [180]]).tolist()
    [0, 1]
    """

    _own_weights = "uniform"

    def __init__(
        self,
        estimator: Learner | None = None,
        *,
        n_estimators: int = 100,
        weights: str | OwnWeights = "uniform",
        bound: str | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.weights = weights
        self.bound = bound
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _default_learner(self) -> Learner:
        return SetCoveringMachine()

    def learn(self, sample: Sample) -> Proposal:
        return super().learn(replace(sample, threads=options.threads(self.n_jobs)))

    def _grow(self, search: Search, sample: Sample) -> Iterator[tuple[Member, float]]:
        rng, m = stream(sample.seed, "bootstrap"), len(sample.y)
        at_once = max(1, MOST_COUNTS // m)
        for first in range(0, self.n_estimators, at_once):
            bags = np.empty((min(at_once, self.n_estimators - first), m))
            for bag in bags:
                bag[:] = np.bincount(rng.integers(m, size=m), minlength=m)
            yield from ((member, 1.0) for member in search.members(bags))
