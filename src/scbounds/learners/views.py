"""Between a `FittedModel` and the estimator that shows it, for model files and the command line."""

from typing import Any

from numpy.typing import NDArray
from sklearn.base import clone

from scbounds.compression.posterior import Rows, TrainingSet
from scbounds.learners.base import Certifiable, RuleKind
from scbounds.learners.pick import PickToLearn
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.subset_base import SubsetClassifier
from scbounds.model.fitted import FittedModel
from scbounds.model.plan import Plan
from scbounds.utils.records import Fields, Record


def plan_of(options: Certifiable) -> Plan:
    return options._plan()


def estimator_of(model: FittedModel) -> Any:
    """The estimator that `fit` would have left."""
    estimator = clone(model.options)._adopt(model.without_transforms())
    for transform in reversed(model.transforms):
        transformer, size, seed = transform.plan
        outer = PilotPipeline(clone(transformer), clone(estimator), size=size, random_state=seed)
        estimator = outer._adopt(transform, estimator)
    return estimator


def take_notes(model: FittedModel, data: TrainingSet) -> Record:
    return model.options._take_notes(model, data)


def read_notes(model: FittedModel, fields: Fields) -> Record:
    return model.options._read_notes(model, fields)


def rule_kind(model: FittedModel) -> RuleKind | None:
    return model.options._rule_kind


def explain(model: FittedModel, rows: Rows) -> NDArray[Any]:
    """The rule that decides each row, for a model that has a `rule_kind`."""
    return model.options._explain(model, rows)


def takes_groups(estimator: Any) -> bool:
    """The other learners have the argument only to say what to do in its place."""
    return isinstance(estimator, SubsetClassifier)


def has_own_models(options: SubsetClassifier | PickToLearn) -> bool:
    """Whether the voters are this package's own models, which a model file can hold."""
    return options._has_own_models()
