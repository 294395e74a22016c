"""Extension: the set covering machine with rules on single columns."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np

from scbounds.learners.balls.describe import RuleLearner
from scbounds.learners.balls.greedy import AUTO_PENALTIES
from scbounds.learners.scm.scheme import model_types
from scbounds.learners.threshold_scm.scheme import (
    ABOVE_OR_GAP,
    EQUALS,
    IS_ONE,
    ColumnRule,
    ThresholdScheme,
)
from scbounds.learners.threshold_scm.search import Scanner, ThresholdSearch
from scbounds.plugin import (
    ColumnTypes,
    FittedModel,
    Flags,
    Floats,
    Indices,
    Packed,
    Proposal,
    Record,
    Sample,
    Scheme,
    TrainingSet,
    check_range,
    exact_number,
    fitted_model,
    options,
)

MOST_NAMED = 10


class ThresholdSCM(RuleLearner):
    """A few rules such as ``m137 is 1`` or ``glucose > 140``, for very wide tables too.

    This is the set covering machine on single columns, an extension of the paper. X may be dense
    or sparse, may hold text and gaps, and needs no scaling. Columns of zeros and ones are packed
    into bits. A threshold is the value of a training row, which the bound pays for.

    Parameters
    ----------
    model_type : {"auto", "conjunction", "disjunction"}, default="auto"
        A conjunction predicts the first class where any rule fires, and a disjunction the second.
        "auto" tries both.
    penalty : "auto" or float, default="auto"
        What a rule loses for each row that it gets wrong, against 1 for each that it gets right.
        "auto" tries 0.5, 1, 2, 4 and infinity.
    max_rules : int, default=10
        The most rules. It only limits the search, as the other options do, so all are free to tune.
    prune : bool, default=True
        Whether to keep only as many of the rules as give the smallest certificate.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    equivalent_columns_ : list of ndarray
        For each rule, the positions of the other columns that have a rule which could take its
        place without changing the label of any training row.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    See Also
    --------
    RuleClassifier : Rules that combine columns, for two or more classes.

    References
    ----------
    Laviolette and Marchand (2007), Section 5.1. The manual's page of proofs has the prior.

    Examples
    --------
    >>> import numpy as np
    >>> from scbounds import ThresholdSCM
    >>> X = np.random.default_rng(0).integers(2, size=(100, 500))
    >>> X[:, 400] = X[:, 137]
    >>> print(ThresholdSCM().fit(X, X[:, 137]).describe())
    if x137 is not 1, predict 0 (x400 would do as well)
    else predict 1
    """

    rule_kind = "columns"

    def __init__(
        self,
        *,
        model_type: str = "auto",
        penalty: str | float = "auto",
        max_rules: int = 10,
        prune: bool = True,
    ) -> None:
        self.model_type = model_type
        self.penalty = penalty
        self.max_rules = max_rules
        self.prune = prune

    @property
    def equivalent_columns_(self) -> list[Indices]:
        return fitted_model(self).notes["equivalent_columns"]

    def reads_columns(self) -> bool:
        return True

    def scheme_type(self) -> type[Scheme]:
        return ThresholdScheme

    def make_scheme(self, pilot_rows: Floats) -> ThresholdScheme:
        return ThresholdScheme(features=pilot_rows.shape[1])

    def make_search(self, sample: Sample) -> ThresholdSearch:
        X = sample.X if isinstance(sample.X, Packed) else Packed.of(sample.X)
        return ThresholdSearch(
            sample.scheme,
            Scanner(X),
            sample.signs,
            model_types(self.model_type),
            options.grid("penalty", self.penalty, AUTO_PENALTIES),
            options.count("max_rules", self.max_rules, 0),
            options.flag("prune", self.prune),
        )

    def learn(self, sample: Sample) -> Proposal:
        search = self.make_search(sample)
        self._scanner = search.scanner
        return search.members(np.ones((1, len(sample.y))))[0].items()

    def take_notes(self, model: FittedModel, data: TrainingSet) -> Record:
        # After a search the columns are already sorted. The fitted model must not keep them.
        scanner = self.__dict__.pop("_scanner", None) or Scanner(data.X)
        return {"equivalent_columns": scanner.equivalents(model.vote.classifiers[0])}

    def read_notes(self, model: FittedModel, notes: Record) -> Record:
        lists = msgspec.convert(notes["equivalent_columns"], list[list[int]])
        if len(lists) != len(model.vote.classifiers[0].rules):
            raise ValueError("equivalent_columns are not the rules'")
        for columns in lists:
            check_range("equivalent_columns", columns, model.inputs.column_types.width)
        return {"equivalent_columns": [np.array(columns, np.int64) for columns in lists]}

    def fired_rules(self, machine: Any, rows: Packed) -> list[Flags]:
        return [rule.fires(rows) for rule in machine.rules]

    def rule_texts(
        self, model: FittedModel, rows: Sequence[int], name: Callable[[int], str]
    ) -> list[str]:
        (machine,) = model.vote.classifiers
        first, second = map(repr, model.classes.tolist())
        usual, other = (second, first) if machine.default > 0 else (first, second)
        texts = [
            f"{'else if' if number else 'if'} {name(rule.column)} "
            f"{_test_text(rule, model.inputs.column_types)}, predict {other}"
            for number, rule in enumerate(machine.rules)
        ]
        return [*texts, f"{'else' if texts else 'always'} predict {usual}"]

    def rule_lines(self, rows: Sequence[int], names: Any) -> list[str]:
        (machine,) = fitted_model(self).vote.classifiers
        name = fitted_model(self).column_types.name if names is None else names.__getitem__
        lines = self.rule_texts(fitted_model(self), rows, name)
        for number, alike in enumerate(self.equivalent_columns_):
            if len(alike):
                others = ", ".join(map(name, alike[:MOST_NAMED]))
                if len(alike) > MOST_NAMED:
                    others += f" and {len(alike) - MOST_NAMED:,} more"
                lines[number] += f" ({others} would do as well)"
        if any(rule.test != IS_ONE for rule in machine.rules):
            lines.append("A missing cell meets a rule only where it says 'missing' or 'is not'.")
        return lines


def _test_text(rule: ColumnRule, column_types: ColumnTypes) -> str:
    verb = "is not" if rule.negated else "is"
    if rule.test == IS_ONE:
        return f"{verb} 1"
    if rule.test == EQUALS:
        if not rule.value:
            return "is present" if rule.negated else "is missing"
        return f"{verb} {column_types.categorical[rule.column].quoted(str(rule.value))}"
    gap = " or is missing" if rule.test == ABOVE_OR_GAP else ""
    return f"{'≤' if rule.negated else '>'} {exact_number(float(rule.value))}{gap}"
