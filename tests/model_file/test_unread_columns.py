"""A model file keeps nothing of the columns that its model does not read."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import command_line

from scbounds import RuleClassifier, ThresholdSCM, certify, load, save

RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "town": RNG.choice(["Ashby", "Brill", "Corfe"], 200),
        "pay": RNG.choice([31415.5, 27182.5], 200),
        "smoker": RNG.choice(["daily", "never"], 200),
    }
)
Y = np.where((X.smoker == "daily") != (RNG.random(200) < 0.03), "yes", "no")


def kept(path):
    text = Path(path).read_text().lower()
    return [word for word in ("ashby", "brill", "corfe", "31415", "27182", "daily") if word in text]


@pytest.mark.parametrize("learner", ["rules", "threshold_scm"])
def test_from_the_command_line(learner, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.assign(outcome=Y).to_csv("table.csv", index=False)
    scbounds, flags = command_line(capsys), ["--label", "outcome", "--seed", 1, "--independent"]
    assert scbounds("fit", "table.csv", *flags, "--learner", learner, "--out", "m.json").status == 0
    assert kept("m.json") == ["daily"]
    assert scbounds("verify", "m.json", "table.csv").status == 0
    done = scbounds("predict", "m.json", "table.csv")
    assert (done.status, "town" in done.err, "pay" in done.err) == (0, False, False)


@pytest.mark.parametrize("model", [RuleClassifier(random_state=0), ThresholdSCM()])
def test_from_python(model, tmp_path):
    save(model.fit(X, Y), tmp_path / "m.json", certificate=certify(model, X, Y))
    assert kept(tmp_path / "m.json") == ["daily"]
    assert load(tmp_path / "m.json", X=X, y=Y).score(X, Y) > 0.9
