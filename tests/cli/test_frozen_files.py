"""The model files that users already have must load, predict alike and verify for good."""

import json
from pathlib import Path

import pandas as pd
import pytest

from scbounds import certify, load

FIRST = Path(__file__).with_name("version_1")
EVERY = FIRST / "every_learner"
EXPECTED = json.loads((EVERY / "expected.json").read_text())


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


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_of_an_untidy_table_verifies_and_predicts(scbounds, name):
    model, expected = EVERY / f"{name}.json", EXPECTED[name]
    said = scbounds("verify", model, EVERY / expected["table"], "--json", *expected["verify"]).json
    assert (said["differences"], said["upper"]) == ([], pytest.approx(expected["upper"], rel=1e-10))
    for part in ("table", "new"):
        if labels := expected[f"on_{part}"]:
            assert initials(scbounds("predict", model, EVERY / expected[part])) == labels


def test_a_file_with_three_classes_predicts_and_certifies_from_python():
    table = pd.read_csv(EVERY / "table.csv", keep_default_na=False, na_values={"glucose": ["None"]})
    table = table[table.Outcome != "None"]
    X, model = table.iloc[:, 1:-2], load(EVERY / "python_three_classes.json")
    expected = json.loads((EVERY / "three_classes.expected.json").read_text())
    assert "".join(label[0] for label in model.predict(X)) == expected["predicted"]
    assert certify(model, X, table.pain).upper == pytest.approx(expected["upper"], rel=1e-10)
