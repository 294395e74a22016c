"""An SCM or a decision list in words."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from scbounds.plugin import FittedModel, Flags, Learner, Rows, distances, fitted_model


class RuleLearner(Learner):
    """A learner whose voter is a short list of rules. By default they are balls and holes."""

    rule_kind: ClassVar[Literal["balls", "columns"]] = "balls"

    def describe(self) -> str:
        """The rules in words. Training rows that they name are counted from 0.

        Returns
        -------
        str
        """
        check_is_fitted(self)
        return "\n".join(self.rule_lines(self.compression_indices_[0].tolist(), None))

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

    def deciding_rules(self, model: FittedModel, rows: Rows) -> NDArray[Any]:
        """For each row, the text of the first rule that fires on it."""
        (machine,), (own,) = model.vote.classifiers, model.compression_sets() or []
        texts = self.rule_texts(model, own.tolist(), model.inputs.column_types.name)
        # The last text is that of the default, which fires on every row.
        fired = np.array([*self.fired_rules(machine, rows), np.ones(len(rows), bool)])
        return np.array(texts, object)[fired.argmax(axis=0)]

    def fired_rules(self, machine: Any, rows: Rows) -> list[Flags]:
        """For each rule, the rows on which it fires."""
        centres = machine.rows[[rule.centre for rule in machine.rules]]
        table = distances(centres, rows, machine.metric)
        return [rule.fires(d) for rule, d in zip(machine.rules, table, strict=True)]

    def rule_texts(
        self, model: FittedModel, rows: Sequence[int], name: Callable[[int], str]
    ) -> list[str]:
        """Word each rule, and then the default."""
        (machine,) = model.vote.classifiers
        label = dict(zip((-1, 1), map(repr, model.classes.tolist()), strict=True))
        texts = [
            f"{'else if' if number else 'if'} the distance to row {rows[rule.centre]} is "
            f"{'below' if rule.inside else 'above'} {rule.radius:.6g} "
            f"(that of row {rows[rule.border]}), predict {label[rule.output]}"
            for number, rule in enumerate(machine.rules)
        ]
        return [*texts, f"{'else' if texts else 'always'} predict {label[machine.default]}"]

    def rule_lines(self, rows: Sequence[int], names: Any) -> list[str]:
        """The lines of `describe`, with the caller's numbers of the rows and names of features."""
        (machine,) = fitted_model(self).vote.classifiers
        name = fitted_model(self).column_types.name if names is None else names.__getitem__
        texts = self.rule_texts(fitted_model(self), rows, name)
        if not machine.rules:
            return [f"{texts[0][0].upper()}{texts[0][1:]}."]
        lines = [f"With {machine.metric} distance:", *(f"  {text}" for text in texts), "where"]
        for row, values in zip(rows, machine.rows, strict=True):
            cells = (f"{name(c)}={value:.6g}" for c, value in enumerate(values))
            lines.append(f"  row {row}: {', '.join(cells)}")
        return lines
