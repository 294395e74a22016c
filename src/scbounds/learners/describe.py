"""An SCM or a decision list in words."""

from collections.abc import Sequence
from typing import Any

from sklearn.utils.validation import check_is_fitted

from scbounds.learners.compressed import Learner


class RuleLearner(Learner):
    """A learner whose voter is a short list of balls and holes."""

    def describe(self) -> str:
        """The rules in words, with the training rows that define them, counted from 0.

        Returns
        -------
        str
        """
        check_is_fitted(self)
        return describe(self, self.compression_indices_[0].tolist())


def describe(model: Any, rows: Sequence[int], names: Any = None) -> str:
    """`rows` and `names` are the caller's numbers of the compression rows, and its features."""
    (machine,) = model._vote.classifiers
    label = dict(zip((-1, 1), map(repr, model.classes_.tolist()), strict=True))
    if not machine.rules:
        return f"Always predict {label[machine.default]}."
    lines = [f"With {machine.metric} distance:"]
    for number, rule in enumerate(machine.rules):
        lines.append(
            f"  {'else if' if number else 'if'} the distance to row {rows[rule.centre]} is "
            f"{'below' if rule.inside else 'above'} {rule.radius:.6g} "
            f"(that of row {rows[rule.border]}), predict {label[rule.output]}"
        )
    lines += [f"  else predict {label[machine.default]}", "where"]
    if names is None:
        names = getattr(model, "feature_names_in_", [f"x{f}" for f in range(model.n_features_in_)])
    for row, values in zip(rows, machine.rows, strict=True):
        cells = (f"{name}={value:.6g}" for name, value in zip(names, values, strict=True))
        lines.append(f"  row {row}: {', '.join(cells)}")
    return "\n".join(lines)
