"""A fitted model to and from its fields in a model file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from scbounds.bounds.checks import check_count
from scbounds.core.method import Method
from scbounds.core.model import FittedModel
from scbounds.core.subsets import Subsets
from scbounds.core.target import WithTarget
from scbounds.core.vote import Vote
from scbounds.learners.registry import stored_class
from scbounds.model_file import schema
from scbounds.model_file.estimators import Given, estimator_record, put_users_parts, read_estimator
from scbounds.model_file.migrations.first_menu import as_released
from scbounds.model_file.migrations.leaks import leaks
from scbounds.model_file.table_parts import inputs_record, read_inputs
from scbounds.model_file.voters import posterior_record, predictor_record, read_posterior, read_vote
from scbounds.utils.arrays import Labels
from scbounds.utils.errors import BAD_VALUE, InconsistentModelError, ModelFileError
from scbounds.utils.records import Record, as_builtins


def model_record(model: FittedModel) -> Record:
    from scbounds.model_file.preprocessors import preprocessor_record

    estimator, labels, notes = (
        estimator_record(model.estimator),
        model.classes.tolist(),
        {**model.notes},
    )
    pipelines = list(map(preprocessor_record, model.preprocessors))
    is_plain = all(isinstance(label, str | int | float) for label in labels)
    if model.classes.dtype.kind in "mM" or not is_plain:
        raise TypeError("A model file holds labels that are text, numbers or booleans.")
    found = {"members": notes.pop("members", None), "facts": model.target_bounds | notes}
    record = {
        "classes": labels,
        "pipelines": pipelines,
        "learner": estimator | inputs_record(model.inputs) | found,
        "posterior": posterior_record(model.posterior),
        "predictor": predictor_record(model.method, model.vote),
    }
    return as_builtins(record)


def read_model(file: schema.File, given: Given, options_only: bool) -> FittedModel:
    declared = [*file.table.categorical, *file.table.keep_spelling] if file.table else []
    with reading("classes"):
        classes = _read_classes(file.classes)
    with reading("learner"):
        estimator = read_estimator(file.learner, partial(stored_class, options_only=options_only))
        inputs = read_inputs(file.learner, declared, "learner")
        check_count("random_state", getattr(estimator, "random_state", 0), 0)
        put_users_parts(estimator, given)
        if len(classes) > 2 and not estimator.takes_many_classes():
            raise ValueError("it takes two classes")
        method = as_released(estimator.make_method(), inputs.column_types)
    with reading("pipelines"):
        preprocessors: list[Any] = []
        for number, stored in reversed(list(enumerate(file.pipelines))):
            # Their transformers are scikit-learn's, which a model without any need not load.
            from scbounds.model_file.preprocessors import read_preprocessor

            own = read_inputs(stored, declared, f"pipelines[{number}]")
            inner = preprocessors[0].inputs if preprocessors else inputs
            preprocessors.insert(0, read_preprocessor(stored, own, inner.column_types.width))
    with reading("posterior", well_formed=True):
        posterior = read_posterior(file.posterior, method, classes)
        target_bounds = _read_target_bounds(file.learner.facts, method)
    model = FittedModel(
        method=method,
        estimator=estimator,
        classes=classes,
        preprocessors=tuple(preprocessors),
        inputs=inputs,
        posterior=posterior,
        vote=cast(Vote, None),
        target_bounds=target_bounds,
        leaks=leaks,
    )
    if isinstance(method, Subsets) and not method.scheme.stored_as:
        data = model.training_set(given.X, given.y, given.groups)
        vote = read_vote(file.predictor, method, posterior, classes, inputs.column_types, data)
    else:
        with reading("predictor", well_formed=True):
            vote = read_vote(file.predictor, method, posterior, classes, inputs.column_types, None)
    model = replace(model, vote=vote)
    with reading("learner.facts", well_formed=True):
        notes = estimator.read_notes(model, file.learner.facts)
    if surplus := file.learner.facts.keys() - notes.keys() - target_bounds.keys():
        raise ModelFileError(f"{f'learner.facts.{min(surplus)}'!r:.80} is a surplus field.")
    members = {} if file.learner.members is None else {"members": file.learner.members}
    return model.with_notes(notes | members)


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


def _read_classes(labels: list[Any]) -> Labels:
    types = set(map(type, labels))
    is_alike = types in ({str}, {bool}) or types <= {int, float}
    if not is_alike or len(set(labels)) < len(labels):
        raise ValueError("they are not distinct labels of one type")
    # An array of text is as wide as its longest label, for each row that is predicted.
    return np.array(labels, object if any(len(str(c)) > 1000 for c in labels) else None)


def _read_target_bounds(facts: Record, method: Method) -> Record:
    if not isinstance(method, WithTarget):
        return {}
    kind = schema.TargetOnAnswers if method.abstains else schema.TargetOnClass
    bounds = {name: value for name, value in facts.items() if name in kind.__struct_fields__}
    return as_builtins(schema.typed(bounds, kind))
