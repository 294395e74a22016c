"""Extension: a model that is fitted on all rows, and certified with unlabelled ones."""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from scbounds.learners.subsampling.estimator import Subsampling
from scbounds.plugin import (
    Estimator,
    FittedModel,
    HasSurrogates,
    Surrogates,
    check_estimator,
    fitted_model,
    quiet,
    refuse_others,
    resolve_seed,
    show_columns,
)

# The number of clones, and the share of the rows that each gets. With a larger share it agrees more
# often with the model, and fewer rows are left to test it on.
CLONES, SHARE = 2, 0.65


class WithSurrogate(HasSurrogates, Estimator):
    """Any classifier, fitted on all rows and unchanged, with a certificate. An extension.

    A model errs only where a surrogate errs or the two disagree. The surrogates are fitted on
    random subsets, so the other rows show how often they err. New rows show how often they disagree
    with the model, and need no labels: pass them to `certify` as `unlabelled`.

    The surrogates are two clones of the estimator and, for a table, the models of
    `CertifiedClassifier`. The certificate uses the best one, and pays for the choice.

    Parameters
    ----------
    estimator : a classifier or pipeline
        Unfitted. It keeps its own options and seed, and may tune itself on all rows.
    random_state : int or None, default=None
        The seed of the surrogates and their subsets. None draws a fresh one. It does not change
        the predictions, and is not a parameter to tune.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    estimator_ : estimator
        The clone that was fitted on all rows, and predicts.
    seed_ : int
        The seed that was used.

    References
    ----------
    Bazinet, Zantedeschi and Germain (2026), arXiv:2602.23128. The manual's page of proofs has the
    proof.

    Examples
    --------
    >>> import numpy as np
    >>> from scbounds import Bagging, WithSurrogate, certify
    >>> X, X_new = np.random.default_rng(0).normal(size=(2, 300, 2))
    >>> y = X[:, 0] > 0
    >>> vote = Bagging(n_estimators=10, random_state=0)
    >>> model = WithSurrogate(vote, random_state=0).fit(X, y)
    >>> certify(model, X, y, unlabelled=X_new).upper < 0.2
    True
    """

    def __init__(self, estimator: Any, *, random_state: Any = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, *, groups: ArrayLike | None = None, **others: Any
    ) -> Self:
        """Fit the estimator on all rows, and the surrogates on random subsets.

        Parameters
        ----------
        X : array-like or data frame of shape (rows, columns)
            Independent rows, to which nothing has been fitted, not even a scaler.
        y : array-like of shape (rows,)
            Labels of any one type, with none missing.
        groups : None, default=None
            This learner needs one row for each subject.
        **others : none
            Refused, with the reason. In particular, rows take no weights.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If the estimator is frozen, or cannot be fitted on these rows or on a subset of them.
        """
        refuse_others(others)
        # A fit that fails must not leave the previous model behind.
        self.__dict__.pop("_surrogates", None)
        if groups is not None:
            raise ValueError(
                "WithSurrogate needs one row for each subject, among the unlabelled rows too. Draw "
                "them with table.groupby(subject).sample(1, random_state=seed)."
            )
        check_estimator(self.estimator)
        seed = resolve_seed(self.random_state)
        on_subsets = Subsampling(
            self.estimator,
            sizes=SHARE,
            n_estimators=CLONES,
            weights="uniform",
            random_state=seed,
        )
        clones = fitted_model(on_subsets.fit(X, y))
        self._surrogates = Surrogates(clone(self.estimator).fit(X, y), clones, _menu(X, y, seed))
        self.classes_, self.seed_ = clones.classes, seed
        show_columns(self, clones.column_types)
        return self

    def predict(self, X: ArrayLike, **options: Any) -> NDArray[Any]:
        """The prediction of the estimator that was fitted on all rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        **options : any
            Passed on, such as `on_drift` to a learner of this package.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self.estimator_.predict(X, **options)

    @property
    def estimator_(self) -> Any:
        return self.__surrogates__().classifier

    def __surrogates__(self) -> Surrogates:
        check_is_fitted(self)
        return self._surrogates

    def __sklearn_is_fitted__(self) -> bool:
        return "_surrogates" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = inner.input_tags
        tags.classifier_tags = inner.classifier_tags or tags.classifier_tags
        return tags


def _menu(X: ArrayLike, y: ArrayLike, seed: int) -> FittedModel | None:
    """The menu's models, or None for what they do not take, such as documents or many classes."""
    try:
        with quiet():
            return fitted_model(Subsampling("menu", weights="uniform", random_state=seed).fit(X, y))
    except (TypeError, ValueError):
        return None
