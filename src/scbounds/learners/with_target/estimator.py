"""Extension: a classifier that meets a target miss rate, false-alarm rate or error rate."""

from typing import Any, Self, cast

from numpy.typing import ArrayLike
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if

from scbounds.bounds.checks import is_number
from scbounds.learners.menu.scheme import OneBlend
from scbounds.plugin import (
    TARGETS,
    Estimators,
    Flags,
    Frozen,
    Method,
    SubsetClassifier,
    Subsets,
    ThresholdCertificate,
    WithTarget,
    check_estimator,
    fitted_model,
    read_for_menu,
    read_for_scorer,
    target_certificate,
)


class CertifiedThreshold(SubsetClassifier):
    """Meet a target such as "miss at most 10%", with probability 1 − delta. An extension.

    One scorer is fitted on a random subset, and the other rows set its threshold. Give exactly one
    target, and fix it before you look at any result.

    Parameters
    ----------
    estimator : classifier or pipeline, default=None
        Unfitted, with ``decision_function`` or ``predict_proba``. None is a blend of kernel
        machines and trees, which takes text and gaps and tunes itself. Wrap a model that was fitted
        on other data in scikit-learn's ``FrozenEstimator``, and fit with ``fresh=True``. A
        threshold of its own, as in ``FixedThresholdClassifier``, is replaced by the target's, or
        refused with `max_error_rate`.
    max_miss_rate : float in (0, 1), default=None
        The largest share of the positive class that may be missed.
    max_false_alarm_rate : float in (0, 1), default=None
        The largest share of the other class that may be taken for positive.
    max_error_rate : float in (0, 1), default=None
        The largest share of errors among the cases that get an answer. The model then `abstains`
        where it is unsure. This target takes more than two classes as well.
    positive : label or None, default=None
        The class whose errors are misses. None needs labels that show it, such as 0 and 1.
    delta : float in (0, 1], default=0.05
        The chance that the target is not met.
    size : float in (0, 1), default=0.38
        The share of the rows that the scorer is fitted on. With few positives, a smaller share
        leaves more of them to set the threshold.
    random_state : int or None, default=None
        None draws a fresh seed. It is not a parameter to tune.

    Attributes
    ----------
    guarantee_ : ThresholdCertificate
        The target, and a bound on the other rate or on the share of cases answered.
    classes_ : ndarray
        The labels, sorted.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        The rows that the scorer was fitted on, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q, which is 1 on the one voter.

    References
    ----------
    Tong, Feng and Li (2018), Science Advances 4(2). The manual's page of proofs has the proofs.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from scbounds import CertifiedThreshold
    >>> X, y = make_classification(1000, random_state=0)
    >>> model = CertifiedThreshold(max_miss_rate=0.1, random_state=0).fit(X, y)
    >>> model.guarantee_.miss_rate, model.guarantee_.false_alarm_rate < 0.2
    (0.1, True)
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        max_miss_rate: float | None = None,
        max_false_alarm_rate: float | None = None,
        max_error_rate: float | None = None,
        positive: Any = None,
        delta: float = 0.05,
        size: float = 0.38,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.max_miss_rate = max_miss_rate
        self.max_false_alarm_rate = max_false_alarm_rate
        self.max_error_rate = max_error_rate
        self.positive = positive
        self.delta = delta
        self.size = size
        self.random_state = random_state

    @property
    def guarantee_(self) -> ThresholdCertificate:
        return cast(ThresholdCertificate, target_certificate(fitted_model(self)))

    @available_if(lambda self: self.max_error_rate is not None)
    def abstains(self, X: ArrayLike, *, on_drift: str = "raise") -> Flags:
        """Where the model is too unsure for the guarantee to cover what `predict` says.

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
        if not fitted_model(self).method.abstains:
            raise ValueError("This model was fitted without max_error_rate. Fit it again.")
        return self.ask(X, on_drift, lambda model, rows: model.vote.abstentions(rows))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.max_error_rate is not None
        # It gives up accuracy for its target.
        tags.classifier_tags.poor_score = True
        if hasattr(self.estimator, "__sklearn_tags__"):
            inner = get_tags(self.estimator).input_tags
            tags.input_tags.allow_nan, tags.input_tags.sparse = inner.allow_nan, inner.sparse
        return tags

    def has_own_models(self) -> bool:
        return self.estimator is None

    def has_shares(self) -> bool:
        return False

    def needs_positive_class(self) -> bool:
        return self.max_error_rate is None

    def fit_model(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Self:
        moved = FixedThresholdClassifier | TunedThresholdClassifierCV
        if self.max_error_rate is not None and any(
            isinstance(part, moved) for part in self.get_params().values()
        ):
            raise ValueError(
                "A classifier with a moved threshold does not change its label where its scores "
                "change their sign, so they do not say how sure it is. Pass the one inside it."
            )
        return super().fit_model(X, y, groups)

    def make_method(self) -> Method:
        given = [name for name in TARGETS if getattr(self, name) is not None]
        if len(given) != 1:
            raise ValueError(f"Give exactly one of {', '.join(TARGETS)}; got {len(given)}.")
        return WithTarget.around(self._scorer(), given[0], getattr(self, given[0]), self.delta)

    def _scorer(self) -> Subsets:
        if not (is_number(self.size) and 1e-9 <= self.size < 1):
            raise ValueError(f"size must be a number between 0 and 1, got {self.size!r}.")
        size = float(self.size)
        if self.estimator is None:
            return Subsets(**self.method_options(read_for_menu), scheme=OneBlend(size))
        common = self.method_options(read_for_scorer)
        if isinstance(self.estimator, FrozenEstimator):
            return Subsets(**common, scheme=Frozen((self.estimator,)))
        check_estimator(self.estimator)
        methods = ("decision_function", "predict_proba")
        if not any(hasattr(self.estimator, name) for name in methods):
            raise TypeError(
                f"{self.estimator!r} gives no scores: it needs decision_function or predict_proba."
            )
        return Subsets(**common, scheme=Estimators((self.estimator,), (size,), 1))
