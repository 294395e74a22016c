"""Extension: Pick-to-Learn, a certificate for any classifier at nearly its full accuracy."""

import sys
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if

from scbounds.bounds.checks import is_number
from scbounds.learners.pick_to_learn.scheme import SVM_ROWS, OneEstimator, OneSVM, rows_of
from scbounds.plugin import (
    Certifiable,
    FittedModel,
    Floats,
    Indices,
    Method,
    Picking,
    Proposal,
    fitted_model,
    options,
    progress,
    read_for_menu,
    read_for_scorer,
)


class PickToLearn(Certifiable):
    """Fit on a random start set, add the rows that are most wrong, and fit again. An extension.

    The certificate is Campi and Garatti's. It counts the rows that were picked and those that are
    still wrong, among all rows outside the start set. Expect it to be looser than a hold-out's,
    for a model that is nearly as accurate as one fitted on all rows. It bounds the error rate
    only, so `certify_rates` and `certify_metrics` refuse this model.

    Fix every option beforehand: trying several costs a split of δ.

    Parameters
    ----------
    estimator : a classifier or pipeline, default=None
        Unfitted. Its `decision_function` or `predict_proba` ranks the wrong rows. None is an SVM
        with a Gaussian kernel on scaled columns, which takes text and missing cells too.
    start : float or int, default=0.5
        The start set, as a share of the rows in (0, 1) or as a number of rows. With the default
        SVM, a share is of at most 10,000 rows.
    batch : float or int, default=0.005
        The most rows that one round picks, likewise.
    max_picks : float or int, default=0.08
        The most rows that are picked in all, likewise. There are at most ``max_picks / batch``
        rounds, rounded up, and each fits the estimator once.
    verbose : bool, default=False
        Whether to print progress to standard error.
    random_state : int or None, default=None
        Seed of the start set and of the estimator. None draws a fresh one. It is not a parameter
        to tune.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    start_indices_, picks_ : ndarray
        The start set, and the picks in their order, as positions in the X that `fit` got.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For the one voter, the start set and then the picks.
    voter_weights_ : ndarray
        A single 1.

    See Also
    --------
    Subsampling : Certifies any classifier on the rows that it left out, and its metrics too.

    References
    ----------
    Paccagnan, Campi and Garatti (2023), The Pick-to-Learn algorithm, NeurIPS 36.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from scbounds import PickToLearn, certify
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> certificate = certify(PickToLearn(random_state=0).fit(X, y), X, y)
    >>> certificate.bound, certificate.upper < 0.1
    ('campi_garatti', True)
    """

    is_binary = False

    def __init__(
        self,
        estimator: Any = None,
        *,
        start: float = 0.5,
        batch: float = 0.005,
        max_picks: float = 0.08,
        verbose: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.start = start
        self.batch = batch
        self.max_picks = max_picks
        self.verbose = verbose
        self.random_state = random_state

    def decision_function(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """The last model's scores, which grow with the evidence for a class.

        The certificate is about `predict`, and not about any other threshold on them.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,) for the second of two classes, or else (rows, classes)
        """
        return self.ask(X, on_drift, lambda model, rows: model.vote.scores(rows))

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """The last model's class shares. It saw mostly hard rows, so they are not calibrated.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows, classes)
        """
        return self.ask(X, on_drift, FittedModel.shares)

    @property
    def start_indices_(self) -> Indices:
        return np.array(fitted_model(self).posterior.pilot, np.int64)

    @property
    def picks_(self) -> Indices:
        posterior = fitted_model(self).posterior
        return np.array(posterior.voters[0].rows[len(posterior.pilot) :], np.int64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.has_own_models():
            tags.input_tags.allow_nan = tags.input_tags.string = True
        elif hasattr(self.estimator, "__sklearn_tags__"):
            inner = get_tags(self.estimator)
            tags.input_tags.allow_nan = inner.input_tags.allow_nan
            tags.input_tags.sparse = inner.input_tags.sparse
            if inner.classifier_tags:
                tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags

    def has_own_models(self) -> bool:
        return self.estimator is None

    def make_method(self) -> Method:
        start = _size("start", self.start)
        batch, max_picks = _size("batch", self.batch), _size("max_picks", self.max_picks)
        is_svm = self.has_own_models()
        return Picking(
            reader=read_for_menu if is_svm else read_for_scorer,
            kind="single",
            bound="campi_garatti",
            seed=self.random_state,
            scheme=OneSVM(start) if is_svm else OneEstimator((self.estimator,), (start,), 1),
            batches=partial(_batches, batch, max_picks, is_svm),
        )

    def propose(self, offer: Any) -> Proposal:
        raise NotImplementedError("The kernel makes the picks, and asks for no search.")

    def fit_model(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Self:
        if not options.flag("verbose", self.verbose):
            return super().fit_model(X, y, groups)
        with progress.watching(_print_progress):
            return super().fit_model(X, y, groups)


def _batches(batch: float, max_picks: float, is_svm: bool, m: int) -> list[int]:
    """How many rows each round may pick."""
    whole = min(m, SVM_ROWS) if is_svm else m
    size = rows_of(batch, whole)
    rounds, rest = divmod(min(rows_of(max_picks, whole), m), size)
    return [size] * rounds + ([rest] if rest else [])


def _size(name: str, value: Any) -> float:
    if is_number(value) and 0 < value < 1:
        return float(value)
    if is_number(value) and isinstance(value, Integral) and int(value) > 0:
        return int(value)
    raise ValueError(f"{name} must be a share in (0, 1) or a number of rows, got {value!r}.")


def _print_progress(share_done: float) -> None:
    print(f"PickToLearn: {share_done:.0%} of the most rounds", file=sys.stderr)
