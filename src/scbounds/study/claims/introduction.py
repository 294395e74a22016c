"""Section 1: a stochastic average generally has a smaller bound than any one of its members.

Theorem 3 for an average is set against Theorem 3 for its best member, under the same prior. Each
average on each set is one case. Splits on which an ensemble has one member are left out, as most
are for boosted SVMs. The members of an average of PAC-Bayes SCMs keep their distributions over
radii: a single radius has an infinite KL, so the average would win by construction.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.gibbs import theorem3
from scbounds.bounds.kl import kl_upper
from scbounds.core.counts import Counts
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import Finding, estimates, judge, judge_cases, per_split

# Every average that Section 5 proposes, with its label.
OF_DETERMINISTIC = {
    "bagged_scm": "Bagged SCMs",
    "boosted_scm": "Boosted SCMs",
    "perceptron_vote": "Permuted perceptrons",
    "bagged_svc": "Bagged SVMs",
    "boosted_svc": "Boosted SVMs",
}
# Their members are stochastic too. The sentence is about deterministic ones, so they do not count.
OF_STOCHASTIC = {
    "bagged_pac_bayes_scm": "Bagged PAC-Bayes SCMs",
    "boosted_pac_bayes_scm": "Boosted PAC-Bayes SCMs",
}
AVERAGES = OF_DETERMINISTIC | OF_STOCHASTIC


def member_bounds(voters: Evidence | Counts, delta: float) -> list[float]:
    """Theorem 3 with all the weight on each member in turn, under the prior of the average."""
    confidence = math.log((voters.m + 1) / delta)
    members = zip(voters.m - voters.sizes, voters.errors, voters.log_priors, strict=True)
    return [
        kl_upper(errors / rows, (confidence - log_prior) / rows) if rows else 1.0
        for rows, errors, log_prior in members
    ]


def _members(run: Outputs, name: str) -> Iterator[tuple[tuple[str, int], Evidence | Counts]]:
    if name in OF_DETERMINISTIC:
        yield from run.evidence(name).items()
        return
    # Evidence would give the mean of the stochastic members that share their rows.
    for fit in run.fits(name):
        yield (fit.dataset, fit.split), fit.posteriors[name].counts(fit.data)


def study(run: Outputs) -> pd.DataFrame:
    ratios: dict[tuple[str, int], dict[str, float]] = {}
    for name in AVERAGES:
        averages = run.evidence(name)
        for key, voters in _members(run, name):
            members = member_bounds(voters, run.delta)
            # The sentence is about several classifiers, and boosting may stop after one.
            if len(members) > 1:
                ratio = theorem3(averages[key], run.delta).upper / min(members)
                ratios.setdefault(key, {})[name] = ratio
    records = [{"dataset": key[0], "split": key[1], **found} for key, found in ratios.items()]
    return pd.DataFrame(records, columns=["dataset", "split", *AVERAGES]).astype(
        dict.fromkeys(AVERAGES, float)
    )


def findings(table: pd.DataFrame) -> list[Finding | None]:
    logs = per_split(table)[list(AVERAGES)].apply(np.log)
    by_average = {name: estimates(logs[name].dropna()) for name in AVERAGES}
    counted = {name: by_average[name] for name in OF_DETERMINISTIC}
    generally: dict[str, Any] = {"below": 1, "quorum": "two thirds", "scale": math.exp}
    measure = "Theorem 3, as a multiple of the best member's"
    return [
        judge_cases(f"Averages of deterministic classifiers: {measure}", counted, **generally),
        *(
            judge(f"{label}: {measure}", by_average[name], **generally)
            for name, label in AVERAGES.items()
        ),
    ]
