"""Every rate in the table of metrics, from its counts to the command line."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import command_line, patients, write
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression

from scbounds import CertifiedThreshold, certify_holdout, certify_metrics, check_guarantees
from scbounds.guarantees.metrics import METRICS, Metric, predicted_as_class

# 32 true negatives, 8 false positives, 6 false negatives and 54 true positives.
Y, PREDICTED = np.repeat([0, 0, 1, 1], [32, 8, 6, 54]), np.repeat([0, 1, 0, 1], [32, 8, 6, 54])
# Each rate on those rows. For a rate of each class, that of the class 1.
EXPECTED = {
    "error": 14 / 100,
    "sensitivity": 54 / 60,
    "specificity": 32 / 40,
    "ppv": 54 / 62,
    "npv": 32 / 38,
    "recall": 54 / 60,
    "precision": 54 / 62,
    "added": 62 / 100,
}
# A row that no other code can know of, as a newly added one would be.
ADDED = Metric("added", "share flagged", bound="upper", bad=predicted_as_class, about="positive")
RATES = [name for name, metric in METRICS.items() if metric.kind == "rate"]
every_rate = pytest.mark.parametrize("name", [*RATES, ADDED.name])


@pytest.fixture(autouse=True)
def _with_the_added_row(monkeypatch):
    monkeypatch.setitem(METRICS, ADDED.name, ADDED)


@every_rate
def test_a_rate_gets_the_bound_and_the_interval_of_clopper_and_pearson(name):
    table = certify_holdout(Y, PREDICTED, metrics=[name], delta=0.1, intervals=True)
    row, level = table.iloc[-1], 0.1 / len(table)
    assert name in EXPECTED, "Work out the new metric's value, and add it to EXPECTED."
    assert row.estimate == pytest.approx(EXPECTED[name])
    count = round(row.estimate * row.rows)
    below, above = beta(count, row.rows - count + 1), beta(count + 1, row.rows - count)
    bound = above.isf(level) if METRICS[name].is_upper else below.ppf(level)
    assert (row.bound, row.low, row.high) == pytest.approx(
        (bound, below.ppf(0.05), above.isf(0.05))
    )


@every_rate
def test_the_filters_judge_each_row_on_its_own(name):
    for picks in (METRICS[name].among, METRICS[name].bad):
        alone = [picks(Y[[row]], PREDICTED[[row]], 1)[0] for row in range(len(Y))]
        assert picks(Y, PREDICTED, 1).tolist() == alone


@every_rate
def test_a_rate_is_fitted_shown_verified_and_checked(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scbounds, words = command_line(capsys), METRICS[name].words
    write(Path("old.csv"), patients(120))
    write(Path("new.csv"), patients(120, seed=1))
    flags = "--label outcome --learner scm --seed 1 --out model.json --report page.html"
    fitted = scbounds("fit", "old.csv", *flags.split(), "--metrics", name, "--intervals")
    assert words in fitted.out.partition("Metrics")[2]
    assert f"<td>{words}" in Path("page.html").read_text()
    assert scbounds("verify", "model.json", "old.csv").status == 0
    for flags in ([], ["--monitor"]):
        last = scbounds("check", "model.json", "new.csv", "--json", *flags).json["tests"][-1]
        assert (last["measure"].split()[0], last["tested"]) == (name, True)


@pytest.mark.parametrize("monitor", [False, True])
def test_new_rows_contradict_an_added_rate_only_on_the_side_of_its_bound(monitor):
    table = certify_holdout(Y, PREDICTED, metrics=["added"])
    for flagged, contradicted in ((97, True), (20, False)):
        predicted = np.random.default_rng(0).permutation(
            np.repeat([1, 0], [flagged, 100 - flagged])
        )
        found = check_guarantees(table, Y, predicted, monitor=monitor)
        assert (found.estimate[0], found.contradicted[0]) == (flagged / 100, contradicted)


def test_an_added_rate_pays_for_the_row_of_a_threshold():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    X = rng.normal(2 * y)[:, None]
    model = CertifiedThreshold(LogisticRegression(), max_miss_rate=0.2, random_state=0).fit(X, y)
    (row,) = certify_metrics(model, X, y, metrics=["added"]).itertuples()
    # The threshold's own row is flagged, and is left out.
    flagged, rows = round(row.estimate * row.rows) - 1, row.rows - 1
    assert row.bound == pytest.approx(beta.isf(0.05 / row.rows, flagged + 1, rows - flagged))


def test_a_guarantee_on_a_class_that_the_new_rows_lack_is_not_tested():
    y = pd.Series([*"abc"] * 30)
    table = certify_holdout(y, y, metrics=["recall"])
    found = check_guarantees(table, y[y != "c"], y[y != "c"], partial=True)
    assert found.tested.tolist() == [True, True, False]
    assert math.isnan(found.estimate[2])


def test_the_manual_lists_each_metric():
    page = (Path(__file__).parents[2] / "docs/cli.md").read_text("utf-8")
    assert [name for name in METRICS if f"`{name}`" not in page] == ["added"]
