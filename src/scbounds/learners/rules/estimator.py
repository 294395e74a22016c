"""Extension: a few rules that a person can read, with a certificate."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags

from scbounds.learners.rules.options import RuleOptions, leaves_of, rules_of
from scbounds.learners.rules.text import MARK
from scbounds.plugin import (
    FittedModel,
    Record,
    SubsetClassifier,
    ThresholdCertificate,
    TrainingSet,
    fitted_model,
    target_certificate,
)


class RuleClassifier(RuleOptions, SubsetClassifier):
    """At most `max_rules` rules on named columns, from a small tree. An extension.

    Trees are grown on random subsets of the rows. The one with the least binomial tail bound on its
    other rows is kept, and the bound pays for that choice. X may hold text and missing cells, and
    needs no scaling. What `describe` prints is exactly what is certified.

    Parameters
    ----------
    max_rules : int, default=8
        The most rules, up to 64. Fix it beforehand: trying several costs a split of δ.
    miss_cost : float, default=1.0
        For two classes, what missing a positive row costs against 1 for a false alarm.
    max_miss_rate, max_false_alarm_rate : float in (0, 1), default=None
        A target for two classes, as in `CertifiedThreshold`. One tree is then grown, and the other
        rows settle which of its rules predict the positive class.
    delta : float in (0, 1], default=0.05
        The chance that the target is not met.
    positive : label or None, default=None
        The class whose errors are misses. None needs labels that show it, such as 0 and 1.
    random_state : int or None, default=None
        None draws a fresh seed. It is not a parameter to tune.

    Attributes
    ----------
    guarantee_ : ThresholdCertificate
        With a target: that target, and a bound on the other rate.
    classes_ : ndarray
        The labels, sorted.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    See Also
    --------
    ThresholdSCM : Rules on single columns, for very wide tables.

    References
    ----------
    The manual's page of proofs has the method.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from scbounds import RuleClassifier
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> print(RuleClassifier(max_rules=3, random_state=0).fit(X, y).describe())
    if petal width (cm) ≤ 0.5, predict 0 (0 wrong of 37)
    if 0.5 < petal width (cm) ≤ 1.7, predict 1 (5 wrong of 44)
    if petal width (cm) > 1.7*, predict 2 (1 wrong of 32)
    * A missing cell meets this condition too.
    Counts are of the rows that the rules were not grown on.
    """

    @property
    def guarantee_(self) -> ThresholdCertificate:
        if (met := target_certificate(fitted_model(self))) is None:
            raise AttributeError("This model was fitted without a target. Use certify.")
        return met

    def describe(self) -> str:
        """The rules in the table's own names and units. Each case meets exactly one.

        Returns
        -------
        str
        """
        model = fitted_model(self)
        counts = zip(rules_of(model).values(), model.notes["coverage"], strict=True)
        lines = [f"{text} ({wrong:,} wrong of {covered:,})" for text, (covered, wrong) in counts]
        tested = "subjects" if model.grouped else "rows"
        if any(MARK in line for line in lines):
            lines.append(f"{MARK} A missing cell meets this condition too.")
        return "\n".join([*lines, f"Counts are of the {tested} that the rules were not grown on."])

    def explain(self, X: ArrayLike, *, on_drift: str = "raise") -> NDArray[Any]:
        """The rule that decides each row, as `describe` words it.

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
        return self.ask(X, on_drift, self.deciding_rules)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.takes_many_classes()
        # A target gives up accuracy.
        tags.classifier_tags.poor_score = bool(self._targets())
        return tags

    def has_shares(self) -> bool:
        return not self._targets()

    def needs_positive_class(self) -> bool:
        return bool(self._targets()) or super().needs_positive_class()

    def take_notes(self, model: FittedModel, data: TrainingSet) -> Record:
        assert model.counter is not None
        rows = np.setdiff1d(model.counter.counted, model.posterior.voters[0].rows)
        wrong, leaves = (model.decide(data.X) != data.y)[rows], leaves_of(model, data.X)[rows]
        covered = [leaves == leaf for leaf in rules_of(model)]
        return {"coverage": np.array([[rule.sum(), wrong[rule].sum()] for rule in covered])}
