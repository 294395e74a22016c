"""A fitted model as plain JSON values, and back. docs/model_file.md describes each field."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import get_tags

from scbounds.bounds.checks import check_count
from scbounds.compression.vote import Vote
from scbounds.learners.views import has_own_models, plan_of, read_notes
from scbounds.model.encoder import TableEncoder
from scbounds.model.fitted import FittedModel
from scbounds.model.pilot import PilotPlan, PilotTransform
from scbounds.model.training import Inputs
from scbounds.model.transformers import TRANSFORMERS, read_transformer_constants
from scbounds.model_file.estimators import (
    OWN,
    OWN_MARK,
    check_storable,
    estimator_record,
    read_estimator,
)
from scbounds.model_file.version_1 import old_reading
from scbounds.tables.cells import key
from scbounds.tables.own_types import GivenTypes, OwnTypes
from scbounds.utils.differences import compare
from scbounds.utils.errors import BAD_VALUE, InconsistentModelError, ModelFileError
from scbounds.utils.records import NULL, Fields, Record, plain

MOST_CLASSES, MOST_PIPELINES = 100, 20


class Given(NamedTuple):
    """What a user hands to `load`, so that voters which a file cannot hold can be fitted again."""

    estimator: Any
    X: Any
    y: Any
    groups: Any


def model_record(model: FittedModel) -> Record:
    options, labels, notes = (
        estimator_record(model.options),
        model.classes.tolist(),
        {**model.notes},
    )
    for transform in model.transforms:
        check_storable(transform.transformer, TRANSFORMERS)
    if model.classes.dtype.kind in "mM" or not all(
        isinstance(c, str | int | float) for c in labels
    ):
        raise TypeError("A model file holds labels that are text, numbers or booleans.")
    found = {"members": notes.pop("members", None), "facts": model.target_bounds | notes}
    return plain(
        {
            "classes": labels,
            "pipelines": [transform.record() for transform in model.transforms],
            "learner": options | model.inputs.record() | found,
            "posterior": model.posterior.record(),
            "predictor": model.vote.record(),
        }
    )


def read_model(
    document: Fields, version: int, lenient: list[str], given: Given | None = None
) -> FittedModel:
    """`lenient` names the columns that a file of version 1 was given --numeric for."""

    def read_inputs(fields: Fields, encodings: list[Any]) -> Inputs:
        old = partial(old_reading, encodings=encodings, lenient=lenient) if version == 1 else None
        inputs = Inputs.read(fields, old)
        fields.require("reading", inputs.reading.version <= version, "is newer than its file")
        named = {key(name) for name in _declared_columns(document.record)}
        names = enumerate(inputs.reading.names or ())
        declared = frozenset(c for c, name in names if key(name) in named)
        return inputs._replace(reading=replace(inputs.reading, declared=declared))

    with reading("classes"):
        classes = _read_classes(document)
    with reading("learner"):
        fields = document.part("learner")
        options, members = read_estimator(fields), fields.take("members", int, NULL)
        facts = fields.optional_part("facts") or Fields({}, "learner.facts")
        inputs = read_inputs(fields, _menu_columns(document.record) if version == 1 else [])
        check_count("random_state", options.get_params().get("random_state", 0), 0)
        if len(classes) > 2 and not get_tags(options).classifier_tags.multi_class:
            raise ValueError("it takes two classes")
        refit = _take_own_estimators(options, given)
        plan = plan_of(options)
    with reading("pipelines"):
        listed, transforms = document.parts("pipelines"), list[PilotTransform]()
        document.require("pipelines", len(listed) <= MOST_PIPELINES, "are too many")
        for fields in reversed(listed):
            own = read_inputs(fields, [fields.record["transformer"]["fitted"].get("columns", ())])
            inner = transforms[0].inputs if transforms else inputs
            transforms.insert(0, _read_transform(fields, own, inner.reading.width))
    with reading("posterior", well_formed=True):
        posterior = plan.read_posterior(document.part("posterior"), classes, inputs.reading)
    with reading("predictor", well_formed=True):
        width = inputs.reading.width
        model = FittedModel(
            plan=plan,
            options=options,
            classes=classes,
            transforms=tuple(transforms),
            inputs=inputs,
            posterior=posterior,
            vote=cast(
                Vote, None if refit else posterior.read_vote(document.part("predictor"), width)
            ),
            target_bounds=plan.read_target_bounds(facts),
        )
        notes = read_notes(model, facts) | ({} if members is None else {"members": members})
    if refit and given:
        model = _refitted(model, given, document.take("predictor", dict, default={}))
    return model.with_notes(notes)


def _take_own_estimators(options: Any, given: Given | None) -> bool:
    """Put the user's estimators in place. Returns whether the voters must be fitted again."""
    estimator, name = given and given.estimator, OWN.get(type(options).__name__)
    refit = name is not None and not has_own_models(options)
    stored = str(getattr(options, name)) if name else ""
    is_users = stored.startswith(OWN_MARK)
    if refit and (given is None or (is_users and estimator is None)):
        what, argument = "scikit-learn's trees", ""
        if is_users:
            what = stored.removeprefix(OWN_MARK)[:200]
            same = "frozen model" if what.startswith("FrozenEstimator") else "one unfitted"
            argument = f"estimator=the same {same}, "
        raise ModelFileError(
            f"This model is made of {what}, which a file cannot hold. In Python, rebuild and "
            f"verify it with load(path, {argument}X=X, y=y)."
        )
    if name and is_users:
        setattr(options, name, clone(estimator, safe=False))
    elif estimator is not None:
        raise ModelFileError("This model holds no estimator of yours. Leave out estimator=.")
    return refit


def _refitted(model: FittedModel, given: Given, stored: Record) -> FittedModel:
    """With the voters that its posterior names. The file's other parts still need an audit."""
    vote = model.posterior.vote(model.training_set(given.X, given.y, given.groups))
    listed = [rows.tolist() for rows in model.posterior.compression_sets() or ()]
    if listed != [voter.rows.tolist() for voter in vote.classifiers]:
        raise InconsistentModelError(
            "posterior.indices", "are not the subsets that the seed and these estimators give"
        )
    for where, what, _ in compare("predictor", stored, plain(vote.record()), 1e-7):
        raise ModelFileError(
            f"This estimator gives another model than the saved one ({where} {what}). Pass the "
            "same estimator, with the same options and library versions."
        )
    return replace(model, vote=vote)


@contextmanager
def reading(part: str, well_formed: bool = False) -> Iterator[None]:
    """Once the file is known to be `well_formed`, a fault is a contradiction between its parts."""
    try:
        yield
    except ModelFileError:
        raise
    except BAD_VALUE as error:
        what = f"is damaged: {str(error)[:200].rstrip('.')}"
        if well_formed:
            raise InconsistentModelError(part, what) from error
        raise ModelFileError(f"{part} {what}.") from error


def _read_classes(document: Fields) -> NDArray[Any]:
    labels = document.take("classes", list)
    document.require("classes", 2 <= len(labels) <= MOST_CLASSES, "are too few or too many")
    types = set(map(type, labels))
    alike = types in ({str}, {bool}) or types <= {int, float}
    document.require(
        "classes", alike and len(set(labels)) == len(labels), "are not distinct labels of one type"
    )
    # An array of text is as wide as its longest label, for each row that is predicted.
    return np.array(labels, object if any(len(str(c)) > 1000 for c in labels) else None)


def _read_transform(fields: Fields, inputs: Inputs, features: int) -> PilotTransform:
    stored = fields.part("transformer")
    transformer = read_estimator(stored, TRANSFORMERS)
    plan = PilotPlan(clone(transformer), fields.whole("size", 1), fields.whole("seed"))
    if read_transformer_constants(transformer, stored.part("fitted"), inputs.reading) != features:
        raise ValueError("its transformer does not give the features that the learner takes")
    # A scaler takes numbers alone.
    types = OwnTypes({}) if inputs.reading.plain_values else GivenTypes()
    draw = fields.whole("rows"), fields.wholes("pilot")
    is_ours = isinstance(transformer, TableEncoder)
    return PilotTransform(plan, inputs, *draw, transformer, None if is_ours else types)


def _declared_columns(document: Record) -> list[str]:
    """Those that ``scbounds fit`` was given --categorical or --keep-spelling for."""
    flags = document.get("table") or {}
    return [*flags.get("categorical", ()), *flags.get("keep_spelling", ())]


def _menu_columns(document: Record) -> list[Any]:
    """The kinds of the menu's columns, and then each voter's categories."""
    kinds = document["posterior"]["constants"].get("kinds", ())
    voters = document["predictor"].get("menu", ())
    return [[{"kind": kind} for kind in kinds], *(voter.get("columns", ()) for voter in voters)]
