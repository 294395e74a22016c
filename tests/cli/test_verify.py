import json
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from patient_tables import changed, patients, with_column, write

from scbounds import CompressedSVC, KernelPerceptron, PACBayesSCM, certify, load, save
from scbounds.core import pilot
from scbounds.core.subsets import Builder
from scbounds.learners import registry
from scbounds.learners.base import options
from scbounds.learners.menu import kernels
from scbounds.tables.files.labelled_rows import read_table
from scbounds.utils.randomness import draw_pilot

ROWS = patients()
VERSION_1 = Path(__file__).with_name("version_1")


@pytest.fixture
def verify(scbounds):
    return lambda *flags: scbounds("verify", "model.json", "table.csv", *flags)


def edit(where, change):
    document = json.loads(Path("model.json").read_text())
    parent = reduce(getitem, where[:-1], document)
    parent[where[-1]] = change(parent[where[-1]])
    Path("model.json").write_text(json.dumps(document))


def fails(result, words):
    return result.status == 1 and "Not verified" in result.out and words in result.out


@pytest.mark.parametrize("learner", registry.OFFERED)
def test_what_fit_writes_verifies(fit, verify, learner):
    upper = fit("--learner", learner, "--json").json["upper"]
    result = verify("--json")
    assert (result.status, result.json["verified"], result.json["upper"]) == (0, True, upper)


EDITS = {
    "bound": ("scm", ("certificate", "upper"), lambda u: u - 1e-6, "certificate.upper"),
    "delta": ("scm", ("certificate", "delta"), lambda d: d / 2, "certificate.upper"),
    "name": ("scm", ("certificate", "bound"), lambda _: "theorem7", "certificate.bound"),
    "weight": ("scm", ("posterior", "weights", 0), lambda w: w / 2, "weights sum to 0.5"),
    "weights": ("boosted_rce", ("posterior", "weights"), lambda w: w[::-1], "certificate."),
    "vote": ("boosted_rce", ("predictor", "voters", 0, "radius"), lambda r: 2 * r, "[0].radius"),
    "index": ("scm", ("posterior", "indices", 0, -1), lambda _: 600, "must be positions from 0"),
    "message": ("scm", ("posterior", "messages", 0, 2, 0), lambda b: 1 - b, "predictor.voters[0]"),
    "float": ("perceptron", ("posterior", "messages", 0, 0), float, "whole numbers and words"),
    "copy": (
        "rce",
        ("posterior",),
        lambda p: p | {k: p[k][:1] * len(p[k]) for k in ("indices", "messages")},
        "twice",
    ),
    "row": ("scm", ("predictor", "rows", 0, 1), lambda x: x + 1e-9, "voters[0].rows[0][1]"),
    "tie": ("rce", ("predictor", "class_shares"), lambda s: s[::-1], "predictor.class_shares"),
    "labels": ("scm", ("classes",), lambda c: c[::-1], "classes"),
    "columns": (
        "scm",
        ("pipelines", 0, "feature_names"),
        lambda n: [n[1], n[0], n[2]],
        "transformer",
    ),
    "scale": (
        "scm",
        ("pipelines", 0, "transformer", "fitted", "columns", 0, "scale"),
        lambda s: 2 * s,
        "columns[0].scale",
    ),
    "seed": ("scm", ("table", "seed"), lambda s: s + 1, "pipelines[0].seed"),
    "prior": ("scm", ("posterior", "constants", "zeta"), lambda _: "geometric", "constants.zeta"),
    "option": ("scm", ("learner", "options", "metric"), lambda _: "manhattan", "options.metric"),
    "float seed": ("perceptron", ("posterior", "constants", "seed"), float, "$.seed"),
    "permutations": (
        "perceptron_vote",
        ("posterior", "constants", "permutations"),
        lambda _: 1,
        "constants.permutations",
    ),
    "rate": ("scm", ("rates", "miss_rate"), lambda r: r - 1e-6, "rates.miss_rate"),
    "menu bound": ("certified", ("certificate", "upper"), lambda u: u - 1e-6, "certificate.upper"),
    "menu number": ("certified", ("posterior", "messages", 0, 0), lambda _: 29, "not on the menu"),
    "menu subset": ("certified", ("posterior", "indices", 0), lambda i: i[1:], "indices[0]"),
    "menu seed": ("certified", ("table", "seed"), lambda s: s + 1, "random_state"),
    "menu cost": ("certified", ("table", "settings", "miss_cost"), lambda _: 2.0, "miss_cost"),
    "threshold": (
        "certified",
        ("predictor", "voters", 0, "model", "costs", 1),
        lambda c: c + 1e-9,
        "costs",
    ),
    "menu weights": ("menu_vote", ("posterior", "weights"), lambda w: w[::-1], "certificate."),
}


@pytest.mark.parametrize(("learner", "where", "change", "words"), EDITS.values(), ids=EDITS)
def test_a_changed_model_file_is_named(fit, verify, learner, where, change, words):
    fit("--learner", learner)
    edit(where, change)
    assert fails(verify(), words)
    assert verify("--json").json["upper"] is None


def test_a_bound_that_was_picked_after_the_fit_is_caught(fit, verify):
    fit("--learner", "bagged_scm")
    edit(("learner", "options", "bound"), lambda _: "factor_two_catoni")
    table = pd.read_csv("table.csv")
    shopped = certify(load("model.json"), table.iloc[:, :3], table["outcome"])
    edit(("certificate",), lambda old: {name: getattr(shopped, name) for name in old})
    assert fails(verify(), "learner.options.bound")


def leaves(value, where=()):
    if not isinstance(value, dict | list):
        return [where]
    names = value if isinstance(value, dict) else range(len(value))
    return [leaf for name in names for leaf in leaves(value[name], (*where, name))]


@pytest.mark.slow
@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_no_changed_value_that_matters_verifies_or_crashes(scbounds, data):
    name = data.draw(st.sampled_from(["scm", "pac_bayes_scm", "perceptron", "certified"]))
    text, table = (VERSION_1 / f"{name}.json").read_text(), VERSION_1 / "synthetic.csv"
    document = json.loads(text)
    parts = ["certificate", "rates", "classes", "pipelines", "posterior", "predictor"]
    part = data.draw(st.sampled_from([part for part in parts if document.get(part)]))
    where = data.draw(st.sampled_from(leaves(document[part], (part,))))
    old = reduce(getitem, where, document)
    others = [None, "x", [], {}, -1, 0.5, 10**30] + ([old + 1] if type(old) in (int, float) else [])
    if part in ("certificate", "rates") and where[-1] in ("upper", "miss_rate", "false_alarm_rate"):
        # An old file may claim less than is recomputed, so these are edited to claim more.
        others[others.index(0.5)] = old / 2
    new = data.draw(st.sampled_from([value for value in others if value != old]))
    Path("model.json").write_text(text)
    edit(where, lambda _: new)
    assert scbounds("verify", "model.json", table).status in (1, 2)
    assert scbounds("predict", "model.json", table).status in (0, 2)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (changed(ROWS, 12, "glucose", "0.1"), "column 'glucose', on 1 row(s), first on line 12"),
        (changed(ROWS, 12, "smoker", "pipe"), "column 'smoker'"),
        (ROWS[:20] + ROWS[21:], "89 labelled rows"),
        (ROWS[:1] + ROWS[:0:-1], "only their order differs"),
        ([row[1:] for row in ROWS], "'age'"),
    ],
)
def test_a_changed_table_is_named(fit, verify, rows, words):
    fit()
    write(Path("table.csv"), rows)
    assert fails(verify(), words)


def test_the_same_table_verifies_in_another_format_and_without_dropped_columns(fit, scbounds):
    fit("--drop", "id", rows=with_column(ROWS, "id", str))
    pd.read_csv("table.csv").iloc[:, :0:-1].to_excel("table.xlsx", index=False)
    assert scbounds("verify", "model.json", "table.xlsx").status == 0


def test_the_group_draw_is_made_again_and_undrawn_rows_count(fit, verify):
    visits = with_column(ROWS, "id", lambda t: str(t % 60))
    fit("--group", "id", "--learner", "scm", rows=visits)
    assert verify().status == 0
    drawn = read_table("table.csv", label="outcome", group=["id"], seed=1).one_row_each().lines
    write(Path("table.csv"), changed(visits, 62 if 2 in drawn else 2, "age", "1"))
    assert fails(verify(), "column 'age'")


# Each of these writes a file that agrees with itself in every number.
CHEATS = {
    "chosen pilot rows": (
        "scm",
        pilot,
        "draw_pilot",
        lambda m, size, _: draw_pilot(m, size, 7),
        "pilot",
    ),
    "chosen subset": ("certified", Builder, "rows", lambda *_: np.arange(20), "indices[0]"),
    "tuned menu": ("menu_vote", kernels, "RIDGES", (0.3,), "is not what its rows give"),
    "fewer pilot rows": ("scm", registry, "PILOT_ROWS", 5, "size"),
    "tuned gamma": ("svc", options, "kernel_gamma", lambda *_: 0.25, "constants.gamma"),
    "tuned radius": (
        "pac_bayes_scm",
        options,
        "pilot_distances",
        lambda *_: np.array([3.0]),
        "max_radius",
    ),
    "tuned option": (
        "svc",
        CompressedSVC.__init__,
        "__kwdefaults__",
        CompressedSVC().get_params() | {"C": 3.0},
        "options.C",
    ),
}


@pytest.mark.parametrize(
    ("learner", "owner", "name", "value", "words"), CHEATS.values(), ids=CHEATS
)
def test_a_dishonest_training_run_is_caught(fit, verify, learner, owner, name, value, words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, value)
        assert fit("--learner", learner).status == 0
    assert fails(verify(), words)


def test_a_difference_that_versions_may_explain_is_reported_as_that(fit, verify):
    fit("--learner", "svc")
    edit(("predictor", "voters", 0, "intercept"), lambda b: b + 1e-4)
    assert not verify("--json").json["library_versions_may_explain"]
    edit(("libraries", "scikit-learn"), lambda _: "1.0")
    assert fails(verify(), "may explain this. The file says it was written with scikit-learn 1.0")
    assert fails(verify(), "pip install scikit-learn==1.0")
    edit(("predictor", "class_shares", 0), lambda _: 0.9)
    assert not verify("--json").json["library_versions_may_explain"]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("model", "constant"),
    [(PACBayesSCM(max_radius=90), "max_radius"), (KernelPerceptron(gamma=0.01), "gamma")],
)
def test_a_file_from_python_verifies_and_shows_what_it_takes_as_fixed(
    scbounds, verify, model, constant, named
):
    write(Path("table.csv"), [[row[0], row[1] or "7", row[3]] for row in ROWS])
    table = pd.read_csv("table.csv")
    X, y = table.iloc[:, :2] if named else table.iloc[:, :2].to_numpy(), table["outcome"]
    save(model.fit(X, y), "model.json")
    assert verify("--label", "outcome").is_mistake("no certificate")
    save(load("model.json"), "model.json", certificate=certify(model, X, y, "theorem3"))
    assert verify().is_mistake("--label")
    said = verify("--label", "outcome", "--json").json
    assert said["upper"] == certify(model, X, y, "theorem3").upper
    assert said["declared"][constant] == model.get_params()[constant]
    table.iloc[:, :2].to_csv("new.csv", index=False)
    assert [row[-1] for row in scbounds("predict", "model.json", "new.csv").rows[1:]] == list(
        model.predict(X)
    )
    table.assign(age=table["age"] + 1).to_csv("table.csv", index=False)
    assert fails(verify("--label", "outcome"), "digest")
