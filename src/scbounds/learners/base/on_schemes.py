"""What the paper's learners share: voters that are rebuilt from a few rows."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from scbounds.core.compression import Compression, Sample
from scbounds.core.method import Kind, Method
from scbounds.core.model import FittedModel
from scbounds.core.posterior import Proposal
from scbounds.core.scheme import Scheme
from scbounds.learners.base.estimator import Certifiable
from scbounds.learners.base.search import Search, merged
from scbounds.tables.inputs import read_numbers, read_packed
from scbounds.utils.arrays import Flags, Floats, Labels

DEFAULT_BOUNDS = {"single": "binomial_tail", "vote": "factor_two", "abstaining": "corollary12"}


class CompressedClassifier(Certifiable):
    """A classifier that is a posterior over sample-compressed voters."""

    @abstractmethod
    def kind(self) -> Kind:
        """Whether the model is one voter, a vote, or a vote of voters that abstain.

        The options alone set it, and never the data, since it picks the default bound.
        """

    @abstractmethod
    def scheme_type(self) -> type[Scheme]:
        """The class of the scheme, which tells a model file what it may hold."""

    @abstractmethod
    def make_scheme(self, pilot_rows: Floats) -> Scheme:
        """Make the scheme. It may take constants from the pilot rows, and from no other."""

    @abstractmethod
    def learn(self, sample: Sample) -> Proposal:
        """Search the sample, and give voters with their weights."""

    def count_pilot_rows(self) -> int:
        """How many rows to set aside for constants that reconstruction needs."""
        return 0

    def reads_columns(self) -> bool:
        """Whether the voters read single columns of any table, and not distances between rows."""
        return False

    @available_if(lambda self: self.kind() == "single")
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
        return self.ask(X, on_drift, lambda model, rows: model.vote.scores(rows))

    @available_if(lambda self: self.kind() != "single")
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
        return self.ask(X, on_drift, FittedModel.shares)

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
        ends = self.ballots(X, on_drift).weights[::-1].cumsum(axis=0)
        classes, rows = ends.shape
        rng = self.gibbs_draws(X, random_state)
        u = rng.random(rows)
        silent, drawn = u >= ends[-1], (u < ends).sum(axis=0) - 1
        labels = self._fitted.classes[np.where(silent, rng.choice(classes, rows), drawn)]
        return np.ma.masked_array(labels, silent) if self._fitted.vote.abstains else labels

    @available_if(lambda self: self.kind() == "abstaining")
    def abstains(self, X: ArrayLike, *, on_drift: str = "raise") -> Flags:
        """Where no ball holds the row or the balls tie, so that `predict` only guesses.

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
        return self.ballots(X, on_drift).ties

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.kind() == "abstaining"
        inputs = tags.input_tags
        inputs.allow_nan = inputs.sparse = inputs.string = self.reads_columns()
        return tags

    def default_bound(self) -> str:
        """The bound that `certify` gives unless it is asked for another."""
        return DEFAULT_BOUNDS[self.kind()]

    def make_method(self) -> Method:
        return Compression(
            reader=read_packed if self.reads_columns() else read_numbers,
            kind=self.kind(),
            bound=self.default_bound(),
            seed=self.given_seed(),
            scheme_type=self.scheme_type(),
            make_scheme=self.make_scheme,
            pilot_size=self.count_pilot_rows(),
        )

    def propose(self, offer: Sample) -> Proposal:
        return self.learn(offer)


class Learner(CompressedClassifier):
    """A base learner, which ensembles can bag and boost."""

    @abstractmethod
    def make_search(self, sample: Sample) -> Search:
        """Prepare a search on this sample, which an ensemble's members share."""

    def kind(self) -> Kind:
        return "single"

    def learn(self, sample: Sample) -> Proposal:
        (member,) = self.make_search(sample).members(np.ones((1, len(sample.y))))
        return merged(member.items()).items()


def search_of(learner: Learner, X: Floats, y: Labels) -> Search:
    """A learner's search on its own, for studies of how it chooses. It has no pilot rows."""
    return learner.make_search(
        Sample(X, np.maximum(y, 0).astype(np.int64), learner.make_scheme(X[:0]), seed=0)
    )
