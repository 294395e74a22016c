import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize
from scipy.special import softmax
from support import disc

from scbounds import Bagging, RCENetwork
from scbounds.bounds import binomial_tail, kl_upper, theorem3
from scbounds.compression.counts import Counts
from scbounds.compression.posterior import TrainingSet
from scbounds.experiments import verdicts
from scbounds.experiments.claims import averaging, coverage, occam, perceptrons
from scbounds.experiments.run import Outputs
from scbounds.learners.parts import Parts


def by_set(**values):
    rows = {(name, split): v for name, each in values.items() for split, v in enumerate(each)}
    return pd.Series(rows).rename_axis(["dataset", "split"])


BELOW, ABOVE, UNSURE = [-1.0, -1.1, -0.9], [1.0, 1.1, 0.9], [-1.0, -2.0, 0.5]


@pytest.mark.parametrize(
    ("sets", "quorum", "verdict"),
    [
        ([BELOW, BELOW, BELOW], "all", "holds"),
        ([BELOW, BELOW, UNSURE], "all", "partly"),
        ([BELOW, BELOW, ABOVE], "two thirds", "holds"),
        ([BELOW, ABOVE, ABOVE], "two thirds", "partly"),
        ([BELOW, ABOVE, ABOVE], "a third", "holds"),
        ([UNSURE, ABOVE, ABOVE], "a third", "does not hold"),
    ],
)
def test_a_set_counts_only_if_its_whole_interval_is_in_range(sets, quorum, verdict):
    values = by_set(**dict(zip("abc", sets, strict=True)))
    assert verdicts.judge_mean("", values, below=0, quorum=quorum).verdict == verdict


def test_intervals_are_students_welchs_and_clopper_pearsons():
    one = verdicts.judge_mean("", by_set(a=UNSURE), below=0)
    assert one.interval == pytest.approx(stats.ttest_1samp(UNSURE, 0).confidence_interval())
    two = verdicts.judge_mean("", by_set(a=UNSURE, b=[*ABOVE, 3]), below=0)
    welch = stats.ttest_ind(UNSURE, -np.array([*ABOVE, 3]), equal_var=False).confidence_interval()
    assert two.interval == pytest.approx(np.array(welch) / 2)
    assert verdicts.rate_interval(4, 200) == pytest.approx(stats.binomtest(4, 200).proportion_ci())


def test_a_broken_identity_is_not_said_to_hold():
    assert verdicts.judge_exact("", pd.Series([0, 1e-12])).verdict == "holds"
    assert verdicts.judge_exact("", pd.Series([0, 1e-6])).verdict == "partly"
    assert verdicts.judge_exact("", pd.Series([math.nan])).verdict == "does not hold"


def test_the_interval_for_a_ratio_of_spreads_covers_the_truth():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        bottom, noise = rng.normal(size=(2, 10))
        top = 0.5 * (0.8 * bottom + 0.6 * noise)
        low, high = perceptrons.log_spread_ratio(pd.Series(top), pd.Series(bottom)).interval()
        covered += low < math.log(0.5) < high
    assert 0.92 < covered / 400 < 0.98


def test_the_optimum_with_kl_of_q_is_a_minimum():
    sizes, errors = np.array([0, 4, 9, 20]), np.array([14.0, 11, 8, 6])
    counts = Counts(60, sizes, np.array([-2.0, -4, -6, -7]), errors, np.zeros(4))

    def objective(q):
        cost = q @ (np.log(q) - counts.log_priors) + math.log(61 / 0.05)
        return kl_upper(q @ (errors / (60 - sizes)), cost * (q @ (1 / (60 - sizes))))

    searched = minimize(lambda logits: objective(softmax(logits)), np.zeros(4))
    assert objective(occam.unscaled_optimum(counts)) <= searched.fun + 1e-8


def test_the_best_voter_is_the_best_of_all():
    X, y = disc(noise=0.15)
    counts = Bagging(n_estimators=30, random_state=0).fit(X, y)._posterior.counts(TrainingSet(X, y))
    alone = [counts.evidence(weights) for weights in np.eye(len(counts.sizes))]
    best, tail = averaging.best_voter(counts, 0.05)
    assert best.upper == min(theorem3(evidence).upper for evidence in alone)
    assert tail == min(binomial_tail(evidence).upper for evidence in alone)


def test_the_exact_risks_are_those_of_fresh_rows():
    chance, rng = coverage.WORLDS["Noisy disc"], np.random.default_rng(0)
    model = RCENetwork(centres="uncovered").fit(*coverage.draw(chance, 60, rng))
    X, y = coverage.draw(chance, 60_000, rng)
    tally = model._vote.tally(X)
    measured = (1 - model.score(X, y), tally.gibbs_error(y), tally.gibbs_abstention())
    wrong = model.predict(X) != y
    both = np.where(y > 0, tally.minus, tally.plus) ** 2
    measured += (wrong[y > 0].mean(), wrong[y < 0].mean(), both.mean())
    assert coverage.truth(Parts.of(model), chance) == pytest.approx(measured, abs=0.006)


def test_the_simulation_catches_its_controls_and_a_bound_that_forgets_its_kl(monkeypatch):
    run = Outputs(None, [], [], [], [], seed=0, samples=40)
    assert [f.verdict for f in coverage.findings(coverage.study(run))] == ["holds", "holds"]
    monkeypatch.setattr("scbounds.bounds.gibbs.kl_upper", lambda q, budget: q)
    run.samples = 8
    assert coverage.findings(coverage.study(run))[0].verdict == "does not hold"


def test_one_split_gives_no_verdict():
    assert verdicts.judge_mean("", by_set(a=[-1.0]), below=0) is None
    assert verdicts.judge_mean("", by_set(a=[-1.0], b=ABOVE), below=0).met == "0 of 1 sets"
