"""The paper's certificates for bagged and boosted votes, beside those of a vote on a subset."""

import pandas as pd

from scbounds.study.compared import ON_SUBSET, VOTES, Method
from scbounds.study.tables import names
from scbounds.study.tables.side_by_side import in_order, learners_and_bounds, side_by_side
from scbounds.study.tables.summary import Block, decimals, gmean, rounded_up

# The columns of votes.csv, each as a measure of one of an ensemble's three methods.
MEASURES = {
    "upper": ("upper", "vote"),
    "test_error": ("test_error", "vote"),
    "gibbs_upper": ("upper", "gibbs"),
    "gibbs_risk": ("test_error", "gibbs"),
    "subset_upper": ("upper", "subset"),
    "subset_test_error": ("test_error", "subset"),
}
UPPERS = ["upper", "subset_upper"]


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of votes.csv: one for each set and ensemble. What did not run is left empty."""
    on_predict = dict(learners_and_bounds(names.of_first_bounds(results, "predict")))
    on_gibbs = dict(learners_and_bounds(names.of_first_bounds(results, "gibbs")))
    doubled = results[results.bound.isin(["factor_two", "corollary12"])]
    ensembles = ON_SUBSET | dict.fromkeys(names.of_own_learners(doubled).learner, "")
    methods = [
        Method(label, learner, bounds[learner], group=name)
        for name, subset in ensembles.items()
        for label, learner, bounds in [
            ("vote", name, on_predict),
            ("gibbs", name, on_gibbs),
            ("subset", subset, on_predict),
        ]
        if learner in bounds
    ]
    means = side_by_side(results, methods)
    wide = means.pivot(index=["dataset", "group"], columns="label", values=["upper", "test_error"])
    table = wide.reindex(columns=list(MEASURES.values())).set_axis(list(MEASURES), axis=1)
    table = table.rename_axis(["dataset", "learner"]).reset_index()
    return in_order(table, dataset=results.dataset, learner=ensembles)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """Means over the sets that ran both. Certificates get a geometric mean as well."""
    groups = table.dropna().groupby("learner", sort=False)
    geometric = groups[UPPERS].agg(gmean).add_prefix("geometric_")
    return groups[list(MEASURES)].mean().join(geometric).assign(sets=groups.size())


def vote_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    headers = {
        "upper": "Paper's certificate",
        "test_error": "Test error",
        "subset_upper": "On a subset: certificate",
        "subset_test_error": "Its test error",
    }
    blocks = []
    for rows, over in [
        (overall(table).reset_index(), "Means over sets, and geometric means in brackets"),
        (table, "Means over splits"),
    ]:
        if rows.empty:
            continue
        cells = rows[list(headers)].map(decimals).rename(columns=headers)
        for name in UPPERS:
            cells[headers[name]] = rows[name].map(rounded_up)
            if "sets" in rows:
                geometric = rows[f"geometric_{name}"]
                cells[headers[name]] += geometric.map(lambda mean: f" ({rounded_up(mean)})")
        cells.insert(0, "Ensemble", rows.learner.map(names.learner_label))
        if "dataset" in rows:
            cells.insert(0, "Data set", rows.dataset)
        caption = (
            f"The paper's certificate for each vote at δ = {delta:g}, and that of the same vote "
            f"fitted on a random subset, which is an extension. {over}"
        )
        blocks.append(Block(caption, cells, labels=2 if "dataset" in rows else 1))
    return blocks


def by_size(nested: pd.DataFrame) -> pd.DataFrame:
    """The mean certificate of each vote, and the error of guessing, at each number of rows."""
    rows = names.of_first_bounds(nested[nested.learner.isin(VOTES) & (nested.status == "ok")])
    groups = rows.groupby(["dataset", "learner", "training_rows"], sort=False)
    return groups[["upper", "guessing_error"]].mean().reset_index()


def useful_blocks(sizes: pd.DataFrame) -> list[Block]:
    """Tabulate from how many rows on a certificate stays below the error of guessing."""
    cells: dict[str, dict[str, str]] = {}
    for (dataset, learner), rows in sizes.groupby(["dataset", "learner"], sort=False):
        useless = rows.training_rows[rows.upper >= rows.guessing_error].to_numpy().max(initial=0)
        later = rows.training_rows[rows.training_rows > useless]
        text = f"{later.min():,.0f}" if len(later) else f"not by {useless:,.0f}"
        cells.setdefault(str(dataset), {})[str(learner)] = text
    table = pd.DataFrame(cells).reindex(list(VOTES)).dropna(how="all").fillna("not run")
    table = table.rename(index=names.learner_label).rename_axis("Ensemble")
    caption = (
        "The first of the tried numbers of training rows from which a vote's certificate stays "
        "below the error of always guessing the larger class"
    )
    return [Block(caption, table.reset_index(allow_duplicates=True), labels=1)] if cells else []
