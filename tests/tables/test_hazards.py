"""Each hazard stops a file and a frame alike, and its advice leads to a certificate that holds.

The labels are coin flips, so any certificate much below a half is false.
"""

import json
import shlex
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from patient_tables import command_line
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from scbounds import (
    CertifiedThreshold,
    RuleClassifier,
    Subsampling,
    ThresholdSCM,
    certify,
    certify_holdout,
    certify_metrics,
    certify_rates,
    compare_holdout,
    evidence_of,
    load,
    save,
)


def noise(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 4)).round(3), columns=list("abcd"))
    return table.assign(outcome=rng.choice(["no", "yes"], rows))


def visits(subjects=50, each=6, spread=0.02):
    """Each subject's rows are alike, and come in no order. The index is the subject."""
    rng = np.random.default_rng(1)
    table = noise(subjects).loc[rng.permutation(np.repeat(np.arange(subjects), each))]
    table[list("abcd")] += rng.normal(0, spread, (len(table), 4)).round(3)
    return table


def numbered(table, spell=int):
    ids = np.random.default_rng(2).choice(10**7, len(table), replace=False)
    return table.assign(eid=list(map(spell, ids[table.index])))


def named(table, pattern):
    names = map(pattern.format, table.index, table.groupby(level=0).cumcount())
    return table.assign(recording=list(names))


def oversampled(rare, copies, rows=300):
    table = noise(rows).assign(outcome=np.where(np.arange(rows) < rare, "yes", "no"))
    return pd.concat([table, table[:rare].sample(copies, replace=True, random_state=0)])


def with_leak(**columns):
    table = noise()
    return table.assign(**{name: make(table.outcome == "yes") for name, make in columns.items()})


def by_class(ill):
    return 5000 + np.argsort(np.argsort(ill, kind="stable")) * 7


SUBJECTS = {
    "unnamed": (numbered(visits()), "'eid' seems to name subjects"),
    "unnamed, unlike rows": (numbered(visits(spread=3), "{:x} and so on".format), "'eid' seems"),
    "few": (numbered(visits(15, 20)), "'eid' seems to name subjects"),
    "few, with unlike rows": (numbered(visits(12, 10, 3), lambda n: n / 8), "'eid' seems"),
    "in a name": (named(visits(), "E{:02}_{}"), "the start of a cell"),
    "in another name": (named(visits(spread=3), "mouse {}-r{}"), "the start of a cell"),
    "without a column": (visits(), "clumps of about 6"),
    "named": (visits(spread=3).rename_axis("patient_id").reset_index(), "looks like an id"),
    "oversampled": (oversampled(40, 220), "220 rows are copies"),
    "a rare class doubled": (oversampled(30, 40, 600), "40 rows are copies"),
    "pasted twice": (pd.concat([noise(150)] * 2), "150 rows are copies"),
}
LEAKS = {
    "copy": with_leak(status=lambda ill: np.where(ill, "treated", "sent home")),
    "finer copy": with_leak(status=lambda ill: ill * (1 + np.arange(300) % 2) + (ill.index == 0)),
    "gaps": with_leak(status=lambda ill: np.where(ill, np.arange(300) % 97, np.nan)),
    "gaps in words": with_leak(status=lambda ill: np.where(ill, None, [*"abcdefghijkl"] * 25)),
    "numbered by class": with_leak(status=by_class),
    "dated by class": with_leak(status=lambda ill: by_class(ill) // 21).sort_values("status"),
}


def nearest():
    return Subsampling(KNeighborsClassifier(1), voting="best", n_estimators=1, random_state=0)


def split(table):
    table = table.reset_index(drop=True)
    return table.drop(columns="outcome"), table.outcome


@pytest.fixture
def scbounds(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return command_line(capsys)


@pytest.fixture
def fit(scbounds):
    def run(table, *flags):
        table.to_csv("t.csv", index=False)
        usual = ["--label", "outcome", "--seed", 1, "--learner", "rules", "--out", "m.json"]
        return scbounds("fit", "t.csv", *usual, *flags)

    return run


def advised(message, flag):
    """The flag with its value, as a shell would take it from the message."""
    words = shlex.shlex(message[message.index(f"{flag} '") :], posix=True, punctuation_chars=",.")
    words.whitespace_split = True
    return [words.get_token(), words.get_token()]


@pytest.mark.parametrize(("table", "finding"), SUBJECTS.values(), ids=SUBJECTS)
def test_repeated_subjects_stop_until_the_user_states_independence(fit, tmp_path, table, finding):
    assert fit(table).is_mistake(finding, "--group", "--independent")
    assert not (tmp_path / "m.json").exists()
    X, y = split(table)
    model = ThresholdSCM().fit(X, y)
    with pytest.raises(ValueError, match=f"{finding}.*groups=.*independent=True"):
        certify(model, X, y)
    stated = certify(model, X, y, independent=True, keep=["patient_id"])
    assert "stated that the rows are independent" in str(stated)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, np.ndarray.tolist])
@pytest.mark.parametrize("name", ["unnamed", "few", "without a column", "oversampled"])
def test_subjects_and_copies_are_found_in_bare_arrays(name, kind):
    X, y = split(SUBJECTS[name][0])
    X = kind(X.to_numpy(float))
    with pytest.raises(ValueError, match="independent=True"):
        certify(nearest().fit(X, y), X, y)


@pytest.mark.parametrize("name", ["unnamed", "few", "named"])
def test_the_advised_group_gives_a_certificate_that_holds(fit, name):
    table = SUBJECTS[name][0]
    flags = advised(fit(table).err, "--group")
    assert fit(table, "--drop", flags[1]).is_mistake("--group")
    assert fit(table, *flags, "--json").json["upper"] > 0.5
    X, y = split(table)
    subjects = X.pop(flags[1])
    assert certify(nearest().fit(X, y, subjects), X, y, groups=subjects).upper > 0.5


def test_the_start_of_a_name_as_a_column_gives_a_certificate_that_holds(fit):
    table = SUBJECTS["in a name"][0]
    assert fit(table, "--drop", "recording").is_mistake("Add a column that holds just that start")
    flags = [*advised(fit(table).err, "--drop"), "--group", "who", "--json"]
    assert fit(table.assign(who=table.recording.str[:3]), *flags).json["upper"] > 0.5


def test_grouping_by_visits_does_not_hide_the_subjects(fit):
    table = numbered(visits(spread=3))
    table["stay"] = table.eid * 10 + table.groupby("eid").cumcount() // 2
    assert fit(table, "--group", "stay").is_mistake("--group 'eid'")


def test_a_few_labels_may_change_within_a_subject(fit):
    table = numbered(visits(200, spread=3)).reset_index(drop=True)
    table.loc[::30, "outcome"] = "no"
    assert fit(table).is_mistake("--group 'eid'")


def test_an_id_on_first_rows_only_stops_until_it_is_filled_in(fit):
    table = visits(spread=3).sort_index().rename_axis("patient").reset_index()
    blank = table.assign(patient=table.patient.mask(table.patient.duplicated()))
    assert fit(blank).is_mistake("Write it on every row")
    assert fit(table, "--group", "patient", "--json").json["upper"] > 0.5


def test_an_index_of_subjects_is_looked_at_too():
    table = numbered(visits(spread=3)).set_index("eid")
    X, y = table.drop(columns="outcome"), table.outcome
    with pytest.raises(ValueError, match="'eid' seems to name subjects"):
        certify(nearest().fit(X, y), X, y)


def test_the_rows_before_copying_with_a_cost_give_rates_that_hold(fit):
    table = oversampled(40, 0)
    rates = fit(table, "--miss-cost", 6, "--json").json["rates"]
    assert rates["miss_rate"] + rates["false_alarm_rate"] > 1


@pytest.mark.parametrize("table", LEAKS.values(), ids=LEAKS)
def test_a_column_that_gives_the_label_away_stops_until_it_is_dropped_or_kept(fit, table):
    stopped = fit(table)
    assert stopped.is_mistake("--drop 'status'", "--keep 'status'")
    assert fit(table, *advised(stopped.err, "--drop"), "--json").json["upper"] > 0.45
    assert "stated that 'status' will be known" in fit(table, *advised(stopped.err, "--keep")).out
    X, y = split(table)
    model = ThresholdSCM().fit(X, y)
    with pytest.raises(ValueError, match=r"keep=\['status'\]"):
        certify(model, X, y)
    assert certify(model, X, y, keep=["status"]).stated.keep == ("status",)


@pytest.mark.parametrize(
    "name", ["Owner's $5 date", "it's $(echo Z)", "a very long name " * 3 + "!"]
)
def test_the_advised_flag_can_be_pasted(fit, name):
    table = LEAKS["copy"].rename(columns={"status": name})
    flags = advised(fit(table).err, "--drop")
    assert flags == ["--drop", name]
    assert fit(table, *flags).status == 0


@pytest.mark.parametrize("name", ["sample_id", "Patient", "MRN"])
def test_a_column_named_like_an_id_is_left_out(fit, name):
    table = LEAKS["numbered by class"].rename(columns={"status": name})
    fitted = fit(table, "--json")
    assert fitted.json["upper"] > 0.45
    assert f"{name!r} is named like an id, and was left out" in fitted.err
    assert fit(table, *advised(fitted.err, "--keep"), "--json").json["upper"] < 0.1


def test_ids_in_batches_by_class_stop_python_and_ids_that_say_nothing_do_not():
    X, y = split(noise())
    batches = np.argsort(np.argsort(X.index // 40 * 2 + (y == "yes"), kind="stable"))
    with pytest.raises(ValueError, match="separates the classes"):
        certify(ThresholdSCM().fit(X.assign(id=batches), y), X.assign(id=batches), y)
    X = X.assign(id=X.index)
    assert certify(ThresholdSCM().fit(X, y), X, y).upper > 0.45


@pytest.mark.parametrize("issue", [certify, certify_rates, certify_metrics, evidence_of])
def test_every_call_that_issues_a_guarantee_stops(issue):
    X, y = split(SUBJECTS["unnamed"][0])
    model = nearest().fit(X, y)
    with pytest.raises(ValueError, match="independent=True"):
        issue(model, X, y)
    assert issue(model, X, y, independent=True) is not None


def test_a_statement_is_stored_and_shown_among_the_conditions(scbounds):
    table = numbered(visits()).assign(status=lambda t: t.outcome == "yes")
    table.to_csv("t.csv", index=False)
    X, y = split(table)
    model = RuleClassifier(random_state=0).fit(X, y)
    save(model, "m.json", certificate=certify(model, X, y, independent=True, keep="status"))
    with open("m.json", encoding="utf-8") as file:  # noqa: PTH123
        assert json.load(file)["stated"] == {
            "independent": True,
            "keep": ["status"],
            "fresh": False,
        }
    conditions = str(certify(load("m.json", X=X, y=y), X, y)).partition("Assumed, and not")[2]
    verified = scbounds("verify", "m.json", "t.csv", "--label", "outcome")
    for shown in (conditions, verified.out):
        assert "stated that the rows are independent" in shown
        assert "stated that 'status' will be known" in shown


@pytest.mark.parametrize("make", [RuleClassifier, CertifiedThreshold])
def test_a_fit_with_a_target_stops(make):
    X, y = split(SUBJECTS["oversampled"][0])
    model = make(max_miss_rate=0.1, random_state=0)
    with pytest.raises(ValueError, match="resample inside the model"):
        model.fit(X, y)
    assert not hasattr(model, "guarantee_")
    assert "stated that the rows are independent" in str(
        model.fit(X, y, independent=True).guarantee_
    )


def test_cross_validation_and_searches_run_but_give_no_false_guarantee(tmp_path):
    X, y = split(SUBJECTS["oversampled"][0].sample(frac=1, random_state=0))
    model = CertifiedThreshold(LogisticRegression(), max_miss_rate=0.2, random_state=0)
    folds = cross_validate(model, X, y, cv=2, return_estimator=True, error_score="raise")
    search = GridSearchCV(model, {"size": [0.3, 0.5]}, cv=2, error_score="raise").fit(X, y)
    for fitted in (folds["estimator"][0], search.best_estimator_):
        with pytest.raises(ValueError, match="copies of others"):
            print(fitted.guarantee_)
        with pytest.raises(ValueError, match="copies of others"):
            save(fitted, tmp_path / "m.json")


def test_a_frozen_scorer_needs_rows_that_are_stated_to_be_fresh():
    (X, y), (new_X, new_y) = split(noise()), split(noise(seed=1))
    forest = FrozenEstimator(RandomForestClassifier(10, random_state=0).fit(X, y))
    model = CertifiedThreshold(forest, max_miss_rate=0.05, random_state=0)
    with pytest.raises(ValueError, match="fresh=True"):
        model.fit(X, y)
    guarantee = model.fit(new_X, new_y, fresh=True).guarantee_
    assert guarantee.false_alarm_rate > 0.9
    assert "fitted and tuned on none of these rows" in str(guarantee)


@pytest.mark.parametrize("labels", [("ill", "well"), (1, 2), ("Yes", "no")])
def test_a_target_a_cost_or_a_sensitivity_needs_the_positive_class(labels):
    X, _ = split(noise())
    y = np.where(X.a > 0.5, *labels)
    for model in (RuleClassifier(max_miss_rate=0.1), RuleClassifier(miss_cost=3)):
        with pytest.raises(ValueError, match=f"positive={labels[0]!r}"):
            model.fit(X, y)
        model.set_params(positive=labels[0], random_state=0).fit(X, y)
        assert (model.predict(X)[y == labels[0]] == labels[0]).mean() > 0.9
    with pytest.raises(ValueError, match="positive="):
        certify_holdout(y, y)
    assert len(certify_holdout(y, y, metrics=["error", "recall"])) == 3


def test_indexes_in_different_orders_stop_and_both_cures_work():
    X, y = split(noise())
    y, shuffled = X.a > 0, X.sample(frac=1, random_state=0)
    predicted = shuffled.a > 0
    for call in (
        lambda: ThresholdSCM().fit(shuffled, y),
        lambda: nearest().fit(X, y, pd.Series(shuffled.index, shuffled.index)),
        lambda: certify_holdout(y, predicted),
        lambda: compare_holdout(y, y, predicted),
    ):
        with pytest.raises(ValueError, match=r"different orders.*\.loc\[.*to_numpy"):
            call()
    assert certify_holdout(y, predicted.loc[y.index]).estimate[0] == 0
    assert certify_holdout(y, predicted.to_numpy()).estimate[0] > 0.4
    assert ThresholdSCM().fit(shuffled, y.loc[shuffled.index]).score(X, y) == 1


def clinic(seed):
    rng = np.random.default_rng(seed)
    pain = rng.choice(["None", "Mild", "Severe", None], 300, p=[0.2, 0.35, 0.35, 0.1])
    X = pd.DataFrame({"dose": rng.gamma(5, size=300), "pain": pain, "unread": rng.normal(size=300)})
    return X, (X.dose > 6) | (X.pain == "None")


DRIFTS = {
    "larger units": (lambda X: X.assign(dose=X.dose * 1000), "Check the units"),
    "smaller units": (lambda X: X.assign(dose=X.dose / 1000), "Check the units"),
    "emptied": (lambda X: X.assign(dose=np.nan), "far more cells are missing"),
    "None as a gap": (lambda X: X.assign(pain=X.pain.mask(X.pain == "None")), "keep_default_na"),
    "recoded": (lambda X: X.assign(pain=X.pain.str[0] + "!"), "does not know"),
}


@pytest.mark.parametrize(("change", "finding"), DRIFTS.values(), ids=DRIFTS)
def test_drift_stops_a_prediction_but_not_a_score(change, finding):
    (X, y), (new, truth) = clinic(0), clinic(1)
    model = ThresholdSCM().fit(X, y)
    for ask in (
        model.predict,
        model.decision_function,
        model.explain,
        make_pipeline(model).predict,
    ):
        with pytest.raises(ValueError, match=f"{finding}.*on_drift='ignore'"):
            ask(change(new))
    accuracy = np.mean(model.predict(change(new), on_drift="ignore") == truth)
    assert accuracy == model.score(change(new), truth) < 0.9


def test_unread_columns_rare_categories_and_folds_do_not_stop_a_prediction():
    (X, y), (new, truth) = clinic(0), clinic(1)
    model, new.loc[0, "pain"] = ThresholdSCM().fit(X, y), "Extreme"
    assert np.mean(model.predict(new.assign(unread=1e9)) == truth) > 0.97
    ranked = X.sort_values("dose")
    assert len(cross_val_predict(model, ranked, y.loc[ranked.index], cv=KFold(2))) == len(X)


def test_sound_tables_pass():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.integers(0, 40, (120, 300))).add_prefix("x")
    wide = wide.mask(rng.random(wide.shape) < 0.1).copy().assign(outcome=rng.integers(0, 2, 120))
    strong = noise().assign(a=lambda t: t.a.round(1), outcome=lambda t: t.a > 0.3)
    for table in (wide, strong, noise().sort_values("outcome"), noise().sort_values("a")):
        X, y = split(table)
        assert certify(ThresholdSCM().fit(X, y), X, y).m == len(y)


def test_no_bundled_set_is_stopped():
    paths = [
        p for p in (files("scbounds.study.datasets") / "bundled").iterdir() if p.suffix == ".csv"
    ]
    assert len(paths) >= 9
    for path in paths:
        X = pd.read_csv(path)
        y = X.pop("label")
        assert certify(ThresholdSCM().fit(X, y), X, y).m == len(y)


def test_weights_are_refused_with_the_reason():
    X, y = split(noise())
    for model in (ThresholdSCM(), RuleClassifier()):
        with pytest.raises(TypeError, match=r"counts every row alike.*miss_cost"):
            model.fit(X, y, sample_weight=np.ones(len(y)))


def test_verify_withdraws_a_certificate_whose_table_shows_a_hazard(scbounds):
    table = numbered(visits(spread=3))
    table.to_csv("t.csv", index=False)
    X, y = split(table.drop(columns="eid"))
    model = RuleClassifier(random_state=0).fit(X, y)
    save(model, "m.json", certificate=certify(model, X, y))
    command = ["verify", "m.json", "t.csv", "--label", "outcome"]
    refused = scbounds(*command)
    assert (refused.status, "fit the model again" in refused.out) == (1, True)
    assert "stated that the rows are independent" in scbounds(*command, "--independent").out
