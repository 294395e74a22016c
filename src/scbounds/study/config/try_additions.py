"""Try the config's own learners and bounds before any job starts, and name each one's mistake."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from scbounds.bounds.own import own_weights
from scbounds.bounds.registry import BOUNDS, PROVED, Assumption
from scbounds.core.counts import Mistakes, Pool
from scbounds.study.config import user_code
from scbounds.study.config.additions import Additions, OwnBound, OwnLearner, votes_in
from scbounds.study.config.convert import unknown_choice
from scbounds.study.config.settings import ConfigError
from scbounds.study.config.user_code import cause_of
from scbounds.study.fits.evaluation import own_bound
from scbounds.utils.errors import DataError


def check(config: dict[str, Any]) -> None:
    additions, mistakes = Additions.of(config), list[str]()
    for learner in additions.own_learners.values():
        mistakes += (f"own_learners.{learner.entry}.{each}" for each in _of_learner(learner))
    for bound in additions.own_bounds.values():
        mistakes += _of_bound(bound, config["delta"])
    if mistakes:
        # The cells of a grid repeat their entry's mistake.
        raise ConfigError(list(dict.fromkeys(mistakes)))


def _of_learner(learner: OwnLearner) -> Iterator[str]:
    from scbounds.core.estimators import check_estimator
    from scbounds.core.model import HasFittedModel

    try:
        estimator = replace(learner, options={}, weights=None).named(members=1, seed=0)
        if learner.like is None:
            check_estimator(estimator)
    except Exception as error:
        yield f"estimator: {cause_of(error)}"
        return
    if learner.like and not isinstance(estimator, HasFittedModel):
        yield "like: only the package's own learners have compression sets. Leave it out."
        return
    try:
        replace(learner, weights=None).named(members=1, seed=0)
    except Exception as error:
        known = estimator.get_params()
        unknown = [unknown_choice("option", name, known) for name in learner.options.keys() - known]
        key = "grid" if learner.cells > 1 else "options"
        yield f"{key}: {min(unknown, default=cause_of(error))}"
    if learner.weights:
        yield from _of_weights(learner.weights, estimator)


def _of_weights(reference: str, estimator: Any) -> Iterator[str]:
    if not votes_in(estimator):
        yield "weights: only a vote of Bagging, Boosting or Subsampling takes them."
        return
    # Three voters with three rows each, which err on different rows.
    rows, voters = np.arange(200), np.arange(3)[:, None]
    vote = Mistakes(rows // 3 != voters, rows % (5 + voters) == 4, np.full(3, -16.0))
    try:
        own_weights(user_code.load(reference), vote.counts().evidence(np.ones(3)))
    except Exception as error:
        yield f"weights: {cause_of(error)}"


def _of_bound(own: OwnBound, delta: float) -> Iterator[str]:
    if own.name in PROVED:
        yield f"own_bounds: {own.name!r} is the name of one of the package's. Choose another."
    if own.like not in BOUNDS:
        yield f"own_bounds.{own.name}.like: {unknown_choice('value', own.like, BOUNDS)}"
        return
    try:
        own.load()
    except Exception as error:
        yield f"own_bounds.{own.name}.function: {cause_of(error)}"
        return
    try:
        own_bound(own, _example_for(own.like), delta)
    except DataError as error:
        yield str(error)


def _example_for(bound: str) -> Any:
    """The evidence of one voter that errs on a tenth of 200 rows, as this bound takes it."""
    rows, named = np.arange(200)[None], BOUNDS[bound]
    size = 0 if named.needs is Assumption.NO_COMPRESSION else 3
    pool = Pool(inside=rows[0] < size, candidates=100)
    voter = Mistakes(rows >= size, rows % 10 == 9, log_priors=np.array([-16.0]), pool=pool)
    if named.on_pairs or named.on_pool:
        return voter.counts_for(named).evidence(np.ones(1))
    evidence = voter.counts().evidence(np.ones(1))
    return evidence.compress_errors() if named.lossy else evidence
