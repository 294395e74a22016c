"""Pick-to-Learn, and RCE networks of three classes, on the command line."""

import json
from pathlib import Path

import pytest
from patient_tables import patients

from scbounds.bounds.preferent import campi_garatti


def three_classes():
    header, *rows = patients()
    return [header, *([*row[:-1], "old" if int(row[0]) > 66 else row[-1]] for row in rows)]


def test_fit_certifies_the_error_of_a_picked_model_and_nothing_else(fit):
    said = fit("--learner", "pick_svm", "--json").json
    picks, saved = said["picks"], json.loads(Path("model.json").read_text())
    assert said["upper"] == campi_garatti(picks["picked"] + picks["still_wrong"], 90 - 45)
    assert (picks["start"], saved["rates"], saved["metrics"]) == (45, None, None)
    refused = fit("--learner", "pick_svm", "--by", "smoker")
    assert (refused.status, "takes no --by" in refused.err) == (2, True)


@pytest.mark.parametrize("learner", ["pick_svm", "rce", "bagged_rce", "boosted_rce"])
def test_three_classes_are_fitted_verified_and_predicted(fit, scbounds, learner):
    assert fit("--learner", learner, rows=three_classes()).status == 0
    assert scbounds("verify", "model.json", "table.csv").status == 0
    header, *rows = scbounds("predict", "model.json", "table.csv", "--scores").rows
    assert {row[header.index("prediction")] for row in rows} == {"yes", "no", "old"}
