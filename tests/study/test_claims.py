import importlib
import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize
from scipy.special import softmax
from support import disc, scheme_of

from scbounds import Bagging, RCENetwork, Voter
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.gibbs import theorem3
from scbounds.bounds.kl import kl_upper
from scbounds.bounds.registry import BOUNDS
from scbounds.bounds.single import binomial_tail
from scbounds.core.counts import Counts
from scbounds.core.model import fitted_model
from scbounds.learners.registry import LEARNERS
from scbounds.study.claims import (
    CLAIMS,
    averaging,
    coverage,
    introduction,
    occam,
    own_coverage,
    perceptrons,
    theorem7,
    tight_worlds,
    tightness,
    verdicts,
)
from scbounds.study.claims.run import Fit, Outputs
from scbounds.study.config.additions import Additions, OwnBound
from scbounds.study.scheme_vote import SchemeVote
from scbounds.study.tables.own_bounds import coverage_verdicts
from scbounds.utils.errors import DataError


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
        ([BELOW, UNSURE, ABOVE], "two thirds", "partly"),
        ([BELOW, ABOVE, ABOVE], "two thirds", "does not hold"),
        ([BELOW, BELOW, ABOVE], "all", "partly"),
        ([BELOW, ABOVE, ABOVE], "all", "does not hold"),
        ([BELOW, ABOVE, ABOVE], "a third", "holds"),
        ([UNSURE, ABOVE, ABOVE], "a third", "not shown"),
        ([UNSURE, UNSURE, UNSURE], "all", "not shown"),
        ([UNSURE, UNSURE, ABOVE], "all", "does not hold"),
        ([ABOVE, ABOVE, ABOVE], "a third", "does not hold"),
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
    assert verdicts.judge_exact("", pd.Series([0, 1e-6])).verdict == "does not hold"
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
    model = fitted_model(Bagging(n_estimators=30, random_state=0).fit(X, y))
    counts = model.counter.counts(model.training_set(X, y))
    alone = [counts.evidence(weights) for weights in np.eye(len(counts.sizes))]
    best, tail = averaging.best_voter(counts, 0.05)
    assert best.upper == min(theorem3(evidence).upper for evidence in alone)
    assert tail == min(binomial_tail(evidence).upper for evidence in alone)


def test_the_exact_risks_are_those_of_fresh_rows():
    chance, rng = coverage.WORLDS["Noisy disc"], np.random.default_rng(0)
    model = RCENetwork(centres="uncovered").fit(*coverage.draw(chance, 60, rng))
    X, y = coverage.draw(chance, 60_000, rng)
    tally = model._fitted.vote.ballots(X)
    measured = (1 - model.score(X, y), tally.gibbs_error(y), tally.gibbs_abstention())
    wrong = model.predict(X) != y
    both = np.where(y > 0, *tally.weights) ** 2
    measured += (wrong[y > 0].mean(), wrong[y < 0].mean(), both.mean())
    assert coverage.truth(fitted_model(model), chance) == pytest.approx(measured, abs=0.006)


@pytest.mark.slow
def test_the_simulation_catches_its_controls_and_a_bound_that_forgets_its_kl(monkeypatch):
    run = Outputs(seed=0, samples=40)
    assert [f.verdict for f in coverage.findings(coverage.study(run))] == ["holds"] * 3
    monkeypatch.setattr("scbounds.bounds.gibbs.kl_upper", lambda q, budget: q)
    run.samples = 8
    assert coverage.findings(coverage.study(run))[0].verdict == "does not hold"


def test_one_split_gives_no_verdict():
    assert verdicts.judge_mean("", by_set(a=[-1.0]), below=0) is None
    assert verdicts.judge_mean("", by_set(a=[-1.0], b=ABOVE), below=0).met == "0 of 1 sets"


def failing(draw):
    cases = draw(20, (0.05,), np.random.default_rng(0))
    return {name for _, name, broken, _, count in cases if not broken and count > 10}


def test_every_bound_fails_among_guessers_once_its_kl_is_lost(monkeypatch):
    assert failing(tight_worlds.among_guessers) == set()
    monkeypatch.setattr(Evidence, "kl", 0.0)
    monkeypatch.setattr("scbounds.bounds.dirichlet.support_cost", lambda voters, candidates: 0)
    on_pairs = {name for name in BOUNDS if BOUNDS[name].on_pairs}
    assert failing(tight_worlds.among_guessers) | on_pairs == set(BOUNDS) - {"campi_garatti"}


def test_each_vote_bound_fails_on_a_knife_edge_once_its_factor_is_lost(monkeypatch):
    assert failing(tight_worlds.on_a_knife_edge) == set()
    for module in ("gibbs", "maurer", "catoni_grid"):
        monkeypatch.setattr(f"scbounds.bounds.{module}.for_vote", lambda bound, factor=2: bound)
    for module in ("chebyshev", "split"):
        monkeypatch.setattr(f"scbounds.bounds.{module}.over_offsets", lambda e, g: e)
    # A least loss of 1 takes away the margin bound's divisor.
    monkeypatch.setattr("scbounds.bounds.dirichlet.LEAST_WRONG", 1.0)
    assert failing(tight_worlds.on_a_knife_edge) == set(tight_worlds.FACTORS) - {
        "tandem",
        "corollary12",
    }


def test_the_printed_theorem_7_fails_on_coin_flips_and_the_corrected_one_does_not(monkeypatch):
    monkeypatch.setattr(theorem7, "SAMPLES", 5)
    found = theorem7.on_coin_flips(seed=0)
    assert found.coin_printed.max() < 0.5 < found.coin_proved.min()


def test_a_members_bound_is_theorem_3_with_all_the_weight_on_it():
    counts = Counts(60, np.array([2, 9]), np.array([-5.0, -20]), np.array([9.0, 1]), np.zeros(2))
    alone = [theorem3(counts.evidence(weights)).upper for weights in np.eye(2)]
    assert introduction.member_bounds(counts.evidence(np.ones(2)), 0.05) == pytest.approx(alone)


def test_stochastic_members_that_share_their_rows_are_rivals_one_by_one():
    # On a line with a wide gap, the members find the same few centres.
    X, y = np.r_[0:30, 50:80][:, None] * 1.0, np.repeat([-1, 1], 30)
    name = "bagged_pac_bayes_scm"
    model = LEARNERS[name].build(30, 0).fit(X, y)
    core = fitted_model(model)
    voters = tuple(Voter(tuple(v.rows), v.message) for v, _ in core.method.proposal(core.posterior))
    weights, pilot = core.posterior.weights, core.posterior.pilot
    posterior = SchemeVote(scheme_of(model, X), voters, weights, pilot)
    fit = Fit("disc", 0, {name: posterior}, X, y, X, y)
    counts, average = posterior.counts(fit.data), posterior.evidence(fit.data)
    assert len(average.sizes) < len(counts.sizes)
    run = SimpleNamespace(
        delta=0.05,
        evidence=lambda learner: {("disc", 0): average} if learner == name else {},
        fits=lambda learner: [fit] if learner == name else [],
    )
    best = min(theorem3(counts.evidence(alone)).upper for alone in np.eye(len(counts.sizes)))
    assert best < min(introduction.member_bounds(average, 0.05)) - 1e-3
    assert introduction.study(run)[name].item() == pytest.approx(theorem3(average).upper / best)


def test_a_failing_bound_of_others_does_not_count_against_the_paper():
    counts = {"theorem3": 0, "Control: no prior": 90, "Extension: tandem": 90, "catoni": 0}
    counts["binomial_tail (SCM)"] = 90
    table = coverage.rates({("disc", name, 0.05): n for name, n in counts.items()}, 100)
    found = coverage.findings(table)
    assert [(f.verdict, f.met) for f in found] == [
        ("holds", "1 of 1 cases"),
        ("holds", "1 of 1 cases"),
        ("does not hold", "1 of 3 cases"),
    ]


def test_an_average_that_did_not_run_has_no_row_and_is_no_case():
    found = introduction.findings(ratios(1.1, *[math.nan] * 6))
    table = verdicts.verdict_table(CLAIMS["introduction"], found)
    assert table[["claim", "met"]].to_numpy().tolist() == [
        ["0a", "0 of 3 cases"],
        ["0b", "0 of 3 sets"],
    ]


OWN_BOUNDS = """
from math import log, sqrt

from scbounds.bounds import theorem1

def copy(evidence, delta):
    return theorem1(evidence, delta)

def no_kl(evidence, delta):
    return evidence.empirical_error + sqrt(log((evidence.m + 1) / delta) / (2 * evidence.m))

def no_delta(evidence, delta):
    return evidence.empirical_error + sqrt(evidence.kl / (2 * evidence.m))

def nan(evidence, delta):
    return float("nan")
"""


def own_study(folder, *names):
    (folder / "doubtful_bounds.py").write_text(OWN_BOUNDS)
    own = [OwnBound(name, f"{folder / 'doubtful_bounds.py'}:{name}", "theorem1") for name in names]
    return own_coverage.study(own, samples=20, seed=0, abstain_cost=0.5)


def test_a_users_bound_is_caught_if_it_lacks_a_term_and_only_then(tmp_path):
    table = own_study(tmp_path, "copy", "no_kl", "no_delta")
    assert set(table.bound[table.low > table.delta]) == {"no_kl", "no_delta"}
    assert table.case[table.bound == "copy"].nunique() == 4


def test_a_users_learner_that_cannot_be_simulated_is_left_out_with_the_cause(tmp_path):
    (tmp_path / "picky.py").write_text("def weigh(evidence): raise ValueError('too few rows')")
    entry = {"like": "bagged_scm", "weights": f"{tmp_path}/picky.py:weigh"}
    learners = Additions.of({"own_learners": {"mine": entry}}).coded_learners
    (verdict,) = coverage_verdicts(own_coverage.study([], 2, 0, 0.5, learners))
    assert "mine (yours) was left out" in verdict.sentence
    assert "too few rows" in verdict.sentence


def test_a_users_bound_has_a_case_whichever_bound_it_is_like():
    trials = coverage.trials(coverage.WORLDS["Coin flips"], np.random.default_rng(0))
    assert {name for trial in trials for name in trial.bounds} >= set(BOUNDS)


def test_a_users_bound_that_returns_nan_is_named_by_its_key(tmp_path):
    with pytest.raises(DataError, match=r"own_bounds\.nan: .*NaN"):
        own_study(tmp_path, "nan")


def measured(**columns):
    """Three sets of four splits, on which each column wobbles a little around its value."""
    table = pd.DataFrame({"dataset": list("abc") * 4, "split": np.arange(12) // 3})
    wobble = np.array([1, -1, -1, 1]).repeat(3)
    return table.assign(
        **{n: v[0] + v[1] * wobble if type(v) is tuple else v for n, v in columns.items()}
    )


def averages(bagged, others):
    uppers = {"scm": 0.3, "best": 0.3, "bagged_scm": bagged, "boosted_scm": others}
    uppers |= {"optimal_bagged_scm": others, "gibbs_scm": others}
    shared = {"tail": 0.25, "gibbs_catoni": others, "scm_tail": 0.25}
    return pd.concat(measured(posterior=name, upper=u, **shared) for name, u in uppers.items())


def ratios(*values):
    return measured(**dict(zip(introduction.AVERAGES, values, strict=True)))


def theorem_7(tail, printed):
    gaps = measured(tail=tail, tail_svc=-0.1, strict_tail=0.1, strict_tail_svc=0.1)
    return pd.concat([gaps, pd.DataFrame({"coin_printed": [printed] * 20, "coin_proved": 0.9})])


H, P, N, D = "holds", "partly", "not shown", "does not hold"
SEPARATE = {"x": 0.5, "separate": 0.6, "vote_separate": 1.2}
LOSSY = {"x": 0, "theorem3": 0.2, "own_errors": 3, "own3": 0.3}
ONE_ROW = {"m": 50, "mean_size": 1, "kl": 0, "empirical": 0.1}
FOLDS = {"average_by_folds": 0.2, "by_folds": 0.2, "bound_fits": 1, "fold_fits": 5}
PERCEPTRON = {"member": 0.5, "single": 0.4, "single_risk": (0.2, 0.05)}
SPREAD = 0.2 + np.array([1, 2, 3, 5]).repeat(3) / 10_000


@pytest.mark.parametrize(
    ("name", "table", "expected"),
    [
        ("introduction", ratios(0.9, 0.9, 0.9, 0.9, 1.1, 1.1, 1.1), [H, H, H, H, H, D, D, D]),
        ("introduction", ratios(0.9, 0.9, 0.9, 1, 1.1, 1.1, 1.1), [P, H, H, H, N, D, D, D]),
        ("introduction", ratios(0.9, 0.9, 0.9, 1.1, 1.1, 0.9, 0.9), [D, H, H, H, D, D, H, H]),
        ("empty_sets", measured(theorem1=0.3, theorem3=0.3), [H]),
        ("empty_sets", measured(theorem1=0.3, theorem3=0.31), [D]),
        ("corollary8", measured(corollary8=0.3, theorem3=0.3), [H]),
        ("corollary8", measured(corollary8=0.31, theorem3=0.3), [D]),
        ("occam", measured(prior_shift=-0.5, optimum_shift=(-0.01, 0.1)), [H, N]),
        ("occam", measured(prior_shift=0.5, optimum_shift=[-1, -1, 1] * 4), [D, P]),
        ("one_row", measured(voters=50, upper=0.3, **ONE_ROW), [H, H]),
        ("one_row", measured(voters=49, upper=0.5, **ONE_ROW), [D, D]),
        ("averaging", averages(0.31, 0.28), [D, D, D, H, H, D]),
        ("averaging", averages((0.3, 0.02), 0.1), [N, H, H, H, H, H]),
        ("perceptrons", measured(vote=0.45, vote_risk=SPREAD, **PERCEPTRON), [H, D, H]),
        ("perceptrons", measured(vote=0.55, vote_risk=SPREAD * 1e4, **PERCEPTRON), [D, D, D]),
        ("footnote6", measured(cheaper=0.1, tighter=0, uniform=0.2, footnote=0.3), [H, N, D]),
        ("footnote6", measured(cheaper=0.0, tighter=1, uniform=0.3, footnote=0.2), [N, H, H]),
        ("theorem7", theorem_7(-0.1, 0.3), [H, D, H]),
        ("theorem7", theorem_7(0.1, 0.7), [D, H, H]),
        (
            "theorem9",
            measured(theorem9=0.18, **LOSSY, own9=0.32, average_loss=0.1),
            [H, D, H],
        ),
        (
            "theorem9",
            measured(theorem9=0.21, **LOSSY, own9=0.4, average_loss=0.02),
            [D, H, D],
        ),
        ("joint_region", measured(joint=0.5, vote_joint=1.3, **SEPARATE), [H, D]),
        ("joint_region", measured(joint=0.7, vote_joint=1.1, **SEPARATE), [D, H]),
        ("rce_gaps", measured(gibbs=0.05, vote=0.1, empirical_error=0.2), [H, D, H]),
        ("rce_gaps", measured(gibbs=0.2, vote=0.5, empirical_error=0.01), [D, H, D]),
        ("boosting", measured(vote=0.1, gibbs=0.3, twice=0.6), [H, H]),
        ("boosting", measured(vote=0.1, gibbs=0.12, twice=0.24), [D, D]),
        ("selection", measured(average_by_bound=0.21, by_bound=0.3, **FOLDS), [H, H, D]),
        ("selection", measured(average_by_bound=(0.22, 0.05), by_bound=0.2, **FOLDS), [N, H, H]),
        ("tightness", measured(**dict.fromkeys(tightness.AVERAGES, 0.05)), [H, H]),
        (
            "tightness",
            measured(**dict.fromkeys(tightness.AVERAGES, 0.2) | {"gibbs_scm": 0.05}),
            [D, H],
        ),
    ],
)
def test_known_measurements_give_each_verdict(name, table, expected):
    findings = importlib.import_module(f"scbounds.study.claims.{name}").findings(table)
    assert [finding.verdict for finding in findings] == expected
    assert verdicts.verdict_table(CLAIMS[name], findings).kind.tolist() == CLAIMS[name].kinds
