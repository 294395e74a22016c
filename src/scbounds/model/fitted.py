"""`FittedModel`: the one value that predicts, and from which every guarantee is computed."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.pipeline import Pipeline

from scbounds.compression.posterior import Posterior, Rows, TrainingSet
from scbounds.compression.vote import Vote
from scbounds.model.pilot import PilotTransform
from scbounds.model.plan import Plan, Search
from scbounds.model.training import Inputs, Labels, Training, Vouched
from scbounds.tables.narrowed import Narrowed
from scbounds.tables.reading import Reading
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import ForeignModelError
from scbounds.utils.randomness import skipping
from scbounds.utils.records import Record

ONE_ROW_EACH = (
    "This learner needs one row for each subject. Fit and certify it on a random one, as "
    "table.groupby(subject).sample(1, random_state=seed) gives. Or use CertifiedClassifier, "
    "RuleClassifier or Subsampling, which take the groups and train on all rows."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel(Vouched):
    plan: Plan
    # The unfitted estimator that wrote the plan, with its options and seed as they were in `fit`.
    options: Any
    classes: Labels
    # The pilot transforms that X goes through, outermost first, and how the voters then read it.
    transforms: tuple[PilotTransform, ...] = ()
    inputs: Inputs
    posterior: Posterior
    vote: Vote
    # The bounds that come with a target, if the plan has one.
    target_bounds: Record
    # What a learner notes for its description, such as the rows in a rule. No bound reads it.
    notes: Record = field(default_factory=dict)

    @classmethod
    def fit(
        cls, plan: Plan, options: Any, training: Training, search: Search
    ) -> tuple[Self, TrainingSet]:
        """The model that the search's proposal describes, and the rows that it was rebuilt from."""
        rows, reading, classes, y, groups = training
        if groups is not None and not plan.takes_groups:
            raise ValueError(ONE_ROW_EACH)
        digest = plan.form.digest(rows, y).with_groups(groups)
        data, inputs = TrainingSet(rows, y, digest.rows, groups), training.remembered(digest)
        posterior, vote = plan.rebuild(data, classes, reading, search)
        # A model, and so its file, keeps nothing of the columns that it does not read.
        if reading.plain_values and (read := vote.columns_read()) is not None:
            inputs = inputs._replace(reading=inputs.reading.only_of(read))
        model = cls(
            plan=plan,
            options=options,
            classes=classes,
            inputs=inputs,
            posterior=posterior,
            vote=vote,
            target_bounds=plan.target_bounds(data, classes, posterior, vote),
        )
        return model._vouched(), data

    def behind(self, transform: PilotTransform) -> Self:
        """If the model did not get the rows that this transform left, `training_set` will fail."""
        whole = replace(self, transforms=(transform, *self.transforms))
        return whole._vouched(self.rebuilt and transform.rebuilt)

    def without_transforms(self) -> Self:
        """The model that takes rows as they come out of the transforms."""
        return replace(self, transforms=())._vouched(self.rebuilt)

    def with_notes(self, notes: Record) -> Self:
        return replace(self, notes=notes)._vouched(self.rebuilt)

    def relabelled(self, classes: Labels) -> Self:
        """With other names for the classes, in the same order."""
        return replace(self, classes=classes)._vouched(self.rebuilt)

    @property
    def reading(self) -> Reading:
        """How the user's own table is read."""
        return (self.transforms[0].inputs if self.transforms else self.inputs).reading

    @property
    def grouped(self) -> bool:
        return self.inputs.digest.grouped

    def narrowed(self, has: Callable[[str], bool]) -> Narrowed | None:
        """For new rows that have the columns of these names, if the model can do without the rest.

        It takes those that it reads even so, which makes their absence an error.
        """
        names, read = self.reading.names, None if self.transforms else self.vote.columns_read()
        if not names or read is None:
            return None
        kept = [c for c, name in enumerate(names) if c in read or has(name)]
        return Narrowed(self.reading, kept) if 0 < len(kept) < len(names) else None

    def rows(self, X: Any) -> Rows:
        """X as the voters take it."""
        for transform in self.transforms:
            X = transform.transform(transform.table(X))
        return self.plan.form.read(X, self.inputs.reading)[0]

    def predict(self, X: Any) -> Labels:
        return self.classes[self.decide(self.rows(X))]

    def decide(self, rows: Rows) -> Indices:
        """For each row, the position of its class."""
        return self.vote.decide(self.vote.tally(rows))

    def shares(self, rows: Rows) -> Floats:
        if self.plan.kind == "single":
            return self.vote.classifiers[0].shares(rows, len(self.classes))
        return self.vote.shares(self.vote.tally(rows))

    def training_set(self, X: Any, y: Any, groups: Any = None) -> TrainingSet:
        """What the voters were rebuilt from, or an error if X and y are any other rows."""
        for transform in self.transforms:
            X, y = transform.passed_on(X, y, self.classes)
        rows, reading = self.plan.form.read(X, self.inputs.reading)
        given = Training.labelled(rows, reading, self.classes, y, groups)
        self.inputs.digest.require(self.plan.form.digest(rows, given.y).with_groups(given.groups))
        return TrainingSet(rows, given.y, self.inputs.digest.rows, given.groups)

    def given_rows(self, rows: Indices) -> Indices:
        """Positions in the training set, as positions in the X that the model got."""
        for transform in reversed(self.transforms):
            rows = skipping(transform.pilot, rows)
        return rows

    def compression_sets(self) -> list[Indices] | None:
        """Each voter's rows, as positions in the X that the model got. None for a closed form."""
        found = self.posterior.compression_sets()
        return found and list(map(self.given_rows, found))

    @cached_property
    def fingerprint(self) -> str:
        """Models share it only if they have the same voters and weights, from the same rows."""
        digests = [each.inputs.digest.rows for each in self.transforms] + [self.inputs.digest.rows]
        labels, version = repr(self.classes.tolist()), self.reading.version
        content = [digests, labels, version, self.posterior.record(), self.vote.identity()]
        text = json.dumps(content, default=lambda array: np.asarray(array).tolist())
        return hashlib.sha256(text.encode()).hexdigest()


class HasFittedModel(ABC):
    """An estimator of this package, which is a view of a `FittedModel`."""

    @abstractmethod
    def __fitted_model__(self) -> FittedModel:
        """Raises scikit-learn's NotFittedError before `fit`."""


def fitted_model(estimator: Any) -> FittedModel:
    """Step into each wrapper that keeps the bound valid, and refuse any other."""
    if isinstance(estimator, HasFittedModel):
        return estimator.__fitted_model__()
    if isinstance(estimator, Pipeline) and any(
        hasattr(part, "fit_resample") for _, part in estimator.steps
    ):
        raise ValueError(
            "This pipeline resampled the whole sample, so its rows are no longer independent "
            "draws, and the bound could be too small. Fit Subsampling(pipeline, voting='best') in "
            "its place, which resamples a voter's own rows and tests it on the others."
        )
    if isinstance(estimator, Pipeline) and isinstance(estimator[-1], HasFittedModel | Pipeline):
        steps = [name for name, step in estimator.steps[:-1] if step not in (None, "passthrough")]
        if not steps:
            return fitted_model(estimator[-1])
        raise ValueError(
            f"This pipeline's preprocessing ({', '.join(steps)}) saw the whole sample. The voters "
            "then depend on rows outside their compression sets, and the bound could be too "
            "small. Use PilotPipeline(model[:-1], model[-1]), which fits the transformer on "
            "rows that the bound leaves out. A fixed formula can be applied to X beforehand."
        )
    raise ForeignModelError(
        f"certify needs a learner, ensemble or PilotPipeline of this package, and got "
        f"{type(estimator).__name__}. Other models have no compression set, and a search such as "
        "GridSearchCV makes choices on the sample that the bound has not paid for, in its "
        "best_estimator_ as well. Fit Subsampling(model, voting='best', n_estimators=10) in its "
        "place, which takes any classifier, pipeline or search. Or pass its predictions on rows "
        "that it never saw to certify_holdout."
    )
