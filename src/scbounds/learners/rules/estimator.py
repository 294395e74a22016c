"""Extension: a few rules that a person can read, with a certificate."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags

from scbounds.learners.rules.scheme import OneTree, Rules
from scbounds.learners.rules.text import MARK, conditions
from scbounds.learners.rules.tree import MOST_RULES
from scbounds.plugin import (
    FittedModel,
    Indices,
    Method,
    Record,
    SubsetClassifier,
    Subsets,
    Table,
    ThresholdCertificate,
    TrainingSet,
    WithTarget,
    check_shape,
    fitted_model,
    options,
    read_for_menu,
    scorer_of,
    target_certificate,
)

# With a target: the share of the rows that the tree is grown on, and a cost of a miss that tells
# it which class the target is on.
GROWN_ON, COSTS = 0.38, {"max_miss_rate": 2.0, "max_false_alarm_rate": 0.5}


class RuleClassifier(SubsetClassifier):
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

    rule_kind = "columns"

    def __init__(
        self,
        *,
        max_rules: int = 8,
        miss_cost: float = 1.0,
        max_miss_rate: float | None = None,
        max_false_alarm_rate: float | None = None,
        delta: float = 0.05,
        positive: Any = None,
        random_state: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.miss_cost = miss_cost
        self.max_miss_rate = max_miss_rate
        self.max_false_alarm_rate = max_false_alarm_rate
        self.delta = delta
        self.positive = positive
        self.random_state = random_state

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
        counts = zip(_rules(model).values(), model.notes["coverage"], strict=True)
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
        tags.classifier_tags.multi_class = not self._targets()
        # A target gives up accuracy.
        tags.classifier_tags.poor_score = bool(self._targets())
        return tags

    def _targets(self) -> dict[str, Any]:
        return {name: rate for name in COSTS if (rate := getattr(self, name)) is not None}

    def has_shares(self) -> bool:
        return not self._targets()

    def needs_positive_class(self) -> bool:
        return bool(self._targets()) or super().needs_positive_class()

    def make_method(self) -> Method:
        if (most := options.count("max_rules", self.max_rules, 1)) > MOST_RULES:
            raise ValueError(f"max_rules must be at most {MOST_RULES}, got {self.max_rules}.")
        common, targets = self.method_options(read_for_menu), self._targets()
        if not targets:
            return Subsets(**common, scheme=Rules(most))
        if len(targets) > 1 or self.miss_cost != 1:
            raise ValueError(f"Give at most one of miss_cost, {', '.join(COSTS)}.")
        ((name, rate),) = targets.items()
        common["miss_cost"] = COSTS[name]
        tree = Subsets(**common, scheme=OneTree(most, GROWN_ON))
        return WithTarget.around(tree, name, rate, self.delta)

    def deciding_rules(self, model: FittedModel, rows: Table) -> NDArray[Any]:
        texts = _rules(model)
        return np.array([texts[leaf] for leaf in _leaves(model, rows).tolist()], object)

    def take_notes(self, model: FittedModel, data: TrainingSet) -> Record:
        assert model.counter is not None
        rows = np.setdiff1d(model.counter.counted, model.posterior.voters[0].rows)
        wrong, leaves = (model.decide(data.X) != data.y)[rows], _leaves(model, data.X)[rows]
        covered = [leaves == leaf for leaf in _rules(model)]
        return {"coverage": np.array([[rule.sum(), wrong[rule].sum()] for rule in covered])}

    def read_notes(self, model: FittedModel, notes: Record) -> Record:
        coverage = np.array(msgspec.convert(notes["coverage"], list[tuple[int, int]]), np.int64)
        check_shape("coverage", coverage, len(_rules(model)), 2)
        return {"coverage": coverage}


def _leaves(model: FittedModel, rows: Table) -> Indices:
    voter = scorer_of(model)
    return voter.model.leaves(rows) if voter.model else np.zeros(len(rows), np.int64)


def _rules(model: FittedModel) -> dict[int, str]:
    """Each leaf's rule in words. A constant voter has one."""
    voter, labels, texts = scorer_of(model), model.classes.tolist(), {}
    threshold = model.vote.classifiers[0].threshold if model.target_bounds else None
    rules = voter.model.rules() if voter.model else [(0, [], 0)]
    for leaf, path, at in rules:
        label = voter.seen[at]
        if threshold is not None:
            # These are the scores that the voter gives to every row of this leaf.
            scores = np.eye(2)[label]
            if voter.model:
                scores = voter.model.values[leaf] * voter.model.costs
            label = int(scores[1] - scores[0] > threshold)
        start = "always"
        if path:
            start = f"if {conditions(path, model.column_types, voter.model.as_numbers)},"
        texts[leaf] = f"{start} predict {labels[label]!r}"
    return texts
