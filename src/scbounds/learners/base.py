"""What every learner and ensemble shares: validation, and prediction by rebuilt voters."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from scbounds.compression.posterior import ListedPosterior, Member, Posterior
from scbounds.compression.vote import Tally
from scbounds.compression.voter import Scheme, Voter
from scbounds.learners.validation import (
    OTHER_ROWS,
    ROWS,
    as_labels,
    check_scale,
    digest,
    to_signs,
    two_classes,
)
from scbounds.search.sample import Sample, set_aside
from scbounds.support.arrays import Flags, Floats, Signs
from scbounds.support.randomness import resolve_seed, stream

# One deterministic voter, a vote, or a vote of voters that abstain.
Kind = Literal["single", "vote", "abstaining"]
DEFAULT_BOUNDS = {"single": "binomial_tail", "vote": "factor_two", "abstaining": "corollary12"}


class Classifier(ClassifierMixin, BaseEstimator):
    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy, also for labels that scikit-learn's metrics would not take as classes."""
        predicted, labels = self.predict(X), as_labels(y)
        check_consistent_length(predicted, labels, sample_weight)
        return float(np.average(predicted == labels, weights=sample_weight))  # type: ignore[arg-type]


class BinaryClassifier(Classifier):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class CompressedClassifier(BinaryClassifier, ABC):
    """A classifier that is a posterior over sample-compressed voters."""

    @abstractmethod
    def _kind(self) -> Kind:
        """Set by the options and never by the data. It picks the default bound."""

    @abstractmethod
    def _learn(self, sample: Sample) -> Posterior: ...

    def _default_bound(self) -> str:
        return DEFAULT_BOUNDS[self._kind()]

    def _pilot_size(self) -> int:
        """How many rows to set aside for constants that reconstruction needs."""
        return 0

    def _choose_seed(self) -> int:
        if not hasattr(self, "random_state"):
            return 0  # Nothing is drawn.
        self.seed_ = resolve_seed(self.random_state)
        return self.seed_

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on independent rows with finite numeric features and any two labels."""
        # A fit that fails must not leave the previous model behind new metadata.
        self.__dict__.pop("_vote", None)
        labels = as_labels(y)
        rows = validate_data(self, X, **ROWS)
        check_consistent_length(rows, labels)
        check_scale(rows)
        self.classes_ = two_classes(labels)
        signs = to_signs(labels, self.classes_)
        sample = set_aside(rows, signs, self._pilot_size(), self._choose_seed())
        self._posterior = self._learn(sample)
        self._digest = digest(rows, signs)
        self._vote = self._posterior.vote(rows, signs)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of the weighted vote. Ties go to the larger training class."""
        tally = self._tally(X)
        return self._labels(self._vote.decide(tally))

    @available_if(lambda self: self._kind() != "single")
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the votes cast, which is not a calibrated probability.

        Where the vote ties, these are the classes' shares of the training rows.
        """
        tally = self._tally(X)
        share = self._vote.share(tally)
        return np.column_stack([1 - share, share])

    def predict_gibbs(self, X: ArrayLike, random_state: Any = None) -> NDArray[Any]:
        """Predict as the Gibbs classifier, with a voter drawn afresh for each row.

        If voters may abstain, the result is a masked array, masked where they did. Under the
        mask are coin flips, which cost what Corollary 11 charges at ``abstain_cost=0.5``.
        """
        tally = self._tally(X)
        rng = stream(resolve_seed(random_state), "gibbs")
        drawn = tally.draw(rng)
        labels = self._labels(np.where(drawn == 0, rng.choice([-1, 1], len(drawn)), drawn))
        return np.ma.masked_array(labels, drawn == 0) if self._vote.abstains else labels

    @available_if(lambda self: self._kind() == "abstaining")
    def abstains(self, X: ArrayLike) -> Flags:
        """True where no ball speaks or the balls tie, so that `predict` only guesses."""
        return self._tally(X).ties

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_vote")

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **ROWS)

    def _tally(self, X: ArrayLike) -> Tally:
        rows = self._rows(X)
        return self._vote.tally(rows)

    def _labels(self, signs: Signs) -> NDArray[Any]:
        return self.classes_[(signs > 0).astype(np.intp)]

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Signs]:
        """X and y as `fit` saw them, or an error if they are any other rows."""
        rows, signs = self._rows(X), to_signs(as_labels(y), self.classes_)
        if digest(rows, signs) != self._digest:
            raise ValueError(OTHER_ROWS)
        return rows, signs


class Search(ABC):
    """A learner's working state on one sample, shared by all members of an ensemble.

    Weights are whole numbers, one per row of that sample. They steer the search only.
    """

    scheme: Scheme

    @abstractmethod
    def members(self, counts: Floats) -> Sequence[Member]:
        """Run the learner once for each row of `counts`. Rows counted 0 are not in the bag."""

    @abstractmethod
    def weak_voter(self, weights: Floats) -> Voter:
        """The voter for one round of boosting."""


class Learner(CompressedClassifier):
    """A base learner, which ensembles can bag and boost."""

    @abstractmethod
    def _search(self, sample: Sample) -> Search: ...

    def _kind(self) -> Kind:
        return "single"

    def _learn(self, sample: Sample) -> Posterior:
        search = self._search(sample)
        (member,) = search.members(np.ones((1, len(sample.y))))
        return ListedPosterior.merge(search.scheme, member.items(), sample.pilot)
