import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from support import disc, every_recipe, outputs

from scbounds import PilotPipeline, certify, certify_rates
from scbounds.learners.registry import LEARNERS
from scbounds.study.config.additions import OwnBound
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import random_splits
from scbounds.study.fits.evaluation import Evaluation
from scbounds.study.fits.task import Task
from scbounds.study.fits.training import TWO_CLASSES, stage_sizes, train
from scbounds.utils.sharing import sharing_voters

TABLE = PreparedData(disc(160)[0] * [1, 30], disc(160)[1], ("u", "v"))
(SPLIT,) = random_splits(160, 1, seed=0)
X, y = TABLE.X[SPLIT.train], TABLE.y[SPLIT.train]


def records(name, members=5, pilot_size=0, table=TABLE, own_bounds=()):
    outcome = train(Task(LEARNERS[name], table, SPLIT, members, 3, pilot_size))
    return list(Evaluation(0.1, 0.25, [*own_bounds]).records(LEARNERS[name], outcome))


@every_recipe
@pytest.mark.parametrize("pilot_size", [0, 12])
def test_the_stored_evidence_gives_the_librarys_certificates(name, pilot_size):
    model = LEARNERS[name].build(members=5, seed=3)
    if pilot_size and not LEARNERS[name].own_scaling:
        model = PilotPipeline(StandardScaler(), model, size=pilot_size, random_state=3)
    model.fit(X, y)
    found = [record for record in records(name, pilot_size=pilot_size) if "members" not in record]
    expected_targets = (
        ["predict"]
        if name.startswith(("holdout_", "pick_", "subset_", "with_target"))
        else ["predict", "gibbs"]
    )
    assert [record["target"] for record in found[:2]] == expected_targets
    assert found[0]["bound"] == certify(model, X, y).bound
    assert found[0]["test_risk"] == pytest.approx(
        1 - model.score(TABLE.X[SPLIT.test], TABLE.y[SPLIT.test])
    )
    for record in found:
        expected = certify(model, X, y, record["bound"], 0.1, 0.25)
        assert (record["lower"], record["upper"]) == pytest.approx((expected.lower, expected.upper))


def test_learners_that_share_their_voters_get_what_they_would_alone():
    names = [name for name in LEARNERS if LEARNERS[name].own_scaling]
    with sharing_voters():
        shared = list(map(records, names))
    assert shared == list(map(records, names))


def test_the_gibbs_test_risk_charges_for_abstentions():
    model = LEARNERS["boosted_rce"].build(members=5, seed=3).fit(X, y)
    outcomes = [
        TABLE.y[SPLIT.test] * outputs(b, TABLE.X[SPLIT.test])
        for b in model._fitted.vote.classifiers
    ]
    losses = [np.mean((outcome < 0) + 0.25 * (outcome == 0)) for outcome in outcomes]
    assert records("boosted_rce")[1]["test_risk"] == pytest.approx(model.voter_weights_ @ losses)


@pytest.mark.parametrize("name", ["bagged_scm", "boosted_scm", "bagged_rce"])
def test_a_stage_is_evaluated_as_the_smaller_ensemble(name):
    stage = [record for record in records(name) if record.get("members") == 2]
    for partial, whole in zip(stage, records(name, members=2)[:2], strict=True):
        for column in ("upper", "test_risk", "kl"):
            assert partial[column] == pytest.approx(whole[column])


def test_a_refusal_gives_a_record_for_each_bound():
    found = records("scm", table=PreparedData(TABLE.X, np.ones(160), ("u", "v")))
    assert [record["bound"] for record in found] == LEARNERS["scm"].bounds
    assert all(r["status"] == "refused" and "one class" in r["reason"] for r in found)


def test_the_class_rates_are_the_librarys():
    model, (record, *_) = LEARNERS["scm"].build(5, 3).fit(X, y), records("scm")
    rates, test = certify_rates(model, X, y, delta=0.1), SPLIT.test[TABLE.y[SPLIT.test] > 0]
    assert record["miss_rate"] == rates.miss_rate != rates.false_alarm_rate
    assert record["false_alarm_rate"] == rates.false_alarm_rate
    assert record["test_miss_rate"] == np.mean(model.predict(TABLE.X[test]) < 0)


@every_recipe
def test_three_classes_are_fitted_or_skipped_with_a_reason(name):
    table = PreparedData(
        TABLE.X, np.digitize(TABLE.X[:, 0], [-0.3, 0.3]), ("u", "v"), multiclass=True
    )
    model, found = LEARNERS[name].build(members=5, seed=3), records(name, table=table)
    if not get_tags(model).classifier_tags.multi_class:
        assert {(r["status"], r["reason"]) for r in found} == {("skipped", TWO_CLASSES)}
        return
    model.fit(X, table.y[SPLIT.train])
    assert found[0]["upper"] == certify(model, X, table.y[SPLIT.train], delta=0.1).upper
    X_test, y_test = table.X[SPLIT.test], table.y[SPLIT.test]
    assert found[0]["test_risk"] == pytest.approx(1 - model.score(X_test, y_test))
    assert {r["bound"] for r in found if r["status"] != "ok"} <= {"c_bound"}
    assert not {"miss_rate", "test_miss_rate"} & {*found[0]}


def test_the_gibbs_test_risk_counts_every_wrong_class():
    table = PreparedData(TABLE.X, np.arange(160) % 3, ("u", "v"), multiclass=True)
    model = LEARNERS["certified_forest"].build(members=5, seed=3).fit(X, table.y[SPLIT.train])
    right = model.predict_proba(table.X[SPLIT.test])[np.arange(80), table.y[SPLIT.test]]
    gibbs = records("certified_forest", table=table)[1]
    assert gibbs["test_risk"] == pytest.approx(1 - right.mean())


@pytest.mark.parametrize(
    ("learner", "like"),
    [("bagged_scm", "theorem3"), ("bagged_scm", "theorem9"), ("bagged_scm", "tandem")],
)
def test_a_users_bound_gets_the_evidence_and_the_risk_of_the_one_it_is_like(learner, like):
    found = records(learner, own_bounds=[OwnBound("mine", f"scbounds.bounds.{like}", like)])
    ours, mine = ([r for r in found if r["bound"] == name] for name in (like, "mine"))
    marks = {"bound": "mine", "like": like, "extension": True}
    assert mine == [r | marks | {"like_upper": r["upper"]} for r in ours]
    assert mine


@pytest.mark.parametrize("like", ["tandem", "kl_maurer"])
def test_a_users_bound_is_applied_although_the_learner_does_not_report_its_like(like):
    name = "optimal_bagged_scm"
    *_, mine = records(name, own_bounds=[OwnBound("mine", f"scbounds.bounds.{like}", like)])
    expected = certify(LEARNERS[name].build(5, 3).fit(X, y), X, y, like, 0.1)
    assert (mine["upper"], mine["kl"]) == pytest.approx((expected.upper, expected.kl))


def test_the_table_says_why_a_users_bound_does_not_apply(tmp_path):
    (tmp_path / "rows.py").write_text("def worst(e, delta): return e.wrong.mean(axis=1).max()")
    own = [OwnBound(like, f"{tmp_path}/rows.py:worst", like) for like in ("theorem3", "tandem")]
    *_, by_row, on_pairs = records("pac_bayes_scm", own_bounds=own)
    assert by_row["status"] == on_pairs["status"] == "skipped"
    assert by_row["reason"].startswith("worst reads the errors by row")
    assert on_pairs["reason"].startswith("tandem is for deterministic voters")


def test_stage_sizes():
    assert stage_sizes(100) == [1, 2, 5, 10, 20, 50, 100]
    assert (stage_sizes(1), stage_sizes(7)) == ([1], [1, 2, 5, 7])
