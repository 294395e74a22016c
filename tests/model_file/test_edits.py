"""Each single-field edit of a model file fails to verify, unless the field claims nothing."""

import json
import re
from functools import reduce
from operator import getitem
from pathlib import Path

import pandas as pd
import pytest
from patient_tables import command_line, patients, with_column, write

from scbounds import (
    CertifiedClassifier,
    PilotPipeline,
    SetCoveringMachine,
    TableEncoder,
    certify,
    certify_metrics,
    certify_rates,
    save,
)
from scbounds.learners.registry import OFFERED

CLAIM_NOTHING = {
    r"libraries\.[\w-]+": "It only helps to explain a difference.",
    r"learner\.members": "How many rounds the search ran.",
    r"table\.drop": "A dropped column may be withheld, so any name may stand there.",
    r"table\.(independent|keep)": "It overrules a hazard, and verify prints it.",
    r"stated\.(fresh|independent|keep)": "They are the user's word, and verify prints them.",
    r"table\.unlabelled": "Such rows may have been removed from the table. The larger count shows.",
}
# From Python, options are the user's own, and these never reach a voter or its prior.
ONLY_STEER_THE_SEARCH = r"learner\.options\.(max_rules|memory_mb|model_type|n_jobs|penalty|prune)"
FITS = [["--learner", name] for name in OFFERED] + [
    ["--max-miss-rate", "0.3", "--by", "smoker", "--intervals"],
    ["--learner", "rules", "--max-false-alarm-rate", "0.3", "--metrics", "auc,ppv"],
    ["--max-error-rate", "0.4"],
    ["--learner", "rules", "--group", "id", "--miss-cost", "2", "--numeric", "age"],
]


@pytest.fixture
def scbounds(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "table.csv", patients())
    write(tmp_path / "visits.csv", with_column(patients(), "id", lambda t: str(t % 60)))
    return command_line(capsys)


def fields(value, where=()):
    """Each kind of field once: of a list, its first entry stands for all."""
    if isinstance(value, dict) and value:
        return [leaf for name in value for leaf in fields(value[name], (*where, name))]
    if isinstance(value, list) and value:
        return fields(value[0], (*where, 0))
    return [where]


def edits(value):
    """Another value of the same type, and null."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1 if isinstance(value, int) else value * 0.9 + 0.0123]
    if isinstance(value, str):
        return [{".": ",", "usual": "exact", "own cells": "usual"}.get(value, f"{value}x")]
    return [["x"]] if isinstance(value, list) else [{"x": 1}] if value == {} else [1, "x"]


def verifying_edits(verify, seen):
    """The fields of model.json that can be edited with no effect on `verify`."""
    text = Path("model.json").read_text()
    assert verify().status == 0
    record = json.loads(text)
    kind = (record["posterior"]["scheme"], bool(record["learner"]["facts"]))
    for where in fields(record):
        name = ".".join(part for part in where if isinstance(part, str))
        # Learners share most fields, and differ in their voters.
        key = (name, kind if where[0] in ("posterior", "predictor") else None)
        if key in seen:
            continue
        seen.add(key)
        for value in edits(reduce(getitem, where, record)):
            edited = json.loads(text)
            reduce(getitem, where[:-1], edited)[where[-1]] = value
            Path("model.json").write_text(json.dumps(edited))
            if verify().status == 0:
                yield name


def unexplained(names, *patterns):
    return sorted({name for name in names if not any(re.fullmatch(p, name) for p in patterns)})


@pytest.mark.slow
def test_no_edit_of_a_file_from_fit_verifies(scbounds):
    seen, passing = set(), []
    for flags in FITS:
        table = "visits.csv" if "--group" in flags else "table.csv"
        common = ["--label", "outcome", "--out", "model.json", "--seed", 1]
        assert scbounds("fit", table, *common, *flags).status == 0
        passing += verifying_edits(lambda t=table: scbounds("verify", "model.json", t), seen)
    assert len(seen) > 250
    assert not unexplained(passing, *CLAIM_NOTHING), unexplained(passing, *CLAIM_NOTHING)
    assert [p for p in CLAIM_NOTHING if not any(re.fullmatch(p, name) for name in passing)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        PilotPipeline(TableEncoder(), SetCoveringMachine(), random_state=0),
        CertifiedClassifier(random_state=0),
    ],
)
def test_no_edit_of_a_file_from_python_verifies(scbounds, model):
    table = pd.read_csv("table.csv")
    X, y = table.drop(columns="outcome"), table.outcome
    model.fit(X, y)
    claims = {"certificate": certify(model, X, y), "rates": certify_rates(model, X, y)}
    save(model, "model.json", **claims, metrics=certify_metrics(model, X, y))
    flags = ("verify", "model.json", "table.csv", "--label", "outcome")
    passing = verifying_edits(lambda: scbounds(*flags), set())
    assert unexplained(passing, *CLAIM_NOTHING, ONLY_STEER_THE_SEARCH) == []
