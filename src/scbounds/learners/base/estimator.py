"""What every learner shares. `fit` hands a method and a search to the kernel.

The estimator keeps the `FittedModel` that comes back, and its other methods are views of it.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from scbounds.bounds.checks import check_choice
from scbounds.core.model import FittedModel, HasFittedModel
from scbounds.core.own_rows import Rows, TrainingSet
from scbounds.core.posterior import Proposal
from scbounds.core.training import Training
from scbounds.core.vote import Ballots
from scbounds.learners.base.learner_options import LearnerOptions
from scbounds.tables.classes import as_labels
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.drift import drift_signs
from scbounds.tables.hazards.frames import check_same_order
from scbounds.tables.hazards.notes import frame_notes
from scbounds.tables.inputs import as_table, read_typed, show_columns
from scbounds.tables.narrowed import Narrowed
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats, Indices, Labels
from scbounds.utils.randomness import resolve_seed, stream
from scbounds.utils.records import Record
from scbounds.utils.warning import quiet, warn


class Estimator(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier whose `score` takes labels of any type."""

    is_binary = True
    # A search with routing must keep the groups for its folds.
    __metadata_request__fit: ClassVar[dict[str, Any]] = {"groups": UNUSED}

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows that `predict` gets right. It is an estimate, and no guarantee.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The rows to predict.
        y : array-like of shape (rows,)
            Their true labels, also those that scikit-learn's metrics would not take as classes.
        sample_weight : array-like of shape (rows,), default=None
            How much each row counts. None counts all alike.

        Returns
        -------
        float
        """
        with quiet():
            predicted, labels = self.predict(X), as_labels(y)
        check_consistent_length(predicted, labels, sample_weight)
        return float(np.average(predicted == labels, weights=sample_weight))  # type: ignore[arg-type]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self.is_binary
        return tags


class Certifiable(HasFittedModel, LearnerOptions, Estimator):
    """An estimator that `certify` and `save` take."""

    _fitted: FittedModel
    # The copy that searched, for a study of what it found on the way.
    _searcher: Any

    @abstractmethod
    def propose(self, offer: Any) -> Proposal:
        """Search for voters and weights. A mistake can only give a poor bound, or an error."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, *, groups: ArrayLike | None = None, **others: Any
    ) -> Self:
        """Learn a posterior, and rebuild its voters.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Independent rows, to which nothing has been fitted, not even a scaler.
        y : array-like of shape (rows,)
            Labels of any one type, with none missing.
        groups : None, default=None
            This learner needs one row for each subject, and its error says how to draw them.
        **others : none
            Refused, with the reason. In particular, rows take no weights.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If an option is out of range, or the learner cannot take these rows or labels.
        """
        refuse_others(others)
        return self.fit_model(X, y, groups)

    def predict(self, X: ArrayLike, *, on_drift: str = "raise") -> NDArray[Any]:
        """The label of the weighted vote, which is what the default certificate is about.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,)

        Raises
        ------
        ValueError
            If a column that the model reads is far from the training table in its values,
            categories or gaps.
        """
        return self.ask(X, on_drift, lambda model, rows: model.classes[model.decide(rows)])

    @property
    def compression_indices_(self) -> list[Indices]:
        """For each voter the rows that define it, as positions in the X that `fit` got."""
        if (found := self.__fitted_model__().compression_sets()) is None:
            raise AttributeError("A posterior in closed form does not list its voters.")
        return found

    @property
    def voter_weights_(self) -> Floats:
        """The posterior Q: each listed voter's weight. They sum to 1."""
        return np.array(self.__fitted_model__().posterior.weights[: len(self.compression_indices_)])

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in vars(self)

    def __fitted_model__(self) -> FittedModel:
        check_is_fitted(self)
        return self._fitted

    def fit_model(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Self:
        """The work of `fit`, once its further arguments have been checked."""
        # A fit that fails must not leave the previous model behind.
        self.__dict__.pop("_fitted", None)
        seeded = self._with_seed()
        method = seeded.make_method()
        with quiet() as is_outermost:
            training = Training.read(method.reader, method.classes, X, y, groups)
            if is_outermost:
                check_input(X, y, groups, training)
                self.check_classes(training.classes)
            # A copy searches, so that nothing from these rows can reach the options of a later fit.
            searcher = clone(seeded)
            model, data = FittedModel.fit(method, seeded, training, searcher.propose)
            model = model.with_notes(searcher.take_notes(model, data.copy()))
            self._searcher = searcher
            return self.adopt(model)

    def adopt(self, model: FittedModel) -> Self:
        """Take this model as the fitted one."""
        self._fitted, self.classes_ = model, model.classes
        show_columns(self, model.column_types)
        if self._has_seed():
            self.seed_ = model.method.seed
        return self

    def _has_seed(self) -> bool:
        return "random_state" in vars(self)

    def _with_seed(self) -> Self:
        """An unfitted copy in which the seed is a number."""
        options = clone(self)
        if self._has_seed():
            options.random_state = resolve_seed(self.given_seed())
        return options

    def given_seed(self) -> Any:
        """The `random_state` that the fit is to use."""
        return self.random_state if self._has_seed() else 0

    def take_notes(self, model: FittedModel, data: TrainingSet) -> Record:
        """What `describe` says about the training rows. It is saved, and `verify` checks it."""
        return {}

    def takes_many_classes(self) -> bool:
        return bool(get_tags(self).classifier_tags.multi_class)

    def check_classes(self, classes: Labels) -> None:
        """Refuse options that would not do, on these classes, what a user takes them to."""

    def ask(self, X: Any, on_drift: str, question: Callable[[FittedModel, Rows], Any]) -> Any:
        """Read new rows, stop if they are unlike the training rows, and put the question."""
        model = self.__fitted_model__()
        with quiet() as is_outermost:
            if part := _narrowed(model, X):
                given, column_types = read_typed(X[part.column_types.names], part.column_types)
                rows = model.rows(part.widened(given))
            else:
                rows = given = model.rows(X)
                column_types = model.column_types
            if stops_on_drift(on_drift) and is_outermost:
                check_drift(given, column_types, None if part else model.vote.columns_read())
            return question(model, rows)

    def ballots(self, X: ArrayLike, on_drift: str) -> Ballots:
        """The weight that votes for each class on each row."""
        return self.ask(X, on_drift, lambda model, rows: model.vote.ballots(rows))

    def gibbs_draws(self, X: ArrayLike, random_state: Any) -> np.random.Generator:
        """The generator that draws a voter for each row.

        The bound needs a fresh draw for each case, so a seed must not repeat on other rows.
        """
        return stream(resolve_seed(random_state), f"gibbs {joblib.hash(X)}")


def _narrowed(model: FittedModel, X: Any) -> Narrowed | None:
    """How to read a frame that holds just the columns that the model reads, if X is one.

    Any other set of columns is likely a slip.
    """
    if not isinstance(X, pd.DataFrame) or X.shape[1] >= model.column_types.width:
        return None
    part = model.narrowed(lambda name: False)
    return part if part and {*X.columns} == {*(part.column_types.names or ())} else None


def refuse_others(arguments: dict[str, Any]) -> None:
    """Refuse any further argument to `fit`.

    `fit` has no parameter for weights, since scikit-learn would then take it to use them.
    """
    if "sample_weight" in arguments:
        raise TypeError(
            "fit takes no sample_weight, since a certificate counts every row alike, as new cases "
            "will come. To make one class count more, set miss_cost on CertifiedClassifier or "
            "RuleClassifier."
        )
    if arguments:
        raise TypeError(f"fit got an unexpected keyword argument {min(arguments)!r}.")


def check_input(X: Any, y: Any, groups: Any, training: Training) -> None:
    """Refuse rows and labels that are in different orders, and warn of text that may be misread."""
    check_same_order(X=X, y=y, groups=groups)
    # The command line passes cells, and has said already how it read them.
    if not isinstance(X, Table) and isinstance(training.rows, Table):
        warn(frame_notes(training.rows, training.groups))


def stops_on_drift(on_drift: str) -> bool:
    """Check the option `on_drift`, and say whether it asks to stop."""
    check_choice("on_drift", on_drift, ("raise", "ignore"))
    return on_drift == "raise"


def check_drift(rows: Rows, column_types: ColumnTypes, read: set[int] | None) -> None:
    """Stop if a column in `read` is far from the training table. None stands for all columns."""
    cells = as_table(rows, column_types)
    if cells is not None and (signs := drift_signs(cells, column_types, read)):
        raise HazardError(
            f"{' '.join(signs)} The certificate does not cover such rows. To predict all the same, "
            "pass on_drift='ignore'."
        )
