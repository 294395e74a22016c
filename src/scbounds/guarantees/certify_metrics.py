"""`certify_metrics`: the usual metrics of a model of this package, from its training rows."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_delta
from scbounds.core.model import fitted_model
from scbounds.guarantees.certifier import checked_certifier
from scbounds.guarantees.fingerprint import tied_to_model
from scbounds.guarantees.holdout import name_positive
from scbounds.tables.classes import as_labels
from scbounds.tables.hazards.frames import check_same_order
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.subgroups import subgroups_named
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
        For two classes, None takes "error", "sensitivity", "specificity", "ppv", "npv" and "auc".
        For more, it takes "error", and "recall" and "precision" of each class. A model that
        abstains gets them among the cases that it answers, and also "answered", the share of each
        class that it answers. The manual's page on the command line lists all names.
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
        which is on the metric's bad side. Its ``attrs`` name the positive class.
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
    >>> from scbounds import SetCoveringMachine, certify_metrics
    >>> X, y = [[t] for t in range(400)], [0] * 340 + [1] * 60
    >>> certify_metrics(SetCoveringMachine().fit(X, y), X, y).metric.tolist()
    ['error', 'sensitivity', 'specificity', 'ppv', 'npv', 'auc']
    """
    check_delta(delta)
    fitted = fitted_model(model)
    positive = fitted.method.positive if positive is None else positive
    subgroups = subgroups_named(by, len(as_labels(y)), X)
    check_same_order(X=X, by=by)
    certifier = checked_certifier(fitted, X, y, groups, Statements.of(independent, keep))
    with quiet():
        table = certifier.metrics(metrics, subgroups, positive, delta, intervals=intervals)
    name_positive(table.attrs["metrics"], fitted.classes.tolist(), positive)
    table.attrs["stated"] = certifier.model.stated
    return tied_to_model(table, fitted)
