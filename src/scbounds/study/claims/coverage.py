"""Sections 3 to 8: every bound holds with probability at least 1 − δ.

Samples come from distributions on a grid, so that true risks are finite sums. The study has
its own two values of δ, and so does not rerun when the config's changes.

The distributions are a noisy disc and coin flips, and tight_worlds.py adds two with little slack.
Controls are broken on purpose, and must fail. One leaves out the prior of a chosen SCM, one leaves
the picks of Pick-to-Learn uncounted, and three repeat a few subjects to fill the sample. The bounds
on pairs are held to their formula at the true rates, which is a harder test than the vote's risk.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from scbounds.bounds.abstention import theorem10
from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.chebyshev import over_offsets
from scbounds.bounds.preferent import campi_garatti
from scbounds.bounds.registry import BOUNDS
from scbounds.core.model import fitted_model
from scbounds.guarantees.certifier import Certifier, certifier_for
from scbounds.learners.ensembles.bagging import Bagging
from scbounds.learners.ensembles.boosting import Boosting
from scbounds.learners.gibbs_scm.estimator import GibbsSCM
from scbounds.learners.pac_bayes_scm.estimator import PACBayesSCM
from scbounds.learners.pick_to_learn.estimator import PickToLearn
from scbounds.learners.rce.estimator import RCENetwork
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.learners.stumps.estimator import StumpVote
from scbounds.learners.subsampling.estimator import Subsampling
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.tight_worlds import WITH_OFFSET, among_guessers, on_a_knife_edge
from scbounds.study.claims.verdicts import Finding, rate_interval, verdict
from scbounds.study.claims.worlds import WORLDS, Truth, draw, truth
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.runner.spread import spread
from scbounds.utils.arrays import Floats, Signs
from scbounds.utils.randomness import stream
from scbounds.utils.sharing import sharing_voters

ROWS, REPEATED_ROWS, ABSTAIN_COST = 80, 400, 0.5
DELTAS = (0.05, 0.5)
# The bounds on pairs would be vacuous with fewer.
EXTENSION_ROWS = 600
CONTROL, EXTENSION = "Control: ", "Extension: "
SAMPLES_IN_A_PART = 5


class Part(NamedTuple):
    """Samples that one process draws and tests. Every bound is tested on each of them."""

    world: str
    samples: range


class Trial(NamedTuple):
    """An unfitted learner with its sample, and the bounds that are tested on it."""

    learner: str
    model: Any
    bounds: list[str]
    X: Floats
    y: Signs
    # What its rows' names start with.
    prefix: str = ""


def subjects(seed: int) -> dict[str, tuple[Any, list[str]]]:
    weak = SetCoveringMachine(penalty=1, max_rules=2)
    bagging = Bagging(weak, n_estimators=5, weights="optimal", random_state=seed)
    return {
        "stumps": (StumpVote(), ["theorem1"]),
        "SCM": (SetCoveringMachine(max_rules=4), ["binomial_tail", "theorem7", "theorem9"]),
        "optimised bagging": (bagging, ["theorem3", "theorem9", "factor_two"]),
        "boosting": (Boosting(n_estimators=5), ["theorem3", "factor_two"]),
        "Gibbs SCM": (GibbsSCM(max_rules=2), ["theorem3"]),
        "PAC-Bayes SCM": (PACBayesSCM(max_radius=3, penalty=1, max_rules=2), ["corollary8"]),
        "RCE": (RCENetwork(centres="uncovered"), ["theorem10", "corollary11", "corollary12"]),
    }


def extensions(seed: int) -> dict[str, tuple[Any, list[str]]]:
    """The trials of the extensions, which weigh the same voters unless they need a pool."""
    trees = partial(
        Subsampling, DecisionTreeClassifier(max_depth=4), n_estimators=6, random_state=seed
    )
    first_order = ["kl_maurer", "factor_two_maurer", "catoni", "factor_two_catoni"]
    return {
        "optimised trees": (trees(), first_order),
        "three trees": (trees(bound="committee"), ["committee"]),
        "tandem trees": (trees(bound="tandem"), ["tandem", "c_bound", *WITH_OFFSET]),
        "pooled trees": (
            trees(bound="dirichlet_margin", sizes=0.3, pool=0.5),
            ["dirichlet_margin"],
        ),
        "best tree": (trees(voting="best"), ["binomial_tail"]),
        "best tree for a cost": (trees(voting="best", miss_cost=3), ["class rates"]),
    }


def trials(chance: Floats, rng: np.random.Generator) -> list[Trial]:
    """One sample for the paper's learners, and a larger one for the extensions."""
    found = []
    for rows, learners, prefix in [(ROWS, subjects, ""), (EXTENSION_ROWS, extensions, EXTENSION)]:
        X, y = draw(chance, rows, rng)
        made = learners(int(rng.integers(2**31)))
        found += [Trial(name, *made[name], X, y, prefix) for name in made]
    # A tree learns its picks by heart, and its scores tie. Rows repeat, with either label.
    seed, small = int(rng.integers(2**31)), found[0]
    picks = PickToLearn(
        DecisionTreeClassifier(), start=4, batch=14, max_picks=56, random_state=seed
    )
    return [*found, Trial("Pick-to-Learn", picks, ["campi_garatti"], small.X, small.y, EXTENSION)]


def violations(
    model: Any, X: Floats, y: Signs, chance: Floats, names: list[str]
) -> Iterator[tuple[str, float, bool]]:
    """For each bound and δ, whether the truth lies outside it, on either side."""
    fitted = fitted_model(model.fit(X, y))
    certifier, true = certifier_for(fitted, X, y), truth(fitted, chance)
    return (
        (name, delta, not _holds(certifier, true, name, delta))
        for name in names
        for delta in DELTAS
    )


def _holds(certifier: Certifier, true: Truth, name: str, delta: float) -> bool:
    if name == "theorem10":
        region = theorem10(certifier.counts.evidence(np.array(certifier.vote.weights)), delta)
        return region.contains(true.error, true.abstention)
    if name == "class rates":
        rates = certifier.rates(delta)
        return true.miss_rate <= rates.miss_rate and true.false_alarm_rate <= rates.false_alarm_rate
    bound = certifier.certificate(name, delta, ABSTAIN_COST)
    risk = true.risk(bound.target, ABSTAIN_COST)
    # These bound more than the vote's risk, and holding them to it makes a sharper test.
    sharper = {"tandem": min(1.0, 4 * true.joint_error), "c_bound": true.c_bound}
    sharper |= dict.fromkeys(WITH_OFFSET, over_offsets(true.joint_error, true.error))
    return bound.lower <= max(risk, sharper.get(name, 0)) <= bound.upper


def one_sample(chance: Floats, rng: np.random.Generator) -> list[tuple[str, float, bool]]:
    each = trials(chance, rng)
    with sharing_voters():
        found = [
            (f"{trial.prefix}{name} ({trial.learner})", delta, violated)
            for trial in each
            for name, delta, violated in violations(
                trial.model, trial.X, trial.y, chance, trial.bounds
            )
        ]
    return [*found, *controls(chance, each[0].X, each[0].y), *unpaid_picks(chance, each[-1])]


def unpaid_picks(chance: Floats, picked: Trial) -> Iterator[tuple[str, float, bool]]:
    """The control of Pick-to-Learn, whose trial has been fitted."""
    fitted = fitted_model(picked.model)
    certifier, risk = certifier_for(fitted, picked.X, picked.y), truth(fitted, chance).vote
    for delta in DELTAS:
        unpaid = campi_garatti(int(certifier.counts.errors[0]), certifier.counts.m, delta)
        yield f"{CONTROL}picks not counted, campi_garatti", delta, risk > unpaid


def controls(chance: Floats, X: Floats, y: Signs) -> Iterator[tuple[str, float, bool]]:
    """Bounds that are broken on purpose, on the sample of the paper's learners."""
    chosen = fitted_model(SetCoveringMachine(penalty=1, prune=False).fit(X, y))
    counts = certifier_for(chosen, X, y).counts
    n, k = ROWS - int(counts.sizes[0]), int(counts.errors[0])
    risk = truth(chosen, chance).vote
    for delta in DELTAS:
        unpaid = binomial_tail_inverse(n, k, float(np.log(delta)))
        yield f"{CONTROL}no prior paid, binomial_tail", delta, risk > unpaid

    # An RCE network fits its rows so loosely that it takes fewer subjects to break its bound.
    for model, names, per_class in [
        (SetCoveringMachine(penalty=1), ["binomial_tail", "theorem3"], 20),
        (RCENetwork(centres="uncovered"), ["theorem10"], 4),
    ]:
        few = np.concatenate([np.flatnonzero(y == label)[:per_class] for label in (-1, 1)])
        visits = np.resize(few, REPEATED_ROWS)
        for name, delta, violated in violations(model, X[visits], y[visits], chance, names):
            yield f"{CONTROL}repeated subjects, {name}", delta, violated


def tight_rates(samples: int, seed: int) -> pd.DataFrame:
    """Failure rates of the bound `plain`, or of a control that breaks it as `broken` says."""
    cases = [
        case
        for draw_from in (among_guessers, on_a_knife_edge)
        for case in draw_from(samples, DELTAS, stream(seed, "tight"))
    ]
    counts = {
        (world, f"{CONTROL}{name} {broken}" if broken else name, delta): count
        for world, name, broken, delta, count in cases
    }
    _, plain, broken, _, _ = zip(*cases, strict=True)
    return rates(counts, samples).assign(plain=plain, broken=broken)


def rates(counts: Mapping[tuple[str, str, float], int], samples: int) -> pd.DataFrame:
    return pd.DataFrame(
        [(*key, samples, n, n / samples, *rate_interval(n, samples)) for key, n in counts.items()],
        columns=["world", "bound", "delta", "samples", "violations", "rate", "low", "high"],
    )


def count_violations(seed: int, part: Part) -> Counter[tuple[str, str, float]]:
    counts: Counter[tuple[str, str, float]] = Counter()
    with trusting_inputs():
        for sample in part.samples:
            rng = stream(seed, f"{part.world} {sample}")
            for bound, delta, violated in one_sample(WORLDS[part.world], rng):
                counts[part.world, bound, delta] += int(violated)
    return counts


def _part_rates(samples: int, seed: int, part: Part | None) -> Any:
    """The counts of one part or, for None, the table of the distributions with little slack."""
    return count_violations(seed, part) if part else tight_rates(samples, seed)


def study(run: Outputs) -> pd.DataFrame:
    starts = range(0, run.samples, SAMPLES_IN_A_PART)
    parts = [
        Part(world, range(start, min(start + SAMPLES_IN_A_PART, run.samples)))
        for world in WORLDS
        for start in starts
    ]
    tight, *counted = spread(partial(_part_rates, run.samples, run.seed), [None, *parts])
    counts: Counter[tuple[str, str, float]] = Counter()
    for each in counted:
        # Unlike a sum of counters, this keeps the cases with no violation.
        counts.update(each)
    return pd.concat([rates(counts, run.samples), tight], ignore_index=True)


def findings(table: pd.DataFrame) -> list[Finding | None]:
    is_control = table.bound.str.startswith(CONTROL)
    # The paper quotes the binomial tail bound as a rival, and does not claim it.
    others = ("binomial_tail", EXTENSION, *(name for name in BOUNDS if BOUNDS[name].extension))
    is_other = table.bound.str.startswith(others)
    return [
        _all_hold("any bound of the paper", table[~is_control & ~is_other]),
        _all_caught(table[is_control & (table.delta == DELTAS[0])]),
        _all_hold("any other bound", table[~is_control & is_other]),
    ]


def _all_hold(bounds: str, cases: pd.DataFrame) -> Finding:
    worst = cases[cases.delta == DELTAS[0]].nlargest(1, "rate").iloc[0]
    kept = int((cases.low <= cases.delta).sum())
    return Finding(
        f"Highest failure rate of {bounds} at δ = {DELTAS[0]}",
        worst.rate,
        (worst.low, worst.high),
        # One broken bound refutes "every".
        "holds" if kept == len(cases) else "does not hold",
        f"{kept} of {len(cases)} cases",
        "no bound's interval lies above its δ",
    )


def _all_caught(controls: pd.DataFrame) -> Finding:
    weakest = controls.nsmallest(1, "rate").iloc[0]
    caught = int((controls.low > controls.delta).sum())
    return Finding(
        f"Lowest failure rate of a broken control at δ = {DELTAS[0]}",
        weakest.rate,
        (weakest.low, weakest.high),
        verdict(caught, 0, len(controls)),
        f"{caught} of {len(controls)} cases",
        "every control's interval lies above δ",
    )
