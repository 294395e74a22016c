"""What the command line and the learners ask of a `FittedModel`, without its fitted estimator."""

from typing import Any

from numpy.typing import NDArray

from scbounds.core.model import FittedModel
from scbounds.core.own_rows import Rows
from scbounds.core.picking import Picking
from scbounds.core.subsets import OnSubset, Subsets
from scbounds.core.threshold import Thresholded
from scbounds.learners.base.learner_options import RuleKind, SubsetOptions
from scbounds.tables.table import Constants
from scbounds.utils.records import Record


def scorer_of(model: FittedModel) -> OnSubset:
    """The first voter's classifier, without any threshold."""
    classifier = model.vote.classifiers[0]
    return classifier.scorer if isinstance(classifier, Thresholded) else classifier


def drawn_voters(model: FittedModel) -> list[Record] | None:
    """Describe each voter on a random subset. None if the model's voters are of another kind."""
    method, posterior = model.method, model.posterior
    if not isinstance(method, Subsets) or isinstance(method, Picking):
        return None
    subsets = method.scheme.subsets(posterior.constants["rows"])
    scorers = [scorer_of(model), *model.vote.classifiers[1:]]
    return [
        {
            "model": method.scheme.model_name(subsets[number].model) if own.model else "a constant",
            "rows": len(rows),
            "weight": weight,
            "among": len(subsets),
        }
        for (rows, (number,)), own, weight in zip(
            posterior.voters, scorers, posterior.weights, strict=True
        )
    ]


def column_constants(model: FittedModel) -> Constants | None:
    """How the model's first voter scales and encodes each column, if it does."""
    if not isinstance(model.method, Subsets):
        return None
    return getattr(scorer_of(model).model, "columns", None)


def rule_kind(model: FittedModel) -> RuleKind | None:
    """What the rules of this model are on, or None if it has no rules."""
    return model.estimator.rule_kind


def explain(model: FittedModel, rows: Rows) -> NDArray[Any]:
    """The rule that decides each row, for a model that has a `rule_kind`."""
    return model.estimator.deciding_rules(model, rows)


def takes_groups(estimator: Any) -> bool:
    """Whether `fit` can use groups. The other learners have the argument only to refuse it."""
    return isinstance(estimator, SubsetOptions)
