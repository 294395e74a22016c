"""AdaBoost by reweighting (Section 5)."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from scbounds.bounds.own import OwnWeights
from scbounds.learners.ensembles.ensemble import Ensemble
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.plugin import (
    ABSTAIN,
    Floats,
    Learner,
    Member,
    RandomScheme,
    Sample,
    Search,
    Voter,
    reconstruct,
)

# The search gets whole-number weights. Their sums are exact, so equally good voters tie
# exactly and the same one wins on every machine.
RESOLUTION = 2.0**32
# An advantage this small is the rounding of a weighted error of 1/2.
NO_ADVANTAGE = 1e-9


class Boosting(Ensemble):
    """AdaBoost, with its normalised coefficients as the posterior.

    Each round adds the learner's voter of least weighted error: one machine, or one ball of
    an RCE network. Boosting stops early when that voter is no better than chance, or perfect.

    Parameters
    ----------
    estimator : a base learner of this package, default=None
        None is the weak ``SetCoveringMachine(penalty=1, max_rules=2)``. A learner that
        you pass keeps its own settings, so keep it weak.
    n_estimators : int, default=100
        The largest number of rounds.
    weights : {"adaboost", "optimal"} or function, default="adaboost"
        "optimal" reweights the voters to minimise the bound at δ = 0.05, where it is never
        worse than AdaBoost's weights, uniform ones or, but for RCE networks, the best member.
        A function is called as ``weights(evidence)``, with the `Evidence` of the distinct voters
        under AdaBoost's weights, and returns a weight for each. Every bound holds for any weights.
    bound : str or None, default=None
        An extension to use in place of the paper's bound, as the default certificate and for
        "optimal": "tandem", "c_bound", "factor_two_maurer", "factor_two_catoni" or "committee".
        Not for RCE networks or PAC-Bayes SCMs.
    random_state : int or None, default=None
        Seed of the learner's pilot rows, if it has any. None takes the learner's, or a fresh one.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted. There are two, unless the learner is an `RCENetwork`.
    n_estimators_ : int
        The number of rounds that added a voter.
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
    >>> from scbounds import Boosting
    >>> X, y = [[t] for t in range(60)], [t // 10 % 2 for t in range(60)]
    >>> Boosting(n_estimators=20).fit(X, y).score(X, y)
    1.0
    """

    _own_weights = "adaboost"

    def __init__(
        self,
        estimator: Learner | None = None,
        *,
        n_estimators: int = 100,
        weights: str | OwnWeights = "adaboost",
        bound: str | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.weights = weights
        self.bound = bound
        self.random_state = random_state

    def _default_learner(self) -> Learner:
        return SetCoveringMachine(penalty=1, max_rules=2)

    def _grow(self, search: Search, sample: Sample) -> Iterator[tuple[Member, float]]:
        m = len(sample.y)
        weights = np.full(m, 1 / m)
        for round_number in range(self.n_estimators):
            voter = search.weak_voter(np.maximum(np.round(weights * RESOLUTION), 1))
            agreement = _agreement(voter, sample)
            answers = np.abs(agreement) if search.scheme.abstains else 1.0
            right = _sum(weights * (answers + agreement)) / 2
            wrong = _sum(weights * (answers - agreement)) / 2
            if right - wrong <= NO_ADVANTAGE * (right + wrong):
                if round_number == 0:
                    yield {voter: 1.0}, 1.0
                return
            smoothing = 1 / m if search.scheme.abstains or wrong == 0 else 0.0
            coefficient = math.log((right + smoothing) / (wrong + smoothing)) / 2
            yield {voter: 1.0}, coefficient
            if (agreement == 1).all():
                return
            weights = weights * np.exp(-coefficient * agreement)
            weights /= _sum(weights)


def _agreement(voter: Voter, sample: Sample) -> Floats:
    """For each row +1 where the voter is right, −1 where it is wrong, and 0 where it abstains."""
    classifier = reconstruct(sample.scheme, voter, sample.X, sample.y)
    if isinstance(sample.scheme, RandomScheme):
        return sample.signs * classifier.mean_sign(sample.X)
    labels = np.asarray(classifier.predict(sample.X))
    return np.where(labels == sample.y, 1.0, -1.0) * (labels != ABSTAIN)


def _sum(values: Floats) -> float:
    """Rounded once, and so the same on every machine."""
    return math.fsum(values.tolist())
