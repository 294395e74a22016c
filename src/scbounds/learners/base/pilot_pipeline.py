"""Preprocessing that keeps a certificate valid: fitted on rows that the bound leaves out."""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from scbounds.core.encoder import TableEncoder
from scbounds.core.estimator_parts import seed_hidden_parts
from scbounds.core.model import ONE_ROW_EACH, FittedModel, HasFittedModel, fitted_model
from scbounds.core.pilot import Pilot, Preprocessor, check_transformer
from scbounds.core.training import Training
from scbounds.learners.base.estimator import (
    Estimator,
    check_drift,
    check_input,
    refuse_others,
    stops_on_drift,
)
from scbounds.tables.classes import several_classes, two_classes
from scbounds.tables.inputs import show_columns
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.randomness import child_seed, resolve_seed, skipping
from scbounds.utils.warning import quiet


def _inner_has(method: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "estimator_", self.estimator), method))


class PilotPipeline(HasFittedModel, Estimator):
    """Fit a transformer on a few random rows, and a learner on the rest.

    A scaler, imputer or encoder fitted on the whole sample voids the bound. Fitted on pilot
    rows that are then left out of m, it is a constant as far as the bound is concerned.

    Parameters
    ----------
    transformer : scikit-learn transformer
        Unfitted. It must map each row on its own, and cope with values and categories that
        the pilot rows lack.
    estimator : a learner or ensemble of this package
        The unfitted learner.
    size : int, default=30
        The number of pilot rows; never more than half of the sample.
    random_state : int or None, default=None
        Seed of the draw, and of parts that have no seed of their own. None draws a fresh one.
        It is not a parameter to tune.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    transformer_, estimator_ : estimators
        The fitted clones.
    pilot_indices_ : ndarray
        The positions of the pilot rows.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    Examples
    --------
    >>> from sklearn.preprocessing import StandardScaler
    >>> from scbounds import PilotPipeline, SetCoveringMachine, certify
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = PilotPipeline(StandardScaler(), SetCoveringMachine(), random_state=0).fit(X, y)
    >>> certify(model, X, y).m
    170
    """

    def __init__(
        self, transformer: Any, estimator: Any, *, size: int = 30, random_state: Any = None
    ) -> None:
        self.transformer = transformer
        self.estimator = estimator
        self.size = size
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, *, groups: ArrayLike | None = None, **others: Any
    ) -> Self:
        """Fit on independent rows with any two labels. X may hold text and missing cells.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Whatever the transformer takes.
        y : array-like of shape (rows,)
            Labels of any one type.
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
            If the transformer's output for a row depends on other rows, which voids the bound.
        """
        refuse_others(others)
        self.__dict__.pop("estimator_", None)
        if groups is not None:
            raise ValueError(ONE_ROW_EACH)
        check_transformer(self.transformer)
        seed = resolve_seed(self.random_state)
        draw = Pilot(_seeded_clone(self.transformer, seed), self.size, seed)
        classes_of = several_classes if get_tags(self).classifier_tags.multi_class else two_classes
        with quiet() as is_outermost:
            training = Training.read(draw.read, classes_of, X, y)
            if is_outermost:
                check_input(X, y, None, training)
            preprocessor, rows, labels = Preprocessor.fit(draw, training)
            return self.adopt(preprocessor, _seeded_clone(self.estimator, seed).fit(rows, labels))

    def predict(self, X: ArrayLike, *, on_drift: str = "raise") -> NDArray[Any]:
        """The estimator's prediction on the transformed rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self._ask("predict", X, on_drift)

    @_inner_has("predict_proba")
    def predict_proba(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """The estimator's shares of the vote on the transformed rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows, 2)
        """
        return self._ask("predict_proba", X, on_drift)

    @_inner_has("decision_function")
    def decision_function(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """The estimator's scores on the transformed rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self._ask("decision_function", X, on_drift)

    @_inner_has("predict_gibbs")
    def predict_gibbs(
        self, X: ArrayLike, random_state: Any = None, *, on_drift: str = "raise"
    ) -> NDArray[Any]:
        """The estimator's Gibbs prediction on the transformed rows.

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
        return self._ask("predict_gibbs", X, on_drift, random_state)

    @_inner_has("describe")
    def describe(self) -> str:
        """The estimator's rules, with rows numbered as in `fit` and in transformed units.

        Returns
        -------
        str
        """
        check_is_fitted(self)
        try:
            names = self.transformer_.get_feature_names_out()
        except AttributeError:
            names = None
        lines = self.rule_lines(self.compression_indices_[0].tolist(), names)
        return "\n".join([*lines, "Values and distances are those after the transformer."])

    @_inner_has("explain")
    def explain(self, X: ArrayLike, *, on_drift: str = "raise") -> NDArray[Any]:
        """The rule that decides each row, with rows numbered as in `fit`.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            As for `predict`.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of str, of shape (rows,)
        """
        model = self.__fitted_model__()
        self.predict(X, on_drift=on_drift)
        return model.estimator.deciding_rules(model, model.rows(X))

    def rule_lines(self, rows: list[int], names: Any) -> list[str]:
        """The lines of `describe`, for these numbers of the rows and names of the features."""
        return self.estimator_.rule_lines(rows, names)

    @_inner_has("abstains")
    def abstains(self, X: ArrayLike, *, on_drift: str = "raise") -> Flags:
        """Where the estimator abstains on the transformed rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of bool, of shape (rows,)
        """
        return self._ask("abstains", X, on_drift)

    @property
    def compression_indices_(self) -> list[Indices]:
        """For each voter the rows that define it, as positions in the X that `fit` got."""
        return [
            skipping(self.pilot_indices_, rows) for rows in self.estimator_.compression_indices_
        ]

    @property
    def voter_weights_(self) -> Floats:
        """The estimator's posterior Q."""
        return self.estimator_.voter_weights_

    def __fitted_model__(self) -> FittedModel:
        check_is_fitted(self)
        return fitted_model(self.estimator_).with_preprocessor(self._preprocessor)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimator_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inner = get_tags(self.estimator).classifier_tags
        tags.classifier_tags.poor_score = inner.poor_score
        tags.classifier_tags.multi_class = inner.multi_class
        own = isinstance(self.transformer, TableEncoder)
        # A scaler lets gaps through, and the estimator then refuses them.
        fills = own or isinstance(self.transformer, SimpleImputer | KNNImputer)
        tags.input_tags.allow_nan, tags.input_tags.string = fills, own
        return tags

    def adopt(self, preprocessor: Preprocessor, estimator: Any) -> Self:
        """Take these parts as the fitted ones."""
        self._preprocessor = preprocessor
        self.estimator_, self.classes_ = estimator, estimator.classes_
        self.transformer_, self.pilot_indices_ = preprocessor.transformer, preprocessor.pilot
        self.seed_ = preprocessor.draw.seed
        show_columns(self, preprocessor.inputs.column_types)
        return self

    def _ask(self, method: str, X: ArrayLike, on_drift: str, *arguments: Any) -> Any:
        check_is_fitted(self)
        with quiet() as is_outermost:
            table = self._preprocessor.table(X)
            if stops_on_drift(on_drift) and is_outermost:
                check_drift(table, self._preprocessor.inputs.column_types, None)
            return getattr(self.estimator_, method)(self._preprocessor.transform(table), *arguments)


def _seeded_clone(part: Any, seed: int) -> Any:
    """So that the one recorded seed reproduces the whole fit."""
    copy = clone(part)
    seeds = {name: own for name, own in copy.get_params().items() if name.endswith("random_state")}
    if all(own is None for own in seeds.values()):
        copy.set_params(**{name: child_seed(seed, name) for name in seeds})
    seed_hidden_parts(copy, seed)
    return copy


def estimator_of(model: FittedModel) -> Any:
    """The estimator that `fit` would have left."""
    estimator = clone(model.estimator).adopt(model.without_preprocessors())
    for preprocessor in reversed(model.preprocessors):
        transformer, size, seed = preprocessor.draw
        outer = PilotPipeline(clone(transformer), clone(estimator), size=size, random_state=seed)
        estimator = outer.adopt(preprocessor, estimator)
    return estimator
