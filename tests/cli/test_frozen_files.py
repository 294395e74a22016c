"""The model files that users already have must load, predict alike and verify for good."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from scbounds import Boosting, certify, load, save

FIRST = Path(__file__).with_name("version_1")
EVERY = FIRST / "every_learner"
SECOND = FIRST.with_name("version_2")
KINDS = SECOND / "every_kind"
THIRD = FIRST.with_name("version_3")
FROZEN = [
    pytest.param(folder, name, expected, id=f"{folder.name}/{name}")
    for folder in (EVERY, SECOND, KINDS, THIRD)
    for name, expected in json.loads((folder / "expected.json").read_text()).items()
]


# Their certificates are withdrawn: a column's type came from rows that test a voter.
WITHDRAWN = {
    "every_kind/rare_certified": "column 'lab1' is empty on a voter's own rows",
    "every_kind/rare_scm": "column 'lab2' is empty on a voter's own rows",
}


def initials(result):
    header, *rows = result.rows
    return "".join(row[header.index("prediction")][0] for row in rows)


@pytest.mark.parametrize(
    ("name", "labels"), json.loads((FIRST / "predictions.json").read_text()).items()
)
def test_a_file_of_a_plain_table_verifies_and_predicts(scbounds, name, labels):
    model, table = FIRST / f"{name}.json", FIRST / "synthetic.csv"
    assert scbounds("verify", model, table).status == 0
    assert initials(scbounds("predict", model, table)) == labels


@pytest.mark.parametrize(("folder", "name", "expected"), FROZEN)
def test_a_file_of_an_untidy_table_verifies_and_predicts(scbounds, folder, name, expected):
    model = folder / f"{name}.json"
    said = scbounds("verify", model, folder / expected["table"], "--json", *expected["verify"]).json
    if cause := WITHDRAWN.get(f"{folder.name}/{name}"):
        assert (said["verified"], cause in said["differences"][0]) == (False, True)
    else:
        assert said["differences"] == []
        assert said["upper"] == pytest.approx(expected["upper"], rel=1e-10)
    for part in ("table", "new"):
        if labels := expected[f"on_{part}"]:
            assert initials(scbounds("predict", model, folder / expected[part])) == labels


def test_a_file_with_three_classes_predicts_and_certifies_from_python():
    table = pd.read_csv(EVERY / "table.csv", keep_default_na=False, na_values={"glucose": ["None"]})
    table = table[table.Outcome != "None"]
    X, model = table.iloc[:, 1:-2], load(EVERY / "python_three_classes.json")
    expected = json.loads((EVERY / "three_classes.expected.json").read_text())
    assert "".join(label[0] for label in model.predict(X)) == expected["predicted"]
    assert certify(model, X, table.pain).upper == pytest.approx(expected["upper"], rel=1e-10)


def test_a_file_around_an_estimator_of_the_user_is_rebuilt_and_verified():
    table = pd.read_csv(SECOND / "small.csv")
    X, y = table[["age", "marker"]], table.outcome
    model = load(SECOND / "python_own.json", estimator=NearestCentroid(), X=X, y=y)
    assert certify(model, X, y).upper == pytest.approx(0.17353654234840496, rel=1e-10)


def test_an_old_file_that_learned_from_row_names_predicts_and_is_not_verified(scbounds):
    model, table = FIRST / "unsafe/row_names.json", FIRST / "unsafe/row_names.csv"
    done = scbounds("verify", model, table, "--json")
    assert done.status == 1
    assert re.search(r"fit the model again.*row number", done.json["differences"][0])
    assert len(set(initials(scbounds("predict", model, table)))) == 2


@pytest.mark.parametrize("name", ["python_encoder", "python_text"])
def test_an_old_model_that_is_saved_again_reads_tables_as_it_did(scbounds, name):
    save(load(EVERY / f"{name}.json"), "again.json")
    expected = json.loads((EVERY / "expected.json").read_text())[name]
    assert initials(scbounds("predict", "again.json", EVERY / "new.csv")) == expected["on_new"]


def frozen_scorer():
    rows = pd.DataFrame({"a": [-1.0, 1.0], "b": [-1.0, 1.0]})
    return FrozenEstimator(LogisticRegression().fit(rows, ["down", "up"]))


@pytest.mark.parametrize(
    ("name", "estimator"),
    [
        ("python_forest", None),
        ("python_own_target", LogisticRegression()),
        ("python_frozen", frozen_scorer()),
    ],
)
def test_voters_that_a_file_cannot_hold_are_fitted_again_alike(name, estimator):
    table = pd.read_csv(EVERY / "numbers.csv")
    X, y = table[["a", "b"]], table.label
    model = load(KINDS / f"{name}.json", estimator=estimator, X=X, y=y)
    expected = json.loads((KINDS / "own.expected.json").read_text())[name]
    assert "".join(label[0] for label in model.predict(X)) == expected["on_table"]
    assert certify(model, X, y).upper == pytest.approx(expected["upper"], rel=1e-10)


def test_a_model_of_version_1_that_version_2_saved_again_predicts_alike(scbounds):
    expected = json.loads((KINDS / "own.expected.json").read_text())["python_from_version_1"]
    found = scbounds("predict", KINDS / "python_from_version_1.json", EVERY / "new_numbers.csv")
    assert initials(found) == expected["on_new"]


def by_dtype():
    columns = make_column_transformer(
        (SimpleImputer(), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(columns, LogisticRegression(max_iter=1000))


@pytest.mark.parametrize(
    ("name", "estimator", "file"),
    [
        ("python_forest", None, "numbers.csv"),
        ("python_own_pipeline", by_dtype(), "table.csv"),
        ("python_own_target", LogisticRegression(), "numbers.csv"),
        ("python_frozen", frozen_scorer(), "numbers.csv"),
        ("python_own_pick", by_dtype(), "table.csv"),
        ("python_whole_vote", Boosting(n_estimators=5), "numbers.csv"),
    ],
)
def test_estimators_in_files_of_version_3_are_fitted_again_alike(name, estimator, file):
    table = pd.read_csv(THIRD / file)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    model = load(THIRD / f"{name}.json", estimator=estimator, X=X, y=y)
    expected = json.loads((THIRD / "own.expected.json").read_text())[name]
    assert "".join(label[0] for label in model.predict(X)) == expected["on_table"]
    assert certify(model, X, y).upper == pytest.approx(expected["upper"], rel=1e-10)
