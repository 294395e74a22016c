"""Targets, metrics, scores, `check`, `plan` and the page, as a user runs them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import changed, patients, with_column, write

from scbounds import (
    CertifiedThreshold,
    RuleClassifier,
    ThresholdSCM,
    certify,
    certify_holdout,
    certify_metrics,
    certify_rates,
    load,
    save,
)

ROWS, FRESH = patients(400), patients(300, seed=1)
TARGETS = ["--max-miss-rate", "--max-false-alarm-rate", "--max-error-rate"]


def tamper(*path, value):
    record = holder = json.loads(Path("model.json").read_text())
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    Path("bad.json").write_text(json.dumps(record))
    return "bad.json"


@pytest.mark.parametrize("flag", TARGETS)
def test_a_target_is_met_saved_and_verified(fit, scbounds, flag):
    name = flag.removeprefix("--max-").replace("-", "_")
    said = fit(flag, 0.1, "--json", "--delta", 0.1, rows=ROWS).json
    assert (said["guarantee"][name], said["guarantee"]["delta"]) == (0.1, 0.1)
    assert "With 90% confidence, this model" in fit(flag, 0.1, "--delta", 0.1).out.splitlines()[0]
    assert (
        scbounds("verify", "model.json", "table.csv", "--json").json["guarantee"]
        == said["guarantee"]
    )
    assert ("abstains" in scbounds("predict", "model.json", "table.csv").rows[0]) == (
        name == "error_rate"
    )
    for *path, value in [
        ("learner", "facts", name, 0.01),
        ("predictor", "cut", 0.777),
        ("learner", "options", f"max_{name}", 0.05),
        ("table", "settings", f"max_{name}", 0.05),
        ("metrics", "table", 1, "bound", 0.999),
        ("metrics", None),
    ]:
        assert scbounds("verify", tamper(*path, value=value), "table.csv").status == 1, path


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--max-miss-rate", 0.01], "needs 299 rows of class 'yes'"),
        (["--max-miss-rate", 10], "such as 0.1"),
        (["--max-miss-rate", 0.1, "--max-error-rate", 0.1], "no other target"),
        (["--max-miss-rate", 0.1, "--learner", "scm"], "is for --learner certified"),
        (["--max-rules", 3], "is for --learner rules"),
        (["--by", "smoker", "--learner", "rce"], "is a vote"),
        (["--by", "smoke"], "Did you mean 'smoker'"),
        (["--report", "table.csv"], "--report"),
        (["--report", "model.json"], "a name of its own"),
    ],
)
def test_bad_flags_are_named_and_write_nothing(fit, flags, words):
    assert fit(*flags).is_mistake(words)
    assert not Path("model.json").exists()


@pytest.mark.parametrize("learner", ["certified", "scm", "rules", "threshold_scm"])
def test_metrics_by_subgroup_are_saved_and_verified(fit, scbounds, learner):
    rows = with_column(ROWS, "ward", lambda t: ["A", "B", ""][t % 3])
    said = fit("--by", "ward", "--drop", "ward", "--learner", learner, "--json", rows=rows).json
    assert {row["subgroup"] for row in said["metrics"]["table"]} == {
        "all",
        "ward=A",
        "ward=B",
        "ward=missing",
    }
    assert scbounds("verify", "model.json", "table.csv").status == 0
    write(Path("other.csv"), with_column(ROWS, "ward", lambda t: ["B", "A", ""][t % 3]))
    assert scbounds("verify", "model.json", "other.csv").status == 1


def test_a_target_and_subgroups_saved_from_python_verify(fit, scbounds):
    table = pd.read_csv(write(Path("table.csv"), ROWS))
    X, y = table.drop(columns="outcome"), table.outcome
    model = CertifiedThreshold(max_miss_rate=0.1, random_state=0).fit(X, y)
    save(model, "model.json", metrics=certify_metrics(model, X, y, by="smoker"))
    command = ("verify", "model.json", "table.csv", "--label", "outcome")
    assert scbounds(*command).is_mistake("--by")
    assert "misses at most 10.00%" in scbounds(*command, "--by", "smoker").out


def test_max_rules_limits_the_printed_rules(fit, scbounds):
    rules = fit("--learner", "rules", "--max-rules", 2, "--json", rows=ROWS).json["rules"]
    assert sum(rule.startswith("if glucose") for rule in rules) == 2
    assert scbounds("verify", "model.json", "table.csv").status == 0
    assert (
        scbounds(
            "verify", tamper("learner", "facts", "coverage", 0, 1, value=99), "table.csv"
        ).status
        == 1
    )


def test_check_on_written_predictions_and_on_the_model_give_the_librarys_table(fit, scbounds):
    fit(rows=ROWS)
    write(Path("new.csv"), FRESH)
    assert scbounds("predict", "model.json", "new.csv", "--scores", "--out", "said.csv").status == 0
    said = pd.read_csv("said.csv")
    assert np.allclose(said.share_yes, load("model.json").predict_proba(said.iloc[:, :3])[:, 1])
    expected = certify_holdout(said.outcome, said.prediction, scores=said.score, by=said.smoker)
    for command in (
        ("said.csv", "--label", "outcome", "--scores", "score"),
        ("model.json", "new.csv"),
    ):
        result = scbounds("check", *command, "--by", "smoker", "--json")
        assert [row["bound"] for row in result.json["metrics"]["table"]] == pytest.approx(
            expected.bound
        )
        assert result.status == 0


@pytest.mark.parametrize("flags", [[], *([flag, 0.1] for flag in TARGETS)])
def test_rows_from_elsewhere_contradict_the_certificate(fit, scbounds, flags):
    fit(*flags, rows=ROWS)
    assert "do not contradict" in scbounds("check", "model.json", write(Path("new.csv"), FRESH)).out
    table = pd.read_csv("new.csv")
    table.assign(outcome=table.outcome[::-1].to_numpy()).to_csv("new.csv", index=False)
    result = scbounds("check", "model.json", "new.csv")
    assert (result.status, result.out.startswith("These rows contradict")) == (1, True)


@pytest.mark.parametrize("rows", [ROWS, [ROWS[0], *ROWS[:0:-1]], [*FRESH, *ROWS[50:60]]])
def test_check_refuses_training_rows(fit, scbounds, rows):
    fit(rows=ROWS)
    assert scbounds("check", "model.json", write(Path("new.csv"), rows)).is_mistake("fitted on")


def test_check_has_the_guards_of_fit(scbounds):
    rows = with_column(FRESH, "prediction", lambda t: FRESH[1 + t][-1].upper())

    def check(rows, *flags):
        return scbounds("check", write(Path("t.csv"), rows), "--label", "outcome", "--json", *flags)

    assert check(rows).json["metrics"]["table"][0]["estimate"] == 0
    assert check(changed(rows, 5, "prediction", "")).is_mistake("Line 5", "flatter")
    assert check(with_column(FRESH, "prediction", lambda t: t % 2)).is_mistake(
        "Spell the classes alike"
    )
    assert "have no label" in check(changed(rows, 5, "outcome", "")).err
    visits = with_column(rows, "patient_id", lambda t: t // 3)
    assert check(visits).is_mistake("--group")
    assert check(visits, "--group", "patient_id").json["rows"] == 100
    assert check(rows, "--positive", "no").json["metrics"]["positive"] == "no"


@pytest.mark.parametrize(
    "flags", [["--max-miss-rate", 0.1], *(["--learner", name] for name in ("rules", "scm", "rce"))]
)
def test_the_page_works_offline_keeps_text_as_text_and_holds_no_rows(fit, flags):
    rows = with_column(ROWS, "patient_id", lambda t: f"SECRET{t // 2}")
    rows = with_column(rows, "<script>x", lambda t: f"{t % 7}.123456")
    result = fit(
        *flags, "--report", "page.html", "--drop", "patient_id", "--independent", rows=rows
    )
    page = Path("page.html").read_text()
    assert re.search(r"at most [\d.]+%", result.out)[0] in page
    assert "scbounds verify model.json table.csv" in page
    assert ("<polyline" in page) == ("rce" not in flags)
    assert ("if glucose" in page) == ("rules" in flags)
    assert not re.search(r"<script|SECRET|123456|line \d|https?:|src=", page)


def test_a_python_model_keeps_its_positive_class_and_its_booleans(scbounds):
    def flags(rows):
        table = pd.read_csv(write(Path("t.csv"), rows))
        found = pd.DataFrame({"high": table.glucose > 7, "old": table.age > 60})
        return found.assign(outcome=np.where(table.outcome == "yes", "+ve", "-ve"))

    table = flags(ROWS)
    X, y = table.drop(columns="outcome"), table.outcome
    model = ThresholdSCM().fit(X, y)
    save(
        model,
        "model.json",
        certificate=certify(model, X, y),
        rates=certify_rates(model, X, y, positive="+ve"),
    )
    table.to_csv("table.csv", index=False)
    assert scbounds("verify", "model.json", "table.csv", "--label", "outcome").status == 0
    flags(FRESH).to_csv("new.csv", index=False)
    scbounds("predict", "model.json", "new.csv", "--scores", "--out", "said.csv")
    by_model, by_file = (
        scbounds("check", *command, "--label", "outcome", "--json").json["metrics"]
        for command in (
            ("model.json", "new.csv"),
            ("said.csv", "--scores", "score", "--positive", "+ve"),
        )
    )
    assert by_model == by_file
    assert (by_model["positive"], by_model["table"][-1]["estimate"] > 0.8) == ("+ve", True)


def test_check_knows_the_training_rows_of_a_grouped_python_model(scbounds):
    table = pd.read_csv(write(Path("table.csv"), with_column(ROWS, "pid", lambda t: t // 2)))
    X, y = table.drop(columns=["outcome", "pid"]), table.outcome
    save(RuleClassifier(random_state=0).fit(X, y, table.pid), "model.json")
    command = ("check", "model.json", "table.csv", "--label", "outcome")
    assert scbounds(*command).is_mistake("--group")
    assert scbounds(*command, "--group", "pid").is_mistake("fitted on")


def test_absurdly_small_targets_are_one_line(fit, scbounds):
    assert fit("--max-miss-rate", 1e-300).is_mistake("between 0 and 1")
    assert scbounds("plan", "--expected-error", 0, "--max-miss-rate", 1e-19).is_mistake(
        "between 0 and 1"
    )
