"""Every way to certify the paper's votes, side by side."""

import pandas as pd

from scbounds.study.compared import ON_SUBSET, Method
from scbounds.study.tables import names
from scbounds.study.tables.side_by_side import in_order, learners_and_bounds, side_by_side
from scbounds.study.tables.summary import Block, decimals, gmean, rounded_up

PAPER, TANDEM, C_BOUND = "The paper's theorem", "Tandem bound", "C-bound"
PICK, SUBSET, HOLDOUT = "Pick-to-Learn", "On a subset", "Hold-out"
TAIL, SURROGATE = "Binomial tail", "By a surrogate"
METHODS = (PAPER, TAIL, TANDEM, C_BOUND, PICK, SUBSET, HOLDOUT, SURROGATE)
ON_PAIRS = {"tandem": TANDEM, "c_bound": C_BOUND}
ENSEMBLES = [names.learner_label(vote) for vote in ON_SUBSET]
YOURS = "Your learners"
# For each learner that is another one fitted in a special way: that other one, and the way.
VARIANTS = {
    f"{prefix}{vote}": (vote, method)
    for vote in ON_SUBSET
    for prefix, method in [
        ("", PAPER),
        ("pick_", PICK),
        ("subset_", SUBSET),
        ("holdout_", HOLDOUT),
        ("surrogate_", SURROGATE),
    ]
} | {"svc": ("svc", TAIL), "pick_svm": ("svc", PICK)}
COLUMNS = ["dataset", "vote", "method", "learner", "bound", "upper", "test_error"]


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of story.csv: one for each set, vote and method that gave a certificate."""
    on_pairs = results.bound.isin(list(ON_PAIRS)) & results.learner.isin(list(ON_SUBSET))
    shown = results[on_pairs | results.index.isin(names.of_certificates(results).index)]
    own = set(names.of_own_learners(results).learner)
    methods = []
    for learner, bound in learners_and_bounds(shown):
        if learner in VARIANTS:
            methods.append(_method(learner, bound))
        elif learner in own:
            methods.append(Method(names.certificate_label(learner, bound), learner, bound, YOURS))
    table = side_by_side(results, methods)
    return table.rename(columns={"group": "vote", "label": "method"})[COLUMNS]


def _method(learner: str, bound: str) -> Method:
    vote, method = VARIANTS[learner]
    if not names.is_proved(bound):
        label = names.bound_label(bound)
        method = label if method in (PAPER, TAIL) else f"{method}, {label}"
    return Method(ON_PAIRS.get(bound, method), learner, bound, names.learner_label(vote))


def paired(table: pd.DataFrame) -> pd.DataFrame:
    """For each of our votes, the sets on which all of its methods ran. A user's rows all stay."""
    ran = table.groupby(["vote", "dataset"]).method.transform("size")
    return table[(ran == ran.groupby(table.vote).transform("max")) | (table.vote == YOURS)]


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """Means of the paired rows for each vote and method, in the order shown."""
    means = (
        paired(table)
        .groupby(["vote", "method"], sort=False)
        .agg(
            learner=("learner", "first"),
            bounds=("bound", lambda bounds: " or ".join(map(_bound_in_words, bounds.unique()))),
            sets=("upper", "size"),
            upper=("upper", "mean"),
            geometric=("upper", gmean),
            test_error=("test_error", "mean"),
        )
        .reset_index()
    )
    votes = [names.learner_label(vote) for vote, _ in VARIANTS.values()]
    return in_order(means, vote=votes, method=METHODS)


def _bound_in_words(bound: str) -> str:
    return names.bound_title(bound) if names.is_proved(bound) else names.bound_label(bound)


def method_blocks(table: pd.DataFrame, delta: float, sets: str = "the data sets") -> list[Block]:
    means = overall(table)
    # A user's learners share one panel of the figure, in which each is a method.
    ours = means.vote != YOURS
    cells = {
        "Classifier": means.vote.where(ours, means.learner.map(names.learner_label)),
        "Certified by": means.method.where(ours, means.bounds),
        "Sets": means.sets.astype(str),
        "Certificate": means.upper.map(rounded_up),
        "Test error": means.test_error.map(decimals),
        "Certificate, geometric mean": means.geometric.map(rounded_up),
    }
    caption = (
        f"Each way to certify a vote, at δ = {delta:g}: means over {sets}. All but the paper's "
        "theorem, the binomial tail and the hold-out are extensions"
    )
    return [Block(caption, pd.DataFrame(cells), labels=2)] if len(means) else []
