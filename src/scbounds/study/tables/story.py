"""Every way to certify the paper's votes, side by side."""

import pandas as pd

from scbounds.study.compared import ON_SUBSET
from scbounds.study.tables import names
from scbounds.study.tables.summary import Block, decimals, gmean, summarise

PAPER, TANDEM, C_BOUND = "The paper's theorem", "Tandem bound", "C-bound"
PICK, SUBSET, HOLDOUT = "Pick-to-Learn", "On a subset", "Hold-out"
TAIL = "Binomial tail"
METHODS = (PAPER, TAIL, TANDEM, C_BOUND, PICK, SUBSET, HOLDOUT)
ON_PAIRS = {"tandem": TANDEM, "c_bound": C_BOUND}
ENSEMBLES = [names.learner_label(vote) for vote in ON_SUBSET]
YOURS = "Your learners"
# For each learner that is another one fitted in a special way: that other one, and the way.
VARIANTS = {
    f"{prefix}{vote}": (vote, method)
    for vote in ON_SUBSET
    for prefix, method in [("", PAPER), ("pick_", PICK), ("subset_", SUBSET), ("holdout_", HOLDOUT)]
} | {"svc": ("svc", TAIL), "pick_svm": ("svc", PICK)}
COLUMNS = ["dataset", "vote", "method", "learner", "bound", "upper", "test_error"]


def compare(results: pd.DataFrame) -> pd.DataFrame:
    return from_means(summarise(results))


def from_means(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each set, vote and method that gave a certificate."""
    shown = summary.index.isin(names.of_certificates(summary).index) | (
        summary.bound.isin(list(ON_PAIRS)) & summary.learner.isin(list(ON_SUBSET))
    )
    own = set(names.of_own_learners(summary).learner)
    records = []
    for _, row in summary[shown & (summary.splits > 0)].iterrows():
        if row.learner in VARIANTS:
            place = _place(row.learner, row.bound)
        elif row.learner in own:
            place = YOURS, names.certificate_label(row.learner, row.bound)
        else:
            continue
        measures = row.upper_mean, row.test_risk_mean
        records.append((row.dataset, *place, row.learner, row.bound, *measures))
    return pd.DataFrame(records, columns=COLUMNS)


def _place(learner: str, bound: str) -> tuple[str, str]:
    vote, method = VARIANTS[learner]
    if not names.is_proved(bound):
        label = names.bound_label(bound)
        method = label if method in (PAPER, TAIL) else f"{method}, {label}"
    return names.learner_label(vote), ON_PAIRS.get(bound, method)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """Means for each vote and method, in the order shown.

    One of our votes is averaged over the sets on which all of its methods ran.
    """
    ran = table.groupby(["vote", "dataset"]).method.transform("size")
    complete = (ran == ran.groupby(table.vote).transform("max")) | (table.vote == YOURS)
    means = (
        table[complete]
        .groupby(["vote", "method"], sort=False)
        .agg(
            sets=("upper", "size"),
            upper=("upper", "mean"),
            geometric=("upper", gmean),
            test_error=("test_error", "mean"),
        )
        .reset_index()
    )
    known = [*(names.learner_label(vote) for vote, _ in VARIANTS.values()), *METHODS]
    order = {name: number for number, name in enumerate(dict.fromkeys(known))}
    return means.sort_values(["vote", "method"], key=lambda c: c.map(order), kind="stable")


def story_blocks(table: pd.DataFrame, delta: float, sets: str = "the data sets") -> list[Block]:
    means = overall(table)
    cells = {
        "Classifier": means.vote,
        "Certified by": means.method,
        "Sets": means.sets.astype(str),
        "Certificate": means.upper.map(decimals),
        "Test error": means.test_error.map(decimals),
        "Certificate, geometric mean": means.geometric.map(decimals),
    }
    caption = (
        f"Each way to certify a vote, at δ = {delta:g}: means over {sets}. All but the paper's "
        "theorem, the binomial tail and the hold-out are extensions"
    )
    return [Block(caption, pd.DataFrame(cells), labels=2)] if len(means) else []
