"""Every theorem and corollary of the paper: its code, a learner, its bound and the test risk."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from scbounds.bounds.abstention import Region, theorem10
from scbounds.bounds.registry import BOUNDS
from scbounds.study.tables import names
from scbounds.study.tables.summary import Block, decimals, rounded_up

GIBBS, ONE, VOTE = "Gibbs risk", "One voter's error", "The vote's error"


class Result(NamedTuple):
    name: str
    section: str
    bound: str
    bounded: str
    # Those that the paper has in mind. summary.csv has all the others.
    learners: tuple[str, ...]


AVERAGES, NETWORKS = ("bagged_scm", "boosted_scm"), ("rce", "bagged_rce", "boosted_rce")
RESULTS = (
    Result("Theorem 1", "3", "theorem1", GIBBS, ("stump_vote",)),
    Result("Theorem 3", "4", "theorem3", GIBBS, (*AVERAGES, "perceptron_vote")),
    Result("Theorem 3, doubled", "4", "factor_two", VOTE, (*AVERAGES, "perceptron_vote")),
    Result("Theorem 7, corrected", "6", "theorem7", ONE, ("scm", "svc")),
    Result("Binomial tail", "6", "binomial_tail", ONE, ("scm", "svc")),
    Result("Corollary 8", "6", "corollary8", GIBBS, ("pac_bayes_scm",)),
    Result("Theorem 9", "7", "theorem9", GIBBS, ("bagged_scm",)),
    Result("Theorem 10", "8", "theorem10", "Gibbs error, abstentions aside", ("rce",)),
    Result("Corollary 11", "8", "corollary11", "Gibbs risk with abstentions", NETWORKS),
    Result("Corollary 12", "8", "corollary12", VOTE, NETWORKS),
)
COLUMNS = ["result", "section", "code", "bounded", "learner", "sets", "upper", "test_risk"]


def applied(results: pd.DataFrame) -> pd.DataFrame:
    """Means over splits and then sets. Where none of the usual learners ran, others stand in."""
    ran = results[results.status == "ok"]
    records = []
    for result in RESULTS:
        is_region = result.bound == "theorem10"
        rows = _largest_errors(ran) if is_region else ran[ran.bound == result.bound]
        code = _code(theorem10 if is_region else BOUNDS[result.bound].function)
        about, present = (result.name, result.section, code, result.bounded), rows.learner.unique()
        # A user's learners stand in together, or each theorem would seem to cover another one.
        stand_ins = list(names.of_own_learners(rows).learner.unique()) or list(present[:1])
        learners = [name for name in result.learners if name in present] or stand_ins
        for learner in learners:
            means = rows[rows.learner == learner].groupby("dataset")[["upper", "test_risk"]].mean()
            records.append((*about, learner, len(means), *means.mean()))
        if not learners:
            records.append((*about, result.learners[0], 0, float("nan"), float("nan")))
    return pd.DataFrame(records, columns=COLUMNS)


def _largest_errors(ran: pd.DataFrame) -> pd.DataFrame:
    """The largest error rate in each region of Theorem 10, which stands for its bound."""
    rows = ran[ran.bound == "corollary11"]
    terms = rows[["empirical_error", "empirical_abstention", "budget"]].to_numpy()
    regions = (Region(empirical_error=e, empirical_abstention=a, budget=b) for e, a, b in terms)
    return rows.assign(upper=[region.upper(1, 0) for region in regions], test_risk=rows.test_error)


def _code(function: Callable[..., Any]) -> str:
    return f"{function.__module__.removeprefix('scbounds.bounds.')}.{function.__name__}"


def theorem_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    cells = {
        "Result": table.result + " (§" + table.section + ")",
        "Function": table.code,
        "Quantity": table.bounded,
        "Applied to": table.learner.map(names.learner_label),
        "Sets": table.sets.astype(str),
        "Bound": table.upper.map(rounded_up),
        "Test risk": table.test_risk.map(decimals),
    }
    caption = (
        "Every theorem and corollary of the paper, with its function in scbounds.bounds. "
        f"Bounds at δ = {delta:g} and test risks are means over the data sets. Theorem 10 gives a "
        "region, of which this is the largest error rate. Theorem 3 bounds the Gibbs risk, which "
        "for one voter is its error. A vote may err twice as often, so its bound is doubled"
    )
    return [Block(caption, pd.DataFrame(cells), labels=4)]
