"""A model's posterior and its classifiers, to and from their fields in a model file.

Nothing that is read here is vouched for. It can predict, and an audit must precede any guarantee.
"""

import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from scbounds.core.compression import Compression, Reconstructed, described, from_own_rows
from scbounds.core.method import Method
from scbounds.core.own_rows import TrainingSet
from scbounds.core.picking import Picking
from scbounds.core.posterior import Posterior
from scbounds.core.scheme import RandomScheme, Voter, canonical
from scbounds.core.subsets import Builder, OnSubset, Subsets, one_thread
from scbounds.core.target import WithTarget
from scbounds.core.threshold import Thresholded
from scbounds.core.vote import Vote
from scbounds.learners.base.stored import check_range, check_shape
from scbounds.model_file import schema
from scbounds.model_file.row_pool import pool_rows, unpool_rows
from scbounds.tables.column_types import ColumnTypes
from scbounds.utils.arrays import Labels
from scbounds.utils.differences import compare
from scbounds.utils.errors import InconsistentModelError, ModelFileError
from scbounds.utils.records import Record, as_builtins, plain


def posterior_record(posterior: Posterior) -> Record:
    return {
        "scheme": posterior.scheme,
        "constants": posterior.constants,
        "pilot": posterior.pilot,
        "indices": [voter.rows for voter in posterior.voters],
        "messages": [voter.message for voter in posterior.voters],
        "weights": posterior.weights,
    }


def predictor_record(method: Method, vote: Vote) -> Record:
    if isinstance(method, Compression):
        voters = as_builtins(list(map(_of_scheme, vote.classifiers)))
        return {"class_shares": vote.class_shares, "rows": pool_rows(voters), "voters": voters}
    if isinstance(method, WithTarget):
        (only,) = vote.classifiers
        return {"threshold": only.threshold, "voters": [_on_subset(only.scorer)]}
    return {"voters": list(map(_on_subset, vote.classifiers))}


def _of_scheme(classifier: Any) -> Any:
    if isinstance(classifier, Reconstructed):
        return {"rows": classifier.rows, "labels": classifier.labels}
    return classifier


def _on_subset(classifier: OnSubset) -> Record:
    if classifier.digest is None:
        return {"seen": classifier.seen, "model": classifier.model}
    return {"seen": classifier.seen, "model": None, "digest": classifier.digest}


def read_posterior(record: Record, method: Method, classes: Labels) -> Posterior:
    stored = schema.typed(record, schema.Posterior)
    if isinstance(method, Compression) and issubclass(method.scheme_type, RandomScheme):
        messages = [schema.typed(each, method.scheme_type.message_type) for each in stored.messages]
    else:
        messages = list(map(canonical, stored.messages))
    voters = tuple(map(Voter, stored.indices, messages))
    if not len(stored.indices) == len(messages) == len(stored.weights):
        raise ValueError("it needs a compression set, a message and a weight for each voter")
    if len(set(voters)) < len(voters):
        raise ValueError("it lists a voter twice")
    # The weights are not divided by their sum again, which would move their last bits.
    if abs((total := math.fsum(stored.weights)) - 1) > 1e-12:
        raise ValueError(f"its weights sum to {total}, and not to 1")
    if method.kind == "single" and len(voters) > 1:
        raise ValueError("it lists several voters for a learner that has one")
    posterior = Posterior(stored.scheme, stored.constants, stored.pilot, voters, stored.weights)
    if isinstance(method, Subsets):
        _check_subsets(posterior, method, classes)
    elif isinstance(method, Compression):
        _check_scheme(posterior, method)
    return posterior


def _check_scheme(posterior: Posterior, method: Compression) -> None:
    if method.scheme_type.stored_as:
        if posterior.scheme != getattr(method.scheme_type, "name", method.scheme_type.__name__):
            raise ValueError("its scheme is not the learner's")
        if is_dataclass(method.scheme_type):
            schema.typed(posterior.constants, method.scheme_type)
        return
    name, constants = described(method.make_scheme(np.empty((0, 0))))
    if (name, plain(constants)) != (posterior.scheme, posterior.constants):
        raise ModelFileError(
            f"This model was fitted with the scheme {posterior.scheme!r:.60} and the attributes "
            f"{posterior.constants!r:.200}, and got {name!r} with {constants!r:.200}."
        )


def _check_subsets(posterior: Posterior, method: Subsets, classes: Labels) -> None:
    m = schema.typed(posterior.constants.get("rows"), int)
    constants = {"rows": m} | method.scheme.constants()
    if isinstance(method, WithTarget):
        constants["target"] = method.target(classes)
    name = "picks" if isinstance(method, Picking) else method.scheme.name
    if (posterior.scheme, posterior.constants) != (name, plain(constants)):
        raise ValueError("its scheme or its constants are not what the options give")
    numbers = range(len(method.scheme.subsets(m)))
    paid = {()} if isinstance(method, Picking) else {(number,) for number in numbers}
    if len({voter.message for voter in posterior.voters} & paid) < len(posterior.voters):
        raise ValueError("it lists a voter twice, or one that is not on the menu")


def read_vote(
    record: Record,
    method: Method,
    posterior: Posterior,
    classes: Labels,
    column_types: ColumnTypes,
    data: TrainingSet | None,
) -> Vote:
    """`data` is needed for a user's estimators, which are fitted again."""
    stored, count = schema.typed(record, schema.Predictor), len(classes)
    if len(stored.voters) != len(posterior.voters):
        raise ValueError("it needs one classifier for each voter")
    is_scheme = isinstance(method, Compression)
    if (stored.rows is None) == is_scheme or len(stored.class_shares or ()) != count * is_scheme:
        raise ValueError("its rows or its class_shares do not suit the learner")
    needs_threshold = isinstance(method, WithTarget) and not method.abstains
    if not isinstance(method, WithTarget) if stored.threshold is not None else needs_threshold:
        raise ValueError("its threshold does not suit the learner")
    if isinstance(method, Compression):
        classifiers = _read_of_scheme(stored, method, posterior, column_types, count)
        return Vote(classifiers, posterior.weights, count, method.abstains, stored.class_shares)
    assert isinstance(method, Subsets)
    listed = schema.typed(stored.voters, list[schema.OnSubset])
    if data is None:
        classifiers = tuple(_read_on_subset(each, method, column_types, count) for each in listed)
    else:
        classifiers = _fitted_again(
            listed, Builder.of(method, data, classes, column_types), posterior
        )
    if isinstance(method, WithTarget):
        classifiers = (Thresholded(classifiers[0], method.abstains, stored.threshold),)
    return Vote(classifiers, posterior.weights, count)


def _read_of_scheme(
    stored: Any, method: Compression, posterior: Posterior, column_types: ColumnTypes, classes: int
) -> tuple[Any, ...]:
    if not sum(stored.class_shares) or (classes > 2 and not all(stored.class_shares)):
        raise ValueError("class_shares must be positive")
    unpool_rows(stored.voters, stored.rows, column_types.width)
    if kind := method.scheme_type.stored_as:
        classifiers = schema.typed(stored.voters, tuple[kind, ...])  # type: ignore[valid-type]
        for classifier in classifiers:
            classifier.check(column_types, classes)  # type: ignore[attr-defined]
        return classifiers
    scheme, built = method.make_scheme(np.empty((0, 0))), []
    listed = schema.typed(stored.voters, list[schema.OwnRows])
    for own, voter in zip(listed, posterior.voters, strict=True):
        check_shape("labels", own.labels, len(own.rows))
        check_range("labels", own.labels, classes)
        built.append(from_own_rows(scheme, voter, own.rows, own.labels))
    return tuple(built)


def _read_on_subset(
    stored: schema.OnSubset, method: Subsets, column_types: ColumnTypes, classes: int
) -> OnSubset:
    check_range("seen", stored.seen, classes)
    if not stored.seen or (np.diff(stored.seen) <= 0).any():
        raise ValueError("seen must rise")
    model = None
    if stored.model is not None:
        model = schema.typed(stored.model, method.scheme.stored_as)
        model.check(column_types, len(stored.seen))
    return OnSubset(stored.seen, model, classes, digest=stored.digest)


def _fitted_again(
    listed: list[schema.OnSubset], builder: Builder, posterior: Posterior
) -> tuple[OnSubset, ...]:
    if posterior.scheme == "picks":
        with one_thread():
            fitted = [builder.fit_on(0, np.array(posterior.voters[0].rows))]
    else:
        fitted = list(builder.fit([number for _, (number,) in posterior.voters]).values())
    if [each.voter.rows for each in fitted] != [voter.rows for voter in posterior.voters]:
        raise InconsistentModelError(
            "posterior.indices", "are not the subsets that the seed and these estimators give"
        )
    classifiers = tuple(each.classifier for each in fitted)
    found = plain(list(map(_on_subset, classifiers)))
    for where, what, _ in compare("predictor.voters", plain(listed), found):
        raise ModelFileError(
            f"This estimator gives another model than the saved one ({where} {what}). Pass the "
            "same estimator, with the same options and library versions."
        )
    return classifiers
