"""`predict` leaves out the libraries that a stored model does not need, and answers alike."""

import subprocess
import sys

import pandas as pd
from patient_tables import patients, write

from scbounds import RuleClassifier, load, save

PROGRAM = """
import sys
from scbounds.cli.main import run
for flags in ("certified", "rules --explain", "saved"):
    name, *more = flags.split()
    assert run(["predict", f"{name}.json", "new.csv", "--scores", "--out", name, *more]) == 0
print(sorted({"sklearn", "scipy.stats", "scipy.optimize", "chardet"} & sys.modules.keys()))
"""


def test_predict_imports_no_scikit_learn_for_the_default_and_the_rules(fit, scbounds, tmp_path):
    for name in ("certified", "rules"):
        assert fit("--learner", name, "--out", f"{name}.json").status == 0
    # A file from Python names no label, so `predict` tries the spare column as one.
    table = pd.read_csv("table.csv")
    save(RuleClassifier(random_state=0).fit(table, table.pop("outcome")), "saved.json")
    new = pd.read_csv(write(tmp_path / "new.csv", patients(100, seed=1))).drop(columns="outcome")
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True) == "[]\n"
    for name in ("certified", "rules", "saved"):
        found, model = pd.read_csv(name), load(f"{name}.json")
        assert found.prediction.tolist() == model.predict(new).tolist()
    assert pd.read_csv("rules").rule.tolist() == load("rules.json").explain(new).tolist()
