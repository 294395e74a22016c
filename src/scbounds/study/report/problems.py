"""What a reader should know of a run's rows: fits that gave nothing, and risks above a bound."""

from typing import Any, NamedTuple

import pandas as pd

from scbounds.study.tables import names


class Problem(NamedTuple):
    # "failed" for a user's learner that raised an error, "skipped" or "refused".
    status: str
    dataset: str
    who: str
    reason: str


def without_certificate(results: pd.DataFrame) -> list[Problem]:
    """One entry for all the learners that gave nothing on a set for the same reason."""
    fit = ["dataset", "split", "learner"]
    certified = results.assign(ok=results.status == "ok").groupby(fit).ok.transform("any")
    rows = results.assign(only_this_bound=certified.to_numpy())[results.status != "ok"]
    found = []
    for (status, dataset, reason), part in rows.groupby(
        ["status", "dataset", "reason"], sort=False
    ):
        who = dict.fromkeys(_who(row) for _, row in part.iterrows())
        found.append(Problem(str(status), str(dataset), "; ".join(who), str(reason)))
    return sorted(found, key=lambda problem: problem.status != "failed")


def _who(row: pd.Series) -> str:
    label = names.learner_label(row.learner)
    return f"{label} under {names.bound_label(row.bound)}" if row.only_this_bound else label


def exceeded(results: pd.DataFrame) -> dict[str, Any]:
    """Where a test risk lies above its certificate. A user's bounds have a table of their own."""
    made = names.of_proved_bounds(results).dropna(subset="upper")
    over = made.test_risk > made.upper
    counts = over.groupby([made.learner, made.bound]).agg(["sum", "size"])
    by_learner = counts[counts["sum"] > 0].sort_values("sum", ascending=False, kind="stable")
    return {
        "rows": int(over.sum()),
        "of": len(made),
        "constant": int((made.mean_size[over] == 0).sum()),
        "learners": {
            f"{names.learner_label(learner)}, {names.bound_title(bound)}": f"{count} of {size}"
            for (learner, bound), count, size in by_learner.itertuples()
        },
    }
