import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, binom
from sklearn import metrics as reference
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from support import disc

from scbounds import (
    Bagging,
    CertifiedClassifier,
    CertifiedThreshold,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    certify,
    certify_holdout,
    certify_metrics,
    certify_rates,
    load,
    save,
)
from scbounds.bounds.kl import kl_lower

RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=500)
X = pd.DataFrame({"u": RNG.normal(2 * Y), "v": RNG.normal(size=500)})
SITE = RNG.choice(["north", "south"], 500)
OWN = make_pipeline(StandardScaler(), LogisticRegression())


def test_the_table_has_the_usual_estimates_and_exact_intervals():
    said, scores = (X.u > 1).astype(int), X.u.round()
    table = certify_holdout(Y, said, scores=scores).set_index("metric")
    expected = [
        1 - reference.accuracy_score(Y, said),
        *(
            score(Y, said, pos_label=c)
            for score in (reference.recall_score, reference.precision_score)
            for c in (1, 0)
        ),
        reference.roc_auc_score(Y, scores),
    ]
    assert table.estimate.tolist() == pytest.approx(expected)
    hits, n = int((said & Y).sum()), int(Y.sum())
    assert table.bound["sensitivity"] == pytest.approx(beta.ppf(0.05 / 6, hits, n - hits + 1))
    assert table.bound["auc"] == pytest.approx(
        kl_lower(expected[-1], math.log(120) / min(n, 500 - n))
    )


def test_the_positive_class_swaps_the_metrics_and_is_named():
    names = np.array(["good", "bad"])
    said = names[(X.u > 1).astype(int)]
    usual = certify_holdout(names[Y], said, positive="good").set_index("metric")
    chosen = certify_holdout(names[Y], said, positive="bad").set_index("metric")
    assert (chosen.bound["sensitivity"], chosen.attrs["positive"]) == (
        usual.bound["specificity"],
        "bad",
    )


def test_a_subgroup_without_rows_is_vacuous():
    table = certify_holdout(
        [0, 1, 0, 0], [0, 1, 0, 0], by=["a", "a", "b", "b"], metrics=["sensitivity"]
    )
    assert table.iloc[2].fillna("none").tolist() == ["sensitivity", "b", 0, "none", 0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"predicted": X.u}, "not labels like"),
        ({"predicted": np.where(Y, "yes", "no")}, "not labels like"),
        ({"predicted": 2 * Y - 1}, "not labels like"),
        ({"predicted": Y[1:]}, "same rows"),
        ({"predicted": [None, *Y[1:]]}, "flatter"),
        ({"metrics": ["auc"]}, "needs scores"),
        ({"metrics": ["f1"]}, "not a known metric"),
        ({"scores": X}, "one number for each row"),
        ({"by": X.u}, "few ranges"),
        ({"by": SITE[1:]}, "each of the 500 rows"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        certify_holdout(Y, **({"predicted": Y} | arguments))


@pytest.mark.parametrize(
    "model",
    [
        SetCoveringMachine(),
        PilotPipeline(StandardScaler(), SetCoveringMachine(), random_state=0),
        RuleClassifier(random_state=0),
        Subsampling(OWN, voting="best", n_estimators=3, random_state=0),
    ],
)
def test_metrics_count_the_rows_that_the_model_did_not_read_and_pay_its_prior(model):
    model.fit(X, Y)
    assert certify_metrics(model, X, Y, metrics="error").bound[0] == pytest.approx(
        certify(model, X, Y).upper
    )
    outside = ~X.index.isin([*model.compression_indices_[0], *getattr(model, "pilot_indices_", ())])
    table = certify_metrics(model, X, Y, by=SITE)
    same = certify_holdout(
        Y[outside],
        model.predict(X)[outside],
        scores=model.decision_function(X)[outside],
        by=SITE[outside],
    )
    assert table.drop(columns="bound").equals(same.drop(columns="bound"))
    assert (np.where(table.metric == "error", 1, -1) * (table.bound - same.bound) > 0).all()


def test_each_of_many_classes_gets_a_recall_and_a_precision():
    X, y = load_iris(return_X_y=True)
    table = certify_metrics(CertifiedClassifier(random_state=0).fit(X, y), X, y)
    assert table.metric.tolist() == [
        "error",
        *(f"{m} of {c}" for m in ("recall", "precision") for c in range(3)),
    ]


def test_the_advice_for_a_votes_metrics_works():
    vote = Bagging(n_estimators=3, random_state=0)
    with pytest.raises(ValueError, match=r"Subsampling\(model, voting='best', n_estimators=6\)"):
        certify_metrics(vote.fit(X, Y), X, Y)
    whole = Subsampling(vote, voting="best", n_estimators=6, random_state=0).fit(X, Y)
    assert certify_metrics(whole, X, Y).bound.iloc[-1] > 0.6


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [SetCoveringMachine(), RuleClassifier(random_state=0), CertifiedClassifier(random_state=0)],
)
def test_scikit_learns_wrappers_take_a_single_voter(model):
    assert cross_val_score(model, X, Y, scoring="roc_auc", cv=2).min() > 0.75
    assert CalibratedClassifierCV(model, cv=2).fit(X, Y).score(X, Y) > 0.75
    assert (
        OneVsRestClassifier(model)
        .fit(*load_iris(return_X_y=True))
        .score(*load_iris(return_X_y=True))
        > 0.85
    )


@pytest.mark.parametrize("positive", [0, 1])
def test_the_threshold_is_the_order_statistic_of_the_target(positive):
    model = CertifiedThreshold(OWN, max_miss_rate=0.1, positive=positive, random_state=0).fit(X, Y)
    outside = ~X.index.isin(model.compression_indices_[0])
    wrong = model.predict(X) != Y
    misses, alarms = wrong[outside & (positive == Y)], wrong[outside & (positive != Y)]
    assert (
        binom.cdf(misses.sum(), len(misses), 0.1)
        <= 0.05
        < binom.cdf(misses.sum() + 1, len(misses), 0.1)
    )
    assert model.guarantee_.false_alarm_rate == pytest.approx(
        beta.ppf(0.95, alarms.sum() + 1, (~alarms).sum())
    )
    assert (
        certify_rates(model, X, Y, delta=0.1).false_alarm_rate == model.guarantee_.false_alarm_rate
    )
    assert f"misses at most 10.00% of the cases that are {positive}" in str(model.guarantee_)
    # Every other bound pays for the threshold's row.
    certificate = certify(model, X, Y)
    assert (certificate.kl, certificate.mean_size) == pytest.approx(
        (math.log(outside.sum()), (~outside).sum() + 1)
    )


def test_too_few_positives_are_told_how_many_it_takes():
    model = CertifiedThreshold(FrozenEstimator(OWN.fit(X, Y)), max_miss_rate=0.1)
    model.fit(X, np.arange(500) < 29, fresh=True)
    with pytest.raises(
        ValueError, match="needs 29 rows of class True to test on, and there are 28"
    ):
        model.fit(X, np.arange(500) < 28, fresh=True)
    with pytest.raises(ValueError, match="Bring about 58 in all"):
        CertifiedThreshold(max_miss_rate=0.1, random_state=0).fit(X, np.arange(500) % 20 == 0)
    assert (
        CertifiedThreshold(max_miss_rate=0.1, random_state=0).fit(X, np.arange(500) < 58).guarantee_
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "exactly one"),
        ({"max_miss_rate": 0.1, "max_error_rate": 0.1}, "exactly one"),
        ({"max_miss_rate": 10}, "between 0 and 1"),
        ({"max_error_rate": 0.1, "estimator": LogisticRegression(C=1e-300)}, "out of reach"),
    ],
)
def test_a_bad_target_is_named(options, words):
    with pytest.raises(ValueError, match=words):
        CertifiedThreshold(random_state=0, **options).fit(X, Y)


def test_a_scorer_that_reads_its_neighbours_is_refused():
    class Ranks(LogisticRegression):
        def predict(self, X):
            return np.asarray(X)[:, 0].clip(0, 1).round().astype(int)

        def decision_function(self, X):
            return super().decision_function(X).argsort().argsort() * 1.0

    with pytest.raises(ValueError, match="depends on the other rows"):
        CertifiedThreshold(Ranks(), max_miss_rate=0.1).fit(X, Y)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
@pytest.mark.parametrize("target", ["max_miss_rate", "max_error_rate"])
def test_a_threshold_passes_the_estimator_checks(target):
    # A target that the checks' tiny samples can meet.
    model = CertifiedThreshold(
        delta=1.0, random_state=0, **{target: 0.99 if "error" in target else 0.5}
    )
    assert sum(r["status"] == "passed" for r in check_estimator(model, on_skip=None)) >= 45


@pytest.mark.parametrize(
    "model",
    [
        Subsampling(OWN, voting="best", n_estimators=3),
        Subsampling([OWN, OWN], n_estimators=4, sizes=[0.3, 0.5]),
        PilotPipeline(StandardScaler(), Subsampling(OWN, voting="best", n_estimators=2)),
        CertifiedThreshold(OWN, max_error_rate=0.2),
        CertifiedThreshold(OWN, max_false_alarm_rate=0.2),
    ],
)
def test_your_own_pipeline_is_saved_without_code_and_rebuilt_from_the_rows(model, tmp_path):
    path, model = tmp_path / "m.json", model.set_params(random_state=0).fit(X, Y)
    save(model, path, certificate=certify(model, X, Y))
    own = [OWN, OWN] if getattr(model, "voting", "") == "vote" else OWN
    loaded = load(path, estimator=own, X=X, y=Y)
    assert np.array_equal(loaded.predict(X + 0.1), model.predict(X + 0.1))
    assert certify(loaded, X, Y) == certify(model, X, Y)
    with pytest.raises(
        ValueError, match=r"load\(path, estimator=the same one unfitted, X=X, y=y\)"
    ):
        load(path)
    other = LogisticRegression(C=1e-4)
    with pytest.raises(ValueError, match="another model than the saved one"):
        load(path, estimator=other if own is OWN else [other, other], X=X, y=Y)
    with pytest.raises(ValueError, match="not the rows"):
        load(path, estimator=own, X=X + 1, y=Y)
    record = json.loads(path.read_text())
    record["certificate"]["upper"] -= 0.01
    path.write_text(json.dumps(record))
    with pytest.raises(ValueError, match=r"not verified: certificate\.upper"):
        load(path, estimator=own, X=X, y=Y)


def test_the_chosen_clone_is_a_copy_that_predicts_alike():
    X, y = disc(100)
    model = Subsampling(OWN, voting="best", n_estimators=2, random_state=0).fit(X, y)
    before = model.predict(X)
    assert np.array_equal(model.estimator_.predict(X), before)
    model.estimator_.fit(X, -y)
    assert np.array_equal(model.predict(X), before)
    assert not hasattr(Subsampling(OWN, n_estimators=2).fit(X, y), "estimator_")


def test_saved_metrics_and_rates_are_rechecked(tmp_path):
    path, model = (
        tmp_path / "m.json",
        CertifiedThreshold(max_miss_rate=0.1, random_state=0).fit(X, Y),
    )
    save(
        model, path, rates=certify_rates(model, X, Y), metrics=certify_metrics(model, X, Y, by=SITE)
    )
    assert load(path, X=X, y=Y, by=SITE).guarantee_ == model.guarantee_
    with pytest.raises(ValueError, match="not verified: metrics"):
        load(path, X=X, y=Y, by=SITE[::-1])


def test_single_precision_cannot_move_tied_rows_across_the_threshold():
    for seed in range(8):
        rng = np.random.default_rng(seed)
        patterns, at = rng.normal(50, 10, (6, 30)).astype(np.float32), rng.integers(6, size=600)
        model = CertifiedThreshold(
            LogisticRegression(solver="liblinear"), max_miss_rate=0.1, random_state=seed
        )
        rows, y = patterns[at], rng.random(600) < (at + 1) / 7
        labels = model.fit(rows, y, independent=True).predict(rows).tolist()
        assert [model.predict(row[None])[0] for row in rows[:30]] == labels[:30]
        assert model.predict(rows.astype(float)).tolist() == labels


def edited(path, change):
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))
    return path


def test_scores_that_drift_past_tied_rows_are_not_verified(tmp_path):
    rows = (X > 1).astype(float)
    save(CertifiedThreshold(max_miss_rate=0.1, random_state=0).fit(rows, Y), tmp_path / "m.json")

    def drift(record):
        record["predictor"]["voters"][0]["model"]["model"]["kernel machines"]["intercepts"][1] -= (
            5e-5
        )

    with pytest.raises(ValueError, match="scores the rows unlike"):
        load(edited(tmp_path / "m.json", drift), X=rows, y=Y)


def test_a_file_around_your_own_pipeline_is_audited_too(tmp_path):
    model = PilotPipeline(
        StandardScaler(), Subsampling(OWN, voting="best", n_estimators=2), random_state=0
    )
    save(model.fit(X, Y), tmp_path / "m.json")
    path = edited(tmp_path / "m.json", lambda record: record["pipelines"][0].update(seed=1))
    with pytest.raises(ValueError, match="not the draw that the seed gives"):
        load(path, estimator=OWN, X=X, y=Y)


def test_a_file_cannot_hide_that_its_guarantee_is_per_subject(tmp_path):
    groups = np.arange(500) // 2
    save(RuleClassifier(random_state=0).fit(X, Y, groups), tmp_path / "m.json")
    path = edited(tmp_path / "m.json", lambda record: record["learner"].update(grouped=False))
    with pytest.raises(ValueError, match="without groups"):
        load(path, X=X, y=Y, groups=groups)


def test_a_subgroup_called_all_does_not_replace_the_whole():
    table = certify_holdout(Y, Y, metrics=["error"], by=np.where(X.v > 0, "all", "rest"))
    assert (table.subgroup.tolist(), table.rows[0]) == (["all", "by=all", "rest"], 500)
