"""`check_guarantees`: do new rows contradict what was guaranteed?"""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_delta
from scbounds.guarantees.contradiction import Finding, NewRows, put_to_the_test
from scbounds.guarantees.delta import alarm_chance
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.holdout import held_out
from scbounds.guarantees.model_results import guarantees_of
from scbounds.model_file.document import read_document
from scbounds.model_file.subgroup_names import named_as_saved
from scbounds.tables.cells import ALL
from scbounds.tables.subgroups import Subgroups, subgroup_name, subgroups_named
from scbounds.utils.arrays import Flags


def check_guarantees(
    guarantees: Any,
    y: ArrayLike,
    predicted: ArrayLike,
    *,
    scores: ArrayLike | None = None,
    by: Any = None,
    monitor: bool = False,
    delta: float = 0.05,
    partial: bool = False,
) -> pd.DataFrame:
    """Test guarantees on newly labelled rows, as ``scbounds check`` does. An extension.

    The rows must be independent, and none may have played a part in fitting or certifying.

    Parameters
    ----------
    guarantees : path, result or list of results
        A model file, or what `certify`, `certify_rates`, `certify_metrics` or `certify_holdout`
        gave, or a model's `guarantee_`.
    y, predicted : array-like of shape (rows,)
        The true labels and the model's, in the order in which the cases came. For a model that
        abstains, pass ``numpy.ma.array(model.predict(X), mask=model.abstains(X))``.
    scores : array-like of shape (rows,), default=None
        For a guarantee on the AUC: numbers that are larger where the positive class is likelier.
    by : array-like or data frame, default=None
        For guarantees on subgroups: each row's subgroup, as when they were made.
    monitor : bool, default=False
        Whether the call may be repeated, any number of times, on all rows so far.
    delta : float in (0, 1], default=0.05
        If all guarantees are true, the chance that any is contradicted, over all looks.
    partial : bool, default=False
        Whether to return a table in which some guarantees could not be tested.

    Returns
    -------
    DataFrame
        For each guarantee its `measure`, `subgroup` and `bound`, whether it could be `tested`, the
        `rows` counted, the `estimate` on them, whether it is `contradicted` and, when monitoring,
        the position of the row at which that was clear, `clear_at`. ``attrs["alarm_chance"]`` adds
        to `delta` the chance that a guarantee was false from the start.

    Raises
    ------
    ValueError
        If a guarantee cannot be tested, since an argument is lacking or no row is of its kind.

    Examples
    --------
    >>> from scbounds import certify_holdout, check_guarantees
    >>> y = [0, 1] * 100
    >>> promised = certify_holdout(y, y, metrics=["error"])
    >>> found = check_guarantees(promised, y, y[:20] + [0] * 180, monitor=True)
    >>> found.contradicted.tolist(), found.clear_at.tolist()
    ([True], [27])
    """
    check_delta(delta)
    listed, classes, of_fit = _listed(guarantees)
    labels = [each.label for each in listed if each.label is not None]
    positive = next((each.label for each in listed if each.metric.kind == "auc"), None)
    predictions = held_out(y, predicted, scores, positive, [*classes, *labels])
    subgroups = subgroups_named(by, len(predictions.y))
    if len(of_fit) == 1:
        subgroups = {(of_fit[0], value): rows for (_, value), rows in subgroups.items()}
    new = NewRows(predictions, saved_subgroups(subgroups, listed, bool(of_fit)))
    findings = put_to_the_test(listed, new, delta, monitor)
    if (left := untested(findings)) and not partial:
        first = left[0]
        cure = "Add such rows" if first.testable else "Pass scores=, by= or the abstentions"
        if first.guarantee.metric.kind == "gibbs":
            cure = "Labels cannot test a Gibbs classifier, so use scbounds check"
        raise ValueError(
            f"{len(left):,} of the {len(findings):,} guarantees cannot be tested, the first on "
            f"{first.guarantee.measure} among {first.guarantee.subgroup} cases. {cure}, or pass "
            "partial=True to test only the others."
        )
    table = pd.DataFrame(map(_row, findings)).astype({"clear_at": "Int64"})
    table.attrs = {"delta": float(delta), "alarm_chance": alarm_chance(listed, delta)}
    return table


def saved_subgroups(
    subgroups: Subgroups, guarantees: list[Guarantee], by_flag: bool
) -> dict[str, Flags] | None:
    """By the names that the guarantees have for them. None if no subgroups were given."""
    columns = list(dict.fromkeys(column for column, _ in subgroups))
    saved = [each.subgroup for each in guarantees if each.subgroup != ALL]
    found = named_as_saved(subgroups, columns, saved, by_flag)
    return {subgroup_name(*name): rows for name, rows in found.items()} or None


def untested(findings: list[Finding]) -> list[Finding]:
    """Those that no row was counted for. A vacuous guarantee needs no test."""
    return [each for each in findings if not each.rows and each.guarantee.limit < 1]


def _listed(given: Any) -> tuple[list[Guarantee], list[Any], list[str]]:
    """The guarantees and, where they come from a file, its classes and the columns of --by."""
    if isinstance(given, str | PathLike):
        document = read_document(Path(given))
        by = document.origin.options.by if document.origin else []
        found = document.guarantees, document.model.classes.tolist(), by
    else:
        parts = given if isinstance(given, list | tuple) else [given]
        found = [each for part in parts for each in guarantees_of(part)], [], []
    if not found[0]:
        raise ValueError("There is no guarantee to test.")
    return found


def _row(finding: Finding) -> dict[str, Any]:
    guarantee = finding.guarantee
    return {
        "measure": guarantee.measure,
        "subgroup": guarantee.subgroup,
        "bound": guarantee.bound,
        "tested": finding.rows > 0,
        "rows": finding.rows,
        "estimate": finding.seen if guarantee.is_upper else 1 - finding.seen,
        "contradicted": finding.contradicted,
        "clear_at": np.nan if finding.clear_at is None else finding.clear_at,
    }
