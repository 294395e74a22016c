"""Check what an author chose to compare against what the run has."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from scbounds.study.compared import Method
from scbounds.study.tables import names


def chosen_datasets(
    results: pd.DataFrame, datasets: Mapping[str, str] | Iterable[str] | None
) -> dict[str, str]:
    """The label of each chosen data set, by its name."""
    if datasets is None:
        datasets = list(results.dataset.unique())
    if isinstance(datasets, str):
        datasets = [datasets]
    pairs = list(datasets.items()) if isinstance(datasets, Mapping) else [(n, n) for n in datasets]
    if not pairs:
        raise ValueError("Choose at least one data set.")
    labels: dict[str, str] = {}
    for label, name in pairs:
        _check_among(results.dataset, name, "a data set")
        _check_label(label)
        if name in labels:
            raise ValueError(f"The data set {name} is chosen twice.")
        labels[name] = label
    return labels


def chosen_methods(results: pd.DataFrame, methods: Mapping[str, Sequence[str]]) -> list[Method]:
    """The methods, each with the risk that it bounds as its group."""
    if not isinstance(methods, Mapping) or not methods:
        raise ValueError('Give the methods by label, such as {"SCM": ("scm", "binomial_tail")}.')
    chosen: dict[tuple[str, str], Method] = {}
    for label, pair in methods.items():
        _check_label(label)
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ValueError(f"{label!r} must name a learner and a bound, and got {pair!r}.")
        learner, bound = pair
        _check_among(results.learner, learner, "a learner on the chosen data sets")
        rows = results[results.learner == learner]
        _check_among(rows.bound, bound, f"a bound of {learner}")
        rows = rows[rows.bound == bound]
        if not (rows.status == "ok").any():
            raise ValueError(
                f"{label!r} has no certificate on the chosen data sets. Its status is "
                f"{rows.status.iloc[0]}. {rows.reason.iloc[0]}"
            )
        if earlier := chosen.get((learner, bound)):
            raise ValueError(f"{earlier.label!r} and {label!r} are both {learner} under {bound}.")
        chosen[learner, bound] = Method(label, learner, bound, rows.target.iloc[0])
    return list(chosen.values())


def _check_label(label: object) -> None:
    if not isinstance(label, str) or not label.strip():
        raise ValueError(f"A label must be some text, and got {label!r}.")


def _check_among(column: pd.Series, given: object, what: str) -> None:
    if given not in (choices := list(column.unique())):
        raise ValueError(f"This run has no {given!r} as {what}. Choose from: {', '.join(choices)}.")


def check_not_refuted(coverage: pd.DataFrame, methods: Iterable[Sequence[str]]) -> None:
    """Refuse a user's bound or learner that failed measurably too often in the simulations."""
    caught = coverage[coverage.low > coverage.delta]
    is_proved = caught.bound.map(names.is_proved).astype(bool)
    bounds, learners = set(caught.bound[~is_proved]), set(caught.learner[is_proved])
    for learner, bound in methods:
        if bound in bounds or learner in learners:
            raise ValueError(
                f"{bound if bound in bounds else learner!r} fails the coverage study, so its "
                "figures are no guarantees. Mend it, or leave it out. The report has the cases."
            )
