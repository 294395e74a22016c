"""A stored model whose voter took a column's type from other rows predicts, and is not verified."""

import json
from pathlib import Path

import pandas as pd
import pytest
from patient_tables import command_line
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from scbounds import TableEncoder, certify, load

FOLDER = Path(__file__).parents[1] / "cli/version_3/leaks"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
TABLE = pd.read_csv(FOLDER / "table.csv").astype({"answer": "category"})
CAUSES = {
    "words": "column 'count' has words only on other rows",
    "words_on_pilot_rows": "column 'count' has words only on other rows",
    "spellings": "only other rows kept the spellings of column 'answer' apart",
}


def by_dtype():
    plain = ["number", "bool"]
    columns = make_column_transformer(
        ("passthrough", make_column_selector(dtype_include=plain)),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude=plain)),
    )
    return make_pipeline(columns, LogisticRegression())


def initials(model, name):
    return "".join(label[0] for label in model.predict(TABLE[EXPECTED[name]["columns"]]))


@pytest.mark.parametrize(("name", "cause"), CAUSES.items())
def test_it_predicts_as_it_did_and_gets_no_certificate(name, cause, capsys):
    path, X = FOLDER / f"{name}.json", TABLE[EXPECTED[name]["columns"]]
    assert initials(load(path), name) == EXPECTED[name]["on_table"]
    with pytest.raises(ValueError, match=f"{cause}.*Fit it again"):
        certify(load(path), X, TABLE.outcome)
    with pytest.raises(ValueError, match=cause):
        load(path, X=X, y=TABLE.outcome)
    done = command_line(capsys)(
        "verify", path, FOLDER / "table.csv", "--label", "outcome", "--json"
    )
    assert (done.status, cause in done.json["differences"][0]) == (1, True)


def test_a_users_pipeline_that_read_a_dtype_predicts_and_gets_no_certificate():
    X = TABLE[EXPECTED["dtype"]["columns"]]
    with pytest.warns(UserWarning, match="gives no guarantee"):
        model = load(FOLDER / "dtype.json", estimator=by_dtype(), X=X, y=TABLE.outcome)
    assert len(model.predict(X)) == len(X)
    with pytest.raises(ValueError, match="dtypes that other rows gave, as to 'flag'"):
        certify(model, X, TABLE.outcome)


def test_a_decimal_mark_that_only_another_row_shows_is_found(capsys):
    scbounds, files = command_line(capsys), (FOLDER / "decimal.json", FOLDER / "decimal.csv")
    done = scbounds("verify", *files, "--json")
    assert (done.status, "decimal mark of column 'dose'" in done.json["differences"][0]) == (
        1,
        True,
    )
    assert scbounds("predict", *files).status == 0


def test_columns_that_flags_declared_are_no_leak(capsys):
    done = command_line(capsys)("verify", FOLDER / "sound_flags.json", FOLDER / "table.csv")
    assert done.status == 0


@pytest.mark.parametrize(
    ("name", "estimator"),
    [
        ("sound_categories", by_dtype()),
        ("sound_thresholds", None),
        (
            "sound_encoder",
            make_pipeline(TableEncoder(), LogisticRegression(C=0.01, class_weight="balanced")),
        ),
    ],
)
def test_nor_is_a_type_that_changes_no_voter(name, estimator):
    expected, y = EXPECTED[name], TABLE.outcome
    X = TABLE[expected["columns"]]
    model = load(FOLDER / f"{name}.json", estimator=estimator, X=X, y=y)
    assert initials(model, name) == expected["on_table"]
    assert certify(model, X, y).upper == pytest.approx(expected["upper"], rel=1e-10)
    if "score" in expected:
        assert model.decision_function(X)[0] == pytest.approx(expected["score"])
