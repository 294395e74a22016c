"""Each guarantee beyond the error rate, where the true rates are known, beside a broken variant."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.frozen import FrozenEstimator

from scbounds import (
    CertifiedThreshold,
    Subsampling,
    ThresholdSCM,
    certify,
    certify_holdout,
    certify_metrics,
)
from scbounds.core import target, threshold
from scbounds.guarantees import auc, metric_table, tails
from scbounds.utils.errors import UnsuitableSampleError

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")]
# A large δ gives a few samples the power to tell a valid bound from a broken one.
DELTA, SAMPLES = 0.2, 150


def holds(failures, samples=SAMPLES):
    return binom.sf(failures - 1, samples, DELTA) > 0.001


class World:
    """One column with this many values, and a chance of the class 1 that rises along it."""

    def __init__(self, values, rarity=1.0):
        self.x = np.linspace(-1, 1, values)[:, None]
        self.chance = rarity / (1 + np.exp(-5 * self.x[:, 0]))

    def draw(self, m, seed):
        rng = np.random.default_rng(seed)
        at = rng.integers(len(self.x), size=m)
        return self.x[at], (rng.random(m) < self.chance[at]).astype(int)

    def rates(self, said, scores=None, among=slice(None)):
        p, said = self.chance[among], said[among]
        right = np.where(said, p, 1 - p)
        found = {
            "error": 1 - right.mean(),
            "sensitivity": p @ said / p.sum(),
            "specificity": (1 - p) @ (1 - said) / (1 - p).sum(),
        }
        found |= {
            name: right[said == side].mean() if side in said else 1
            for name, side in (("ppv", 1), ("npv", 0))
        }
        if scores is not None:
            order = (1 + np.sign(np.subtract.outer(scores[among], scores[among]))) / 2
            found["auc"] = p @ order @ (1 - p) / p.sum() / (1 - p).sum()
        return found


class FirstColumn(ClassifierMixin, BaseEstimator):
    """With `noisy`, it is little better than a guess, which its rows choose."""

    def __init__(self, noisy=False, middle=0):
        self.noisy, self.middle = noisy, middle

    def fit(self, X, y):
        self.classes_, self.phase_ = np.arange(2), 1000 * X[:, 0].sum()
        return self

    def decision_function(self, X):
        return X[:, 0] - self.middle + self.noisy * 9 * np.sin(self.phase_ * (2 + X[:, 0]))

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)


FROZEN = FrozenEstimator(FirstColumn().fit(np.zeros((1, 1)), [0]))
WORLDS = {"smooth": World(400), "tied scores": World(6), "rare class": World(400, rarity=0.08)}
every_world = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


def target_failures(world, name, scorer=FROZEN, rate=0.15, most_refused=SAMPLES / 5):
    failures = Counter()
    for seed in range(SAMPLES):
        model = CertifiedThreshold(scorer, delta=DELTA, random_state=seed, **{f"max_{name}": rate})
        try:
            promised = model.fit(*world.draw(600, seed), fresh=True).guarantee_
        except UnsuitableSampleError:
            failures["refused"] += 1
            continue
        said = model.predict(world.x)
        if name == "error_rate":
            answers = ~model.abstains(world.x)
            failures["target"] += world.rates(said, among=answers)["error"] > promised.error_rate
            failures["other"] += answers.mean() < promised.answered
            continue
        true = world.rates(said)
        broken = {
            "miss_rate": 1 - true["sensitivity"] > promised.miss_rate,
            "false_alarm_rate": 1 - true["specificity"] > promised.false_alarm_rate,
        }
        failures["target"] += broken.pop(name)
        failures["other"] += broken.popitem()[1]
    assert failures["refused"] <= most_refused
    return failures


@every_world
@pytest.mark.parametrize("name", ["miss_rate", "false_alarm_rate", "error_rate"])
def test_a_target_and_the_bound_on_its_cost_hold(world, name):
    options = {}
    if name == "error_rate" and world is WORLDS["rare class"]:
        # It never predicts the rare class, and abstains where that is likeliest.
        options = {
            "scorer": FrozenEstimator(FirstColumn(middle=2).fit(world.x, None)),
            "rate": 0.04,
        }
    failures = target_failures(world, name, **options)
    assert holds(failures["target"])
    assert holds(failures["other"])


def test_a_target_holds_for_a_scorer_on_a_subset_and_is_nearly_tight():
    failures = target_failures(WORLDS["smooth"], "miss_rate", FirstColumn())["target"]
    assert holds(failures)
    assert failures > SAMPLES * DELTA / 3


def test_a_threshold_at_the_observed_rate_fails(monkeypatch):
    monkeypatch.setattr(threshold, "most_errors", lambda n, rate, level: int(n * rate))
    assert not holds(target_failures(WORLDS["rare class"], "miss_rate")["target"])


def test_abstaining_fails_if_the_levels_share_no_delta(monkeypatch):
    # Every level just misses the target, so any that is accepted is a failure.
    world, own = World(400), threshold.binomial_tail_inverse
    world.chance = np.where(world.x[:, 0] > 0, 0.849, 0.151)
    assert holds(target_failures(world, "error_rate", most_refused=SAMPLES)["target"])
    monkeypatch.setattr(
        threshold, "binomial_tail_inverse", lambda n, k, _: own(n, k, math.log(DELTA))
    )
    assert not holds(target_failures(world, "error_rate", most_refused=SAMPLES)["target"])


def test_leaving_out_the_rows_tied_with_the_threshold_fails(monkeypatch):
    monkeypatch.setattr(threshold.Thresholded, "margin", lambda self, score: -1e-6)
    monkeypatch.setattr(threshold, "_check_rounding", lambda *_: None)
    assert not holds(target_failures(WORLDS["tied scores"], "miss_rate")["target"])


def test_the_observed_share_of_answers_fails_as_a_bound(monkeypatch):
    world = World(400, 0.93)
    assert holds(target_failures(world, "error_rate")["other"])
    monkeypatch.setattr(target, "least_share", lambda count, n, delta: count / n)
    assert not holds(target_failures(world, "error_rate")["other"])


def table_fails(table, world, said, scores):
    side = np.arange(len(said)) % 2
    for row in table.itertuples():
        among = slice(None) if row.subgroup == "all" else side == int(row.subgroup)
        true = world.rates(said, scores, among)[row.metric]
        if (true > row.bound) if row.metric == "error" else (true < row.bound):
            return True
    return False


def holdout_failures(world, names=None, by=True):
    failures, said = 0, FROZEN.predict(world.x)
    for seed in range(SAMPLES):
        X, y = world.draw(400, seed)
        side = np.searchsorted(world.x[:, 0], X[:, 0]) % 2 if by else None
        table = certify_holdout(
            y, FROZEN.predict(X), scores=X[:, 0], metrics=names, by=side, delta=DELTA
        )
        failures += table_fails(table, world, said, world.x[:, 0])
    return failures


@every_world
def test_all_metrics_and_subgroups_hold_together(world):
    assert holds(holdout_failures(world))


def test_giving_each_statement_the_whole_delta_fails(monkeypatch):
    monkeypatch.setattr(metric_table, "level_on_all_rows", lambda delta, *_: delta)
    monkeypatch.setattr(
        metric_table, "levels_in_subgroups", lambda delta, *_: defaultdict(lambda: delta)
    )
    assert not holds(holdout_failures(WORLDS["smooth"]))


def test_the_auc_holds_alone_and_fails_if_pairs_count_as_independent(monkeypatch):
    world, own = WORLDS["rare class"], auc.kl_lower
    assert holds(holdout_failures(world, ["auc"], by=False))
    monkeypatch.setattr(auc, "kl_lower", lambda share, budget: own(share, budget / 385))
    assert not holds(holdout_failures(world, ["auc"], by=False))


@pytest.mark.parametrize("paid", [True, False])
def test_the_metrics_of_a_chosen_voter_hold_only_if_the_choice_is_paid_for(paid, monkeypatch):
    world, failures = World(200), 0
    if not paid:
        monkeypatch.setattr(tails, "log_prior_of_choice", lambda tested: 0.0)
    for seed in range(60):
        X, y = world.draw(80, seed)
        model = Subsampling(
            FirstColumn(noisy=True), n_estimators=20, voting="best", random_state=seed
        ).fit(X, y)
        table = certify_metrics(model, X, y, metrics=["error"], delta=DELTA)
        failures += table_fails(table, world, model.predict(world.x), None)
    assert holds(failures, 60) == paid


@pytest.mark.parametrize("grouped", [True, False])
def test_subjects_of_unequal_size_give_a_valid_bound_only_as_groups(grouped):
    """Easy subjects come eight times as often, so rows flatter the risk on a new subject."""
    world, failures = World(100), Counter()
    for seed in range(60):
        X, y = world.draw(150, seed)
        who = np.repeat(np.arange(150), np.where((X[:, 0] > 0) == y, 8, 1))
        X, y, groups = X[who], y[who], who if grouped else None
        model = CertifiedThreshold(
            FirstColumn(), max_miss_rate=0.2, delta=DELTA, random_state=seed
        ).fit(X, y, groups)
        true = world.rates(model.predict(world.x))
        failures["target"] += 1 - true["sensitivity"] > 0.2
        failures["error"] += true["error"] > certify(model, X, y, delta=DELTA, groups=groups).upper
        table = certify_metrics(model, X, y, delta=DELTA, groups=groups)
        failures["metrics"] += table_fails(table, world, model.predict(world.x), world.x[:, 0])
    assert all(holds(count, 60) for count in failures.values()) == grouped


@pytest.mark.parametrize("paid", [True, False])
def test_threshold_rules_on_coin_flips_hold_only_with_their_prior(paid):
    failures = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X, y = (
            np.hstack([rng.integers(2, size=(60, 200)), rng.normal(size=(60, 20))]),
            rng.integers(2, size=60),
        )
        found = certify(ThresholdSCM(penalty=1, prune=False).fit(X, y), X, y, delta=DELTA)
        n = round(60 - found.mean_size)
        failures += (
            found.upper < 0.5 if paid else binom.cdf(found.empirical_error * n, n, 0.5) < DELTA
        )
    assert holds(failures, 40) == paid


def true_values(world, said, answers):
    found = world.rates(said, world.x[:, 0], answers)
    classes = (1 - world.chance, world.chance)
    return found | {f"answered of {c}": p @ answers / p.sum() for c, p in enumerate(classes)}


def cut_failures(world, target, names, rate=0.15):
    """How often a table's bounds fail, and each metric's interval."""
    failures = Counter()
    for seed in range(SAMPLES):
        X, y = world.draw(500, seed)
        model = CertifiedThreshold(FROZEN, delta=DELTA, random_state=seed, **{target: rate})
        model.fit(X, y, fresh=True)
        table = certify_metrics(model, X, y, metrics=names, delta=DELTA, intervals=True)
        answers = ~model.abstains(world.x) if "error" in target else np.ones(len(world.x), bool)
        true = table.metric.map(true_values(world, model.predict(world.x), answers))
        failures["table"] += np.where(
            table.metric == "error", true > table.bound, true < table.bound
        ).any()
        outside = ((true < table.low) | (true > table.high)) & (table.metric != "auc")
        failures.update(table.metric[outside])
    return failures


@pytest.mark.parametrize(
    ("world", "target"),
    [("smooth", "max_miss_rate"), ("tied scores", "max_miss_rate"), ("smooth", "max_error_rate")],
)
def test_the_table_and_the_intervals_of_a_model_with_a_target_hold(world, target):
    assert all(map(holds, cut_failures(WORLDS[world], target, None, 0.12).values()))


@pytest.mark.parametrize("ranked", [True, False])
def test_the_targeted_rate_holds_at_any_level_and_fails_without_a_margin(ranked, monkeypatch):
    if not ranked:
        monkeypatch.setattr(tails.OrderStatistic, "most", lambda self, _: self.errors / self.rows)
    failures = cut_failures(WORLDS["smooth"], "max_miss_rate", ["sensitivity"])
    assert (holds(failures["table"]), holds(failures["sensitivity"])) == (ranked, ranked)
    assert failures["table"] > SAMPLES * DELTA / 3


def test_the_observed_share_of_a_class_that_is_answered_fails_as_a_bound(monkeypatch):
    monkeypatch.setattr(tails.Unanswered, "most", lambda self, _: self.errors / self.rows)
    assert not holds(cut_failures(WORLDS["smooth"], "max_error_rate", ["answered"], 0.12)["table"])
