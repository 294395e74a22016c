"""Extension: a certified vote of any scikit-learn classifiers."""

import copy
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags, get_tags

from scbounds.bounds.checks import check_choice, is_number
from scbounds.bounds.own import OwnWeights, own_weights
from scbounds.bounds.registry import BOUNDS, VOTE_BOUNDS
from scbounds.learners.menu.scheme import Menu
from scbounds.plugin import (
    Candidates,
    Estimators,
    FittedEstimator,
    Floats,
    Labels,
    Method,
    Proposal,
    SubsetClassifier,
    Subsets,
    check_paired,
    fitted_model,
    options,
    read_for_estimator,
    read_for_menu,
    vote_weights,
)


class Subsampling(SubsetClassifier):
    """Voters fitted on random subsets of the rows, and tested on the others. An extension.

    Subsets come from the seed alone, so the bound pays only for a voter's number. Whatever a
    clone does with its own rows is free: scaling, encoding, even a grid search.

    Parameters
    ----------
    estimators : a classifier or pipeline, a list of them, or "menu", default=None
        Unfitted, and fixed before seeing the data. The default, a randomised decision tree,
        gives a certified random forest. "menu" takes the voters of `CertifiedClassifier`, with
        their own sizes, number and prior. Each clone gets a seed of its own.
    sizes : float, int or a list of them, default=0.5
        A fraction of the rows in (0, 1), or a number of rows.
    pool : float, int or None, default=None
        Draw all subsets from one random pool of this size, which `sizes` must not exceed. No voter
        then reads the other rows, as "dirichlet_margin" requires. None draws from all rows.
    n_estimators : int, default=100
        The number of voters. They take the estimators in turn, and then the next size.
    voting : {"vote", "best"}, default="vote"
        Predict by weighted vote, or with the voter of least binomial tail bound. One voter and
        "best" give the hold-out bound.
    bound : str, default="factor_two_catoni"
        The vote's default bound: "factor_two_catoni", "committee", "tandem", "c_bound",
        "chebyshev_cantelli", "split_kl", "factor_two_maurer", "factor_two" or, with a `pool`,
        "dirichlet_margin".
    weights : {"optimal", "uniform"} or function, default="optimal"
        "optimal" minimises that bound at δ = 0.05.
        A function is called as ``weights(evidence)``, with the `Evidence` of the distinct voters
        under uniform weights, and returns a weight for each. Every bound holds for any weights.
    max_weight : float in (0, 1], default=1 / 3
        The most "optimal" weight for one voter, or 1 / n_estimators if that is more.
    miss_cost : float, default=1.0
        With "best" and two classes, what missing a positive row costs against 1 for
        a false alarm. It steers the choice, and moves the thresholds of the voters of "menu".
    positive : label or None, default=None
        The class whose errors are misses. None needs labels that show it, such as 0 and 1.
    n_jobs : int or None, default=None
        Processes, or threads for the package's own models. The model does not depend on it.
    random_state : int or None, default=None
        None draws a fresh seed. It is not a parameter to tune.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    estimator_ : estimator
        With "best" and estimators of your own: a copy of the chosen, fitted clone.
    weights_ : ndarray
        The weight of each voter; 0 for those that were dropped.
    effective_voters_ : float
        1 / Σ weight².
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    References
    ----------
    The manual's page of proofs has the proofs.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from scbounds import Subsampling, certify
    >>> X, y = load_iris(return_X_y=True)
    >>> forest = Subsampling(n_estimators=20, bound="tandem", random_state=0).fit(X, y)
    >>> forest.predict(X[[0, 60, 120]]).tolist(), certify(forest, X, y).bound
    ([0, 1, 2], 'tandem')
    """

    def __init__(
        self,
        estimators: Any = None,
        *,
        sizes: float | Sequence[float] = 0.5,
        pool: float | None = None,
        n_estimators: int = 100,
        voting: str = "vote",
        bound: str = "factor_two_catoni",
        weights: str | OwnWeights = "optimal",
        max_weight: float = 1 / 3,
        miss_cost: float = 1.0,
        positive: Any = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimators = estimators
        self.sizes = sizes
        self.pool = pool
        self.n_estimators = n_estimators
        self.voting = voting
        self.bound = bound
        self.weights = weights
        self.max_weight = max_weight
        self.miss_cost = miss_cost
        self.positive = positive
        self.n_jobs = n_jobs
        self.random_state = random_state

    def predict_gibbs(
        self, X: ArrayLike, random_state: Any = None, *, on_drift: str = "raise"
    ) -> NDArray[Any]:
        """Predict as the Gibbs classifier, with a voter drawn afresh for each row.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        random_state : int, Generator or None, default=None
            The source of the draws. None is a fresh one. An integer repeats the draws on the same
            X, and gives others on any other.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,)
        """
        totals = self.ballots(X, on_drift).weights.T.cumsum(axis=1)
        drawn = self.gibbs_draws(X, random_state).random((len(totals), 1))
        return fitted_model(self).classes[(drawn * totals[:, -1:] < totals).argmax(axis=1)]

    @property
    def weights_(self) -> Floats:
        posterior, method = fitted_model(self).posterior, cast(Subsets, fitted_model(self).method)
        weights = np.zeros(len(method.scheme.subsets(posterior.constants["rows"])))
        weights[[number for _, (number,) in posterior.voters]] = posterior.weights
        return weights

    @property
    def estimator_(self) -> Any:
        model = fitted_model(self)
        voter = model.vote.classifiers[0].model
        if model.method.kind != "single" or not isinstance(voter, FittedEstimator):
            raise AttributeError(
                "estimator_ needs voting='best', estimators of your own, and a chosen subset that "
                "holds more than one class."
            )
        # A copy, so that nothing done to it can change what is certified.
        return copy.deepcopy(voter.estimator)

    @property
    def effective_voters_(self) -> float:
        return float(1 / (self.voter_weights_**2).sum())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        parts = [part for part in self._estimators() if hasattr(part, "__sklearn_tags__")]
        tags.input_tags.allow_nan = all(get_tags(part).input_tags.allow_nan for part in parts)
        tags.input_tags.sparse = bool(parts) and all(get_tags(p).input_tags.sparse for p in parts)
        kinds = filter(None, (get_tags(part).classifier_tags for part in parts))
        tags.classifier_tags.multi_class = all(kind.multi_class for kind in kinds)
        return tags

    def check_classes(self, classes: Labels) -> None:
        if self.miss_cost != 1 and not self.has_own_models() and self.n_estimators == 1:
            raise ValueError(
                "miss_cost only steers the choice among your voters, and there is just one, so it "
                "would do nothing. Give the estimator class weights, or use CertifiedThreshold "
                "with max_miss_rate."
            )
        super().check_classes(classes)

    def has_own_models(self) -> bool:
        return isinstance(self.estimators, str) and self.estimators == "menu"

    def has_one_voter(self) -> bool:
        return self.voting == "best"

    def has_shares(self) -> bool:
        if self.voting != "best" or self.has_own_models():
            return True
        return all(hasattr(estimator, "predict_proba") for estimator in self._estimators())

    def _estimators(self) -> list[Any]:
        if self.estimators is None:
            return [DecisionTreeClassifier(max_features="sqrt")]
        return _listed(self.estimators)

    def make_method(self) -> Method:
        self._check_options()
        common = self.method_options(read_for_menu if self.has_own_models() else read_for_estimator)
        if self.voting == "vote":
            common |= {"kind": "vote", "bound": self.bound}
        if self.has_own_models():
            return Subsets(**common, scheme=Menu())
        count = options.count("n_estimators", self.n_estimators, 1)
        if BOUNDS[common["bound"]].on_pairs:
            check_paired(count)
        estimators, sizes = tuple(self._estimators()), tuple(_listed(self.sizes))
        return Subsets(**common, scheme=Estimators(estimators, sizes, count, self.pool))

    def _check_options(self) -> None:
        check_choice("voting", self.voting, ("vote", "best"))
        check_choice("bound", self.bound, (*VOTE_BOUNDS, "dirichlet_margin"))
        if self.pool is not None and self.has_own_models():
            raise ValueError("The menu draws its subsets from all rows, so it takes no pool.")
        if self.pool is None and BOUNDS[self.bound].on_pool:
            raise ValueError(
                f"{self.bound} needs rows that no voter reads. Pass a pool, such as pool=0.5, with "
                "estimators other than the menu."
            )
        if callable(self.weights) and self.voting == "best":
            raise ValueError("A function for the weights needs a vote. Pass voting='vote'.")
        if not (is_number(self.max_weight) and 0 < self.max_weight <= 1):
            raise ValueError(f"max_weight must be a number in (0, 1], got {self.max_weight!r}.")
        if self.voting == "vote" and self.miss_cost != 1:
            raise ValueError("miss_cost steers the choice of one voter. Pass voting='best'.")

    def propose(self, offer: Candidates) -> Proposal:
        # Checked only in a fit, since a model file holds just the name of a user's function.
        options.weights(self.weights, ("optimal", "uniform"))
        if self.voting == "best":
            return super().propose(offer)
        mistakes = offer.mistakes()
        uniform = np.ones(len(mistakes.log_priors))
        if callable(self.weights):
            return enumerate(own_weights(self.weights, mistakes.counts().evidence(uniform)))
        if self.weights == "uniform":
            return enumerate(uniform)
        return enumerate(vote_weights(mistakes, self.bound, self.max_weight))


def _listed(value: Any) -> list[Any]:
    several = isinstance(value, list | tuple | np.ndarray) and len(value)
    return list(value) if several else [value]
