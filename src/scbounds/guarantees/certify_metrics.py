"""`certify_metrics`: the usual metrics of a model of this package, from its training rows."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_delta
from scbounds.core.counter import Choice
from scbounds.core.estimators import check_scores
from scbounds.core.model import fitted_model
from scbounds.guarantees.holdout import name_positive
from scbounds.guarantees.issuer import ERROR_ONLY, Issuer, checked_issuer
from scbounds.guarantees.known_metrics import chosen_metrics
from scbounds.guarantees.metrics import metric_table
from scbounds.guarantees.seal import sealed
from scbounds.guarantees.tested import Tested
from scbounds.tables.classes import as_labels
from scbounds.tables.hazards.frames import check_same_order
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.labels import positive_position
from scbounds.tables.subgroups import Subgroups, subgroups_named
from scbounds.utils.arrays import Indices
from scbounds.utils.warning import quiet


def certify_metrics(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    metrics: Sequence[str] | None = None,
    by: Any = None,
    positive: Any = None,
    delta: float = 0.05,
    groups: ArrayLike | None = None,
    intervals: bool = False,
    independent: bool = False,
    keep: Sequence[str] = (),
) -> pd.DataFrame:
    """Bound the usual metrics of a single voter, from its training rows alone. An extension.

    All bounds of the table hold together with probability 1 − delta, so asking for fewer makes each
    tighter. Choose the metrics and the subgroups before you look at any result.

    Parameters
    ----------
    model, X, y : model and array-likes
        As for `certify`.
    metrics : list of str, default=None
        Of "error", "sensitivity", "specificity", "ppv", "npv" and "auc" for two classes, and
        "recall" and "precision" of each class. None takes the first six, or for more classes the
        error and the last two. A model that abstains gets them among the cases that it answers,
        and also "answered", the share of each class that it answers.
    by : array-like, data frame, or names of columns of X, default=None
        Each row's subgroup. Each of several columns gives subgroups of its own.
    positive : label, default=None
        The positive class. None is the model's own `positive`, or else needs labels that show it,
        such as 0 and 1, or no and yes.
    delta : float in (0, 1], default=0.05
        The chance that any bound fails.
    groups : array-like, default=None
        The groups that the model was fitted with, if any.
    intervals : bool, default=False
        Whether to add `low` and `high`: a two-sided interval at `delta`, for each metric alone. It
        is exact for a rate. For the AUC it is DeLong's, which is approximate and no guarantee.
    independent : bool, default=False
        As for `certify`.
    keep : list of str, default=()
        As for `certify`.

    Returns
    -------
    DataFrame
        With `metric`, `subgroup`, the `rows` counted, the `estimate` on them, and the `bound`,
        which is above for the error and below for the rest. Its ``attrs`` name the positive class.
        Where the voter or its threshold was chosen on those rows, the estimates are optimistic.

    Raises
    ------
    ValueError
        If these are not the training rows, or the model is a vote.

    References
    ----------
    The manual's page of proofs has the proofs.

    Examples
    --------
    >>> from scbounds import SetCoveringMachine
    >>> X, y = [[t] for t in range(400)], [0] * 340 + [1] * 60
    >>> certify_metrics(SetCoveringMachine().fit(X, y), X, y).metric.tolist()
    ['error', 'sensitivity', 'specificity', 'ppv', 'npv', 'auc']
    """
    check_delta(delta)
    fitted = fitted_model(model)
    positive = fitted.method.positive if positive is None else positive
    subgroups = subgroups_named(by, len(as_labels(y)), X)
    check_same_order(X=X, by=by)
    issuer = checked_issuer(fitted, X, y, groups, Statements.of(independent, keep))
    with quiet():
        table = metrics_of(issuer, metrics, subgroups, positive, delta, intervals=intervals)
    name_positive(table.attrs["metrics"], fitted.classes.tolist(), positive)
    table.attrs["stated"] = issuer.model.stated
    return sealed(table, fitted)


def outside_rows(
    issuer: Issuer, positive: Any, as_version_2: bool = False
) -> tuple[Tested, Indices]:
    """The counted rows that the voter did not read, and their positions in the user's X.

    In files of version 2, every metric paid for a threshold's row, and counted guesses as answers.
    """
    if issuer.has_picks:
        raise ValueError(ERROR_ONLY)
    if not issuer.has_metrics:
        raise ValueError(
            "Metrics are certified for one deterministic voter, and this model is a vote. Fit "
            "Subsampling(model, voting='best', n_estimators=6), which makes a whole vote one voter."
        )
    data, vote, classes = issuer.data, issuer.vote, issuer.model.classes
    outside, choice = issuer.counter.choice(data)
    if as_version_2:
        outside, choice = issuer.mistakes.outside[0], Choice(float(issuer.mistakes.log_priors[0]))
    rows = issuer.counter.counted[outside]
    at, scores = None, None
    if len(classes) == 2 or positive is not None:
        at = positive_position(classes, positive)
        check_scores(vote, data.X)
        scores = (2 * at - 1) * vote.scores(data.X)[rows]
    abstains = vote.abstentions(data.X)[rows] if choice.cuts > 1 else None
    predicted = issuer.model.decide(data.X)[rows]
    tested = Tested(data.y[rows], predicted, classes.tolist(), at, scores, abstains, choice)
    return tested, issuer.model.given_rows(rows)


def metrics_of(
    issuer: Issuer,
    metrics: Sequence[str] | None,
    subgroups: Subgroups,
    positive: Any,
    delta: float,
    *,
    intervals: bool = False,
    as_version_2: bool = False,
) -> pd.DataFrame:
    tested, rows = outside_rows(issuer, positive, as_version_2)
    names = chosen_metrics(metrics, len(tested.classes), True, tested.abstains is not None)
    own = {name: among[rows] for name, among in subgroups.items()}
    return metric_table(tested, names, own, delta, intervals=intervals, as_version_2=as_version_2)
