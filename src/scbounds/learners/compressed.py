"""What the paper's learners share: voters that are rebuilt from a few rows."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from scbounds.compression.listed import ListedPosterior
from scbounds.compression.posterior import Posterior, Proposal
from scbounds.compression.voter import Scheme
from scbounds.learners.base import Certifiable
from scbounds.model.fitted import FittedModel
from scbounds.model.plan import Kind, Plan, Sample, SchemePlan
from scbounds.search.base import Search
from scbounds.tables.forms import COLUMNS, NUMBERS
from scbounds.utils.arrays import Flags, Floats, Signs

DEFAULT_BOUNDS = {"single": "binomial_tail", "vote": "factor_two", "abstaining": "corollary12"}


class CompressedClassifier(Certifiable):
    """A classifier that is a posterior over sample-compressed voters."""

    @abstractmethod
    def _kind(self) -> Kind:
        """Set by the options and never by the data. It picks the default bound."""

    def _scheme(self, pilot_rows: Floats) -> Scheme:
        """The reconstruction function and its prior. Any constant from data is the pilot rows'."""
        raise NotImplementedError("A learner needs a scheme, or else a plan of its own.")

    @abstractmethod
    def _learn(self, sample: Sample) -> Posterior: ...

    def _pilot_size(self) -> int:
        """How many rows to set aside for constants that reconstruction needs."""
        return 0

    def _by_columns(self) -> bool:
        """Whether the voters read single columns of any table, and not distances between rows."""
        return False

    @available_if(lambda self: self._kind() == "single")
    def decision_function(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """A score that is positive just where `predict` gives the second class.

        It is no probability. A wrapper that calibrates it or moves its threshold makes another
        classifier, which the certificate does not cover.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            As for `predict`.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self._ask(X, on_drift, lambda model, rows: model.vote.scores(rows))

    @available_if(lambda self: self._kind() != "single")
    def predict_proba(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """Each class's share of the votes cast, which is not a calibrated probability.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            As for `predict`.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows, classes)
            Where the vote ties, these are the tied classes' shares of their training rows.
        """
        return self._ask(X, on_drift, FittedModel.shares)

    def predict_gibbs(
        self, X: ArrayLike, random_state: Any = None, *, on_drift: str = "raise"
    ) -> NDArray[Any]:
        """Predict as the Gibbs classifier, with a voter drawn afresh for each row.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            As for `predict`.
        random_state : int, Generator or None, default=None
            The source of the draws. None is a fresh one. An integer repeats the draws on the same
            X, and gives others on any other.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,)
            If voters may abstain, a masked array, masked where they did. Under the mask are uniform
            guesses. Among k classes they cost what Corollary 11 charges at an `abstain_cost` of
            1 − 1/k.
        """
        # The classes share out the unit interval from the last to the first. The rest is silence.
        ends = self._tally(X, on_drift).weights[::-1].cumsum(axis=0)
        classes, rows = ends.shape
        rng = self._gibbs_draws(X, random_state)
        u = rng.random(rows)
        silent, drawn = u >= ends[-1], (u < ends).sum(axis=0) - 1
        labels = self._fitted.classes[np.where(silent, rng.choice(classes, rows), drawn)]
        return np.ma.masked_array(labels, silent) if self._fitted.vote.abstains else labels

    @available_if(lambda self: self._kind() == "abstaining")
    def abstains(self, X: ArrayLike, *, on_drift: str = "raise") -> Flags:
        """Where no ball speaks or the balls tie, so that `predict` only guesses.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            As for `predict`.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of bool, of shape (rows,)
        """
        return self._tally(X, on_drift).ties

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._kind() == "abstaining"
        inputs = tags.input_tags
        inputs.allow_nan = inputs.sparse = inputs.string = self._by_columns()
        return tags

    def _default_bound(self) -> str:
        return DEFAULT_BOUNDS[self._kind()]

    def _plan(self) -> Plan:
        return SchemePlan(
            form=COLUMNS if self._by_columns() else NUMBERS,
            kind=self._kind(),
            bound=self._default_bound(),
            seed=self._random_state(),
            scheme=self._scheme,
            pilot_size=self._pilot_size(),
        )

    def _propose(self, offer: Sample) -> Proposal:
        return self._learn(offer).proposal()


class Learner(CompressedClassifier):
    """A base learner, which ensembles can bag and boost."""

    @abstractmethod
    def _search(self, sample: Sample) -> Search: ...

    def _kind(self) -> Kind:
        return "single"

    def _learn(self, sample: Sample) -> Posterior:
        (member,) = self._search(sample).members(np.ones((1, len(sample.y))))
        return ListedPosterior.merge(sample.scheme, member.items())


def search_of(learner: Learner, X: Floats, y: Signs) -> Search:
    """A learner's search on its own, for studies of how it chooses. It has no pilot rows."""
    return learner._search(Sample(X, y, learner._scheme(X[:0]), seed=0))
