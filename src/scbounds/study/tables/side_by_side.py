"""Compare methods on the same splits. comparison, story, votes and spread are views of this."""

from collections.abc import Iterable

import pandas as pd

from scbounds.study.compared import Method


def rows_of(results: pd.DataFrame, methods: Iterable[Method]) -> pd.DataFrame:
    """The rows of bounds.csv in which these methods gave a certificate, with label and group."""
    listed = pd.DataFrame(methods, columns=Method._fields, dtype=str)
    return listed.merge(results[results.status == "ok"], on=["learner", "bound"])


def side_by_side(
    results: pd.DataFrame, methods: Iterable[Method], rival: str | None = None
) -> pd.DataFrame:
    """Means over splits, with a row for each data set and method, in the order of both.

    `splits_below` counts the splits on which a method certifies below the one labelled `rival`.
    """
    rows = rows_of(results, methods)
    rivals = rows[rows.label == rival].set_index(["dataset", "split"]).upper.rename("rival")
    rows = rows.join(rivals, on=["dataset", "split"])
    rows["below"] = rows.upper < rows.rival
    table = rows.groupby(["dataset", *Method._fields], sort=False).agg(
        splits=("upper", "count"),
        upper=("upper", "mean"),
        upper_std=("upper", "std"),
        test_error=("test_risk", "mean"),
        test_error_std=("test_risk", "std"),
        effective_voters=("effective_voters", "mean"),
        splits_below=("below", "sum"),
    )
    return in_order(table.reset_index(), dataset=results.dataset)


def in_order(table: pd.DataFrame, **orders: Iterable[str]) -> pd.DataFrame:
    """Sort by these columns, each in the order of its values here. Other values come last."""

    def places(column: pd.Series) -> pd.Series:
        order = dict.fromkeys(orders[str(column.name)])
        return column.map({value: place for place, value in enumerate(order)})

    return table.sort_values(list(orders), key=places, kind="stable")


def learners_and_bounds(rows: pd.DataFrame) -> list[tuple[str, str]]:
    """Each pair of a learner and a bound in these rows, once."""
    return list(dict.fromkeys(zip(rows.learner, rows.bound, strict=True)))
