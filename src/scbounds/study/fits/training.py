"""Fit one learner on one split, and measure it while the model is at hand."""

import json
import pickle
import pkgutil
import traceback
from functools import partial
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

from scbounds.bounds.registry import BOUNDS, SURROGATE
from scbounds.core.method import Method
from scbounds.core.model import fitted_model
from scbounds.core.posterior import Posterior
from scbounds.core.surrogates import HasSurrogates, Surrogates
from scbounds.core.vote import Ballots
from scbounds.guarantees.certifier import Certifier, applicable, certifier_for
from scbounds.guarantees.surrogate import surrogate_evidence
from scbounds.learners.base.pilot_pipeline import PilotPipeline
from scbounds.model_file.voters import posterior_record
from scbounds.study.config.additions import OwnLearner
from scbounds.study.config.user_code import cause_of
from scbounds.study.fits.outcome import Outcome, Stage
from scbounds.study.fits.task import Task
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.utils.arrays import Flags, Floats, Labels
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.records import as_builtins
from scbounds.utils.warning import quiet

TWO_CLASSES = "The learner is for two classes, and this table has more."
# The stages of an ensemble get its first bounds only: one on predict, and one on Gibbs.
STAGE_BOUNDS = 2
# What a user's learner gets besides its default bound, if it has compression sets of its own.
FURTHER_BOUNDS = {
    "single": ["theorem3", "theorem7"],
    "vote": ["theorem3"],
    "abstaining": ["corollary11"],
}


def train(task: Task) -> Outcome:
    """Fit a learner of the registry. Any error but a refusal is a bug, and stops the run."""
    with trusting_inputs():
        return _fit_and_measure(task)


def train_own(task: Task) -> Outcome:
    """Fit a user's learner, which has its options checked, and may fail."""
    try:
        with quiet():
            return _fit_and_measure(task)
    except Exception as error:
        traceback.print_exc()
        return Outcome("failed", cause_of(error))


def _fit_and_measure(task: Task) -> Outcome:
    estimator = unfitted(task)
    if task.table.multiclass and not get_tags(estimator).classifier_tags.multi_class:
        return Outcome("skipped", TWO_CLASSES)
    X, y = task.table.X[task.split.train], task.table.y[task.split.train]
    try:
        estimator.fit(X, y)
    except UnsuitableSampleError as refusal:
        return Outcome("refused", str(refusal))
    if isinstance(estimator, HasSurrogates):
        return Outcome("ok", stages=[_by_surrogate(task, estimator.__surrogates__())])
    certifier = certifier_for(fitted_model(estimator), X, y)
    weightings: dict[int | None, Any] = {None: certifier.posterior.weights}
    if task.learner.staged:
        # An import would put the ensembles' code in the key of every learner.
        weights_at = pkgutil.resolve_name("scbounds.learners.ensembles.ensemble.weights_at")
        ensemble = estimator.estimator_ if task.scaling_rows else estimator
        weightings |= weights_at(ensemble, stage_sizes(task.members))
    rows = certifier.model.rows(task.table.X[task.split.test])
    all_ballots = certifier.vote.ballots_under(rows, np.array([*weightings.values()]))
    bounds = _bounds(task, certifier.model.method)
    has_rates = certifier.has_rates and not task.table.multiclass
    # Pairs need the errors by row anyway, and a user's learner may not give the same model twice.
    on_pairs = any(BOUNDS[name].on_pairs for name in bounds if name in applicable(certifier.model))
    if on_pairs or (isinstance(task.learner, OwnLearner) and certifier.plain_evidence.voters):
        certifier.by_row.bits()
    return Outcome(
        "ok",
        posterior=as_text(certifier.posterior),
        evidence=certifier.plain_evidence,
        stages=[
            _stage(task, certifier, bounds, members, np.array(weights), ballots)
            for (members, weights), ballots in zip(weightings.items(), all_ballots, strict=True)
        ],
        class_counts=(certifier.class_counts(1), certifier.class_counts(0)) if has_rates else None,
        by_row=certifier.by_row,
        applicable=tuple(applicable(certifier.model)),
    )


def fitted_again(task: Task, outcome: Outcome) -> Any:
    """The estimator behind a stored fit, or an error if fitting it now gives another."""
    (X, y), (X_test, y_test) = (
        (task.table.X[rows], task.table.y[rows]) for rows in (task.split.train, task.split.test)
    )
    with quiet():
        estimator = unfitted(task).fit(X, y)
        test_error = float((estimator.predict(X_test) != y_test).mean())
    # A model with surrogates has no posterior.
    posterior = outcome.posterior and as_text(fitted_model(estimator).posterior)
    stored_error, _ = outcome.stages[0].tested["predict"]
    if (posterior, test_error) != (outcome.posterior, stored_error):
        raise ValueError(
            "Fitting again gave another model than the run's, so the learner's code or a "
            "library has changed. The stored evidence is still that of the run."
        )
    return estimator


def tables_again(task: Task, outcome: Outcome) -> tuple[Flags, Flags]:
    """The errors by row of a stored fit."""
    X, y = task.table.X[task.split.train], task.table.y[task.split.train]
    with quiet():
        return certifier_for(fitted_model(fitted_again(task, outcome)), X, y).mistakes.tables()


def unfitted(task: Task) -> Any:
    estimator = task.learner.build(task.members, task.seed)
    if not task.scaling_rows:
        return estimator
    scaled = partial(
        PilotPipeline, StandardScaler(), size=task.scaling_rows, random_state=task.seed
    )
    if isinstance(estimator, HasSurrogates):
        wrapper: Any = estimator
        return wrapper.set_params(estimator=scaled(wrapper.estimator))
    return scaled(estimator)


def as_text(posterior: Posterior) -> str:
    return json.dumps(as_builtins(posterior_record(posterior)), separators=(",", ":"))


def stage_sizes(members: int) -> list[int]:
    """1, 2, 5, 10, 20, 50 and so on, ending with `members`."""
    steps = (step * 10**power for power in range(len(str(members))) for step in (1, 2, 5))
    return [*(size for size in steps if size < members), members]


def _bounds(task: Task, method: Method) -> list[str]:
    """The bounds to keep evidence for. They follow from the options, and never from the rows."""
    learner = task.learner
    if isinstance(learner, OwnLearner) and learner.is_certified_as_it_is:
        return list(dict.fromkeys([method.bound, *FURTHER_BOUNDS[method.kind]]))
    return learner.bounds


def _by_surrogate(task: Task, fitted: Surrogates) -> Stage:
    """The test rows serve as the unlabelled ones. Their labels give only the test error."""
    X, y, split = task.table.X, task.table.y, task.split
    evidence = surrogate_evidence(fitted, X[split.train], y[split.train], X[split.test])
    wrong = fitted.classifier.predict(X[split.test]) != y[split.test]
    tested = {"predict": (float(wrong.mean()), 0.0)}
    return Stage(None, {SURROGATE: evidence}, tested, _test_columns(task, y[split.train], wrong))


def _test_columns(task: Task, trained_on: Labels, wrong: Flags) -> dict[str, float]:
    """The test error of guessing the largest class, and the model's on each of two classes."""
    y = task.table.y[task.split.test]
    classes, counts = np.unique(trained_on, return_counts=True)
    columns = {"guessing_error": float(np.mean(y != classes[counts.argmax()]))}
    for name, rows in {"test_miss_rate": y > 0, "test_false_alarm_rate": y < 0}.items():
        if rows.any() and not task.table.multiclass:
            columns[name] = float(wrong[rows].mean())
    return columns


def _stage(
    task: Task,
    certifier: Certifier,
    bounds: list[str],
    members: int | None,
    weights: Floats,
    ballots: Ballots,
) -> Stage:
    classes, y = certifier.model.classes, task.table.y[task.split.test]
    wrong = classes[certifier.vote.decide(ballots)] != y
    gibbs_error = (ballots.weights * (classes[:, None] != y)).sum(axis=0).mean()
    columns = _test_columns(task, classes[certifier.data.y], wrong)
    columns["effective_voters"] = 1 / float(np.square(weights).sum())
    names = bounds[:STAGE_BOUNDS] if members else bounds
    evidence = {
        n: certifier.evidence(n, weights) for n in names if n in applicable(certifier.model)
    }
    # Most bounds take the same evidence, which is then stored once.
    distinct: dict[bytes, Any] = {}
    return Stage(
        members,
        {name: distinct.setdefault(pickle.dumps(each), each) for name, each in evidence.items()},
        tested={
            "predict": (float(wrong.mean()), 0.0),
            "gibbs": (float(gibbs_error), ballots.gibbs_abstention()),
        },
        columns=columns,
    )
