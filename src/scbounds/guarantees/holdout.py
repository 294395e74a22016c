"""Guarantees for any model, from its predictions on rows that it never saw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds.checks import check_delta, is_number
from scbounds.guarantees.auc import reversed_scores
from scbounds.guarantees.difference import difference_table
from scbounds.guarantees.metric_table import metric_table
from scbounds.guarantees.metrics import METRICS, chosen_metrics
from scbounds.guarantees.predictions import Predictions
from scbounds.tables.classes import as_labels, positions_among
from scbounds.tables.hazards.frames import check_same_order
from scbounds.tables.labels import (
    check_predicted,
    never_predicted,
    positive_position,
    require_positive,
)
from scbounds.tables.subgroups import subgroups_named
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.warning import warn


def certify_holdout(
    y: ArrayLike,
    predicted: ArrayLike | None = None,
    *,
    scores: ArrayLike | None = None,
    threshold: float | None = None,
    metrics: Sequence[str] | None = None,
    by: Any = None,
    positive: Any = None,
    delta: float = 0.05,
    intervals: bool = False,
) -> pd.DataFrame:
    """Bound the usual metrics of any model, from its predictions on fresh rows. An extension.

    The rows must be independent, and must have played no part in fitting, tuning or choosing the
    model or its threshold. No program can check that.

    Parameters
    ----------
    y : array-like of shape (rows,)
        The true labels.
    predicted : array-like of shape (rows,), default=None
        The model's labels. In a masked array, the masked ones are abstentions. The metrics are
        then among the other rows, with the share of each class that is answered.
    scores : array-like of shape (rows,), default=None
        For the AUC: numbers that are larger where the positive class is likelier.
    threshold : float, default=None
        In place of `predicted`: a score of at least this predicts the positive class.
    metrics : list of str, default=None
        As for `certify_metrics`.
    by : array-like or data frame, default=None
        Each row's subgroup. Each of several columns gives subgroups of its own.
    positive : label, default=None
        The positive class. None needs labels that show it, such as 0 and 1, or no and yes.
    delta : float in (0, 1], default=0.05
        The chance that any bound fails.
    intervals : bool, default=False
        Whether to add `low` and `high`, as for `certify_metrics`. For a rate, they are the interval
        of Clopper and Pearson.

    Returns
    -------
    DataFrame
        As from `certify_metrics`.

    Raises
    ------
    ValueError
        If the arrays differ in length, or the predictions are not labels like those of y.

    Examples
    --------
    >>> from scbounds import certify_holdout
    >>> certify_holdout([0, 1] * 50, [0, 1] * 49 + [1, 1], metrics=["error"]).round(3)
      metric subgroup  rows  estimate  bound
    0  error      all   100      0.01  0.047
    """
    check_delta(delta)
    check_same_order(y=y, predicted=predicted, scores=scores, by=by)
    if (predicted is None) == (threshold is None):
        raise ValueError("Give either predicted, or scores with a threshold.")
    if threshold is not None:
        predicted = _at_threshold(y, scores, threshold, positive)
    predictions = held_out(y, predicted, scores, positive)
    warn(reversed_scores(predictions))
    abstains = predictions.abstains is not None
    names = chosen_metrics(metrics, len(predictions.classes), scores is not None, abstains)
    subgroups = subgroups_named(by, len(predictions.y))
    table = metric_table(predictions, names, subgroups, delta, intervals=intervals)
    name_positive(names, predictions.classes, positive)
    return table


def compare_holdout(
    y: ArrayLike,
    predicted: ArrayLike,
    against: ArrayLike,
    *,
    positive: Any = None,
    delta: float = 0.05,
) -> pd.DataFrame:
    """Exact intervals for the difference between two models on the same fresh rows. An extension.

    Parameters
    ----------
    y, predicted, against : array-like of shape (rows,)
        The true labels, one model's, and the other's. Neither model may have seen these rows.
    positive : label, default=None
        The positive class. None needs labels that show it, such as 0 and 1, or no and yes.
    delta : float in (0, 1], default=0.05
        The chance that an interval misses the true difference. Each has it to itself.

    Returns
    -------
    DataFrame
        For the error, and with two classes for the sensitivity and the specificity: the `rows`
        counted, those on which `only_model` errs and `only_other` does, and the `estimate` of the
        model's metric less the other's, from `low` to `high`.

    Examples
    --------
    >>> from scbounds import compare_holdout
    >>> y = [0, 1] * 100
    >>> compare_holdout(y, y, [1, 0] * 10 + y[20:]).round(3).iloc[:1]
      metric  rows  only_model  only_other  estimate    low   high
    0  error   200           0          20      -0.1 -0.174 -0.033
    """
    check_delta(delta)
    check_same_order(y=y, predicted=predicted, against=against)
    predictions = held_out(y, predicted, None, positive)
    if np.ma.is_masked(against):
        raise ValueError("against has masked entries. Pass the model that abstains as predicted.")
    other = _labels(against, "against", len(predictions.y))
    warn(check_predicted(set(as_labels(y).tolist()), set(other.tolist())))
    table = difference_table(predictions, _positions(other, predictions.classes), delta)
    name_positive(table.metric.tolist(), predictions.classes, positive)
    return table


def held_out(
    y: Any, predicted: Any, scores: Any, positive: Any, named: Sequence[Any] = ()
) -> Predictions:
    """Check a user's labels and predictions. `named` adds classes that these rows may lack."""
    if np.ma.is_masked(y):
        raise ValueError("y has masked entries. Drop the rows that have no label.")
    true = as_labels(y)
    said = _labels(predicted, "predicted", len(true))
    abstains: Flags | None = None
    if np.ma.isMaskedArray(predicted):
        abstains = np.ma.getmaskarray(predicted).ravel()
    known = {*true.tolist(), *named}
    answers = set((said if abstains is None else said[~abstains]).tolist())
    warn(check_predicted(known, answers))
    warn(never_predicted(set(true.tolist()), {*answers, *named}))
    classes = sorted(known | answers)
    at = None
    if len(classes) == 2 or (positive is not None and len(classes) > 2):
        at = positive_position(np.array(classes, object), positive)
    elif positive not in (None, *classes):
        warn([f"No row is truly {positive!r}, or predicted to be, so no metric is about it."])
    checked = None if scores is None else _scores(scores, len(true))
    return Predictions(
        _positions(true, classes), _positions(said, classes), classes, at, checked, abstains
    )


def name_positive(names: list[str], classes: list[Any], positive: Any) -> None:
    """Refuse to guess the positive class: a table's "sensitivity" does not say which it is."""
    is_needed = any(METRICS[name].needs_positive_class for name in names)
    if is_needed and positive is None and len(classes) == 2:
        require_positive(classes, f"positive={classes[0]!r}")


def _labels(predicted: Any, name: str, rows: int) -> NDArray[Any]:
    if pd.isna(np.asarray(predicted, object)).any():
        raise ValueError(
            f"{name} has gaps. Leaving those rows out would flatter the model, so fill them in."
        )
    said = as_labels(predicted)
    if len(said) != rows or not rows:
        raise ValueError(
            f"y has {rows:,} rows and {name} {len(said):,}. They must be the same rows."
        )
    return said


def _positions(labels: NDArray[Any], classes: list[Any]) -> Indices:
    return positions_among(labels.astype(object), np.array(classes, object))


def _scores(scores: Any, rows: int) -> Floats:
    values = np.asarray(scores, float)
    if values.shape != (rows,) or np.isnan(values).any() or np.ma.is_masked(scores):
        raise ValueError("scores must hold one number for each row: that of the positive class.")
    return values


def _at_threshold(y: Any, scores: Any, threshold: float, positive: Any) -> NDArray[Any]:
    if not (is_number(threshold) and np.isfinite(threshold)):
        raise ValueError(f"threshold must be a finite number, got {threshold!r}.")
    true = as_labels(y)
    classes = np.unique(true)
    name_positive(["sensitivity"], classes.tolist(), positive)
    at = positive_position(classes, positive)
    return classes[np.where(_scores(scores, len(true)) >= threshold, at, 1 - at)]
