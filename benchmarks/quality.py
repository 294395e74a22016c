"""How tight the extensions are: quality.py thresholds|rules [FILE ...]. Prints a table.

By default it takes the nine bundled sets. A FILE is a CSV table whose classes are in `label`.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from scbounds import (
    CertifiedThreshold,
    GuaranteeWarning,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    TableEncoder,
    ThresholdSCM,
    certify,
)
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.prepare import read_bundled
from scbounds.utils.errors import UnsuitableSampleError

HERE = Path(__file__).parent
SPLITS, TARGET = 10, 0.1


def halves(files: list[str]) -> Iterator[tuple[str, int, Any, Any, Any, Any]]:
    """Each set's training and test halves. The smaller class is 1."""
    tables = {Path(file).name.partition(".")[0]: pd.read_csv(file) for file in files}
    for name in () if files else (name for name in CATALOGUE if CATALOGUE[name].bundled):
        table = read_bundled(name)
        tables[name] = pd.DataFrame(table.X).add_prefix("x").assign(label=table.y)
    for name, frame in tables.items():
        y = (frame.label == frame.label.value_counts().idxmin()).to_numpy(int)
        for split in range(SPLITS):
            train, test = np.array_split(np.random.default_rng(split).permutation(len(y)), 2)
            X = frame.drop(columns="label")
            yield name, split, X.iloc[train], y[train], X.iloc[test], y[test]


def false_alarms(model: Any, X: Any, y: Any, X_test: Any, y_test: Any) -> float:
    try:
        return float(model.fit(X, y).predict(X_test)[y_test == 0].mean())
    except UnsuitableSampleError:
        return 1.0


def thresholds(files: list[str]) -> pd.DataFrame:
    """False alarms on test rows with at most a tenth missed. A refusal counts as 1."""
    records, problems = [], []
    for name, split, X, y, X_test, y_test in halves(files):
        half, encode = len(y) // 2, TableEncoder().fit(X[: len(y) // 2]).transform
        forest = RandomForestClassifier(random_state=split).fit(encode(X[:half]), y[:half])
        held, tested = encode(X[half:]), encode(X_test)
        scores = [forest.predict_proba(rows)[:, 1].tolist() for rows in (held, tested[y_test == 0])]
        problems.append([*scores, y[half:].tolist()])
        exact = CertifiedThreshold(FrozenEstimator(forest), max_miss_rate=TARGET)
        ours = CertifiedThreshold(max_miss_rate=TARGET, random_state=split)
        records.append(
            {
                "Data set": name,
                "Exact threshold, same forest": false_alarms(exact, held, y[half:], tested, y_test),
                "`CertifiedThreshold`": false_alarms(ours, X, y, X_test, y_test),
            }
        )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scores.json").write_text(json.dumps(problems))
        command = [HERE / ".venv/bin/python", HERE / "peer_thresholds.py", f"{folder}/scores.json"]
        peer = pd.DataFrame(json.loads(subprocess.check_output([*command, str(TARGET)])))
    table = peer.join(pd.DataFrame(records)).groupby("Data set", sort=False).mean()
    table.loc["mean"] = table.mean()
    table.loc["ratio"] = table.loc["mean"] / table.loc["mean"].iloc[1]
    return table


def rules(files: list[str]) -> pd.DataFrame:
    """Certificates, in geometric mean over splits."""
    records = []
    for name, split, X, y, _, _ in halves(files):
        tree = make_pipeline(TableEncoder(), DecisionTreeClassifier(max_leaf_nodes=8))
        models = {
            "SCM of balls": PilotPipeline(TableEncoder(), SetCoveringMachine(), random_state=split),
            "Hold-out tree": Subsampling(tree, n_estimators=1, voting="best", random_state=split),
            "`ThresholdSCM`": ThresholdSCM(),
            "`RuleClassifier`": RuleClassifier(random_state=split),
        }
        logs = {label: np.log(certify(m.fit(X, y), X, y).upper) for label, m in models.items()}
        records.append({"Data set": name} | logs)
    table = pd.DataFrame(records).groupby("Data set", sort=False).mean()
    table.loc["geometric mean"] = table.mean()
    return np.exp(table)


if __name__ == "__main__":
    warnings.simplefilter("ignore", GuaranteeWarning)
    found = {"thresholds": thresholds, "rules": rules}[sys.argv[1]](sys.argv[2:])
    print("\n| Data set |", " | ".join(found.columns), "|\n| :-- |" + " --: |" * found.shape[1])
    for label, row in found.iterrows():
        print(f"| {label} |", " | ".join(f"{value:.3f}" for value in row), "|")
