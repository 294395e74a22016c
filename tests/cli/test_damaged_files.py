"""Whatever a file holds, the outcome is a result or one line with status 2."""

import copy
import json
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from patient_tables import as_text, patients

QUICK = settings(max_examples=80, suppress_health_check=list(HealthCheck))
ODD = st.sampled_from(
    [None, True, -1, 0, 2, 10**6, 10**30, 0.5, -1e308, "", "x", [], [[]], [0, 0], [[1.5]], {}]
)


def places(value, path=()):
    """Every field, and the first and last entry of each list."""
    yield path
    if isinstance(value, dict):
        for name in value:
            yield from places(value[name], (*path, name))
    elif isinstance(value, list) and value:
        for at in {0, len(value) - 1}:
            yield from places(value[at], (*path, at))


def holder(record, path):
    for step in path[:-1]:
        record = record[step]
    return record


def stored():
    return json.loads(Path("model.json").read_text())


def predict(scbounds, record):
    Path("bad.json").write_text(json.dumps(record))
    return scbounds("predict", "bad.json", "table.csv")


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["certified", "scm", "rce", "svc", "dlm", "gibbs_scm"])
@pytest.mark.long
def test_a_changed_model_file_never_gives_a_traceback(fit, scbounds, learner):
    assert fit("--learner", learner).status == 0
    whole = stored()

    @QUICK
    @given(st.sampled_from(list(places(whole))[1:]), ODD, st.booleans())
    def check(path, value, remove):
        record = copy.deepcopy(whole)
        holder(record, path)[path[-1]] = value
        if remove:
            del holder(record, path)[path[-1]]
        result = predict(scbounds, record)
        assert result.status == 0 or result.is_mistake()
        result = scbounds("verify", "bad.json", "table.csv", "--json")
        assert result.is_mistake() or result.status in (0, 1)
        if result.status == 0 and path[0] != "certificate":
            assert result.json["upper"] == whole["certificate"]["upper"]

    check()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["csv", "csv.gz", "xlsx", "parquet", "dta", "arff"])
@pytest.mark.long
def test_a_changed_table_never_gives_a_traceback(fit, scbounds, kind):
    fit("--learner", "scm")
    table, path = pd.read_csv("table.csv").head(40), Path(f"t.{kind}")
    if kind == "arff":
        head = "@relation t\n@attribute age numeric\n@attribute glucose numeric\n"
        head += "@attribute smoker {never}\n@attribute outcome {no,yes}\n@data\n"
        path.write_text(head + as_text([*row[:1], 5, "never", row[3]] for row in patients(20)[1:]))
    else:
        writers = {"xlsx": table.to_excel, "parquet": table.to_parquet, "dta": table.to_stata}
        writers.get(kind, table.to_csv)(path)
    whole = path.read_bytes()
    pieces = st.binary(max_size=3) | st.sampled_from([b'"', b",", b"\n", b"'", b"1e999", b"\xff"])

    @QUICK
    @given(st.lists(st.tuples(st.integers(0, len(whole)), pieces, st.integers(0, 3)), max_size=3))
    def check(edits):
        data = whole
        for at, piece, cut in edits:
            data = data[:at] + piece + data[at + cut :]
        path.write_bytes(data)
        for command in (
            ("predict", "model.json", path),
            ("fit", path, "--label", "outcome", "--learner", "scm", "--out", "m.json", "--seed", 0),
        ):
            result = scbounds(*command)
            assert result.status == 0 or result.is_mistake()

    check()


@pytest.mark.parametrize(
    "classes",
    ["[" * 500 + "]" * 500, f"[0, {'9' * 5000}]", json.dumps(list(map(str, range(20_000))))],
    ids=["deep", "huge", "many"],
)
def test_odd_labels_are_one_line(fit, scbounds, classes):
    fit()
    text = json.dumps(stored() | {"classes": "HERE"})
    Path("bad.json").write_text(text.replace('"HERE"', classes))
    for command in ("predict", "verify"):
        assert scbounds(command, "bad.json", "table.csv").is_mistake("bad.json")


@pytest.mark.parametrize("part", ["learner", "posterior", "predictor", "certificate", "table"])
def test_a_surplus_entry_is_refused(fit, scbounds, part):
    fit("--learner", "scm")
    record = stored()
    record[part]["extra"] = 1
    assert predict(scbounds, record).is_mistake("extra")


def test_a_row_that_is_named_often_is_not_expanded(fit, scbounds):
    fit("--learner", "svc")
    record = stored()
    predictor = record["predictor"]
    predictor["rows"] = [[0.0] * len(predictor["rows"][0])]
    predictor["voters"] = [predictor["voters"][0] | {"rows": [0] * 50_000}] * 3
    tracemalloc.start()
    result, peak = predict(scbounds, record), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.is_mistake("predictor")
    assert peak < 50_000_000
