"""A study from the command line: what `fit` reports, what `check` notices, and rules in use."""

import datetime
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import patients, with_column, write
from sklearn.linear_model import LogisticRegression

from scbounds import (
    CertifiedThreshold,
    RuleClassifier,
    ThresholdSCM,
    check_guarantees,
    compare_holdout,
    load,
    save,
    write_report,
)
from scbounds.tables.hazards.overlap import overlap

ROWS, FRESH = patients(400), patients(600, seed=1)
RULES = ("--learner", "rules")


def frame(rows):
    return pd.read_csv(write(Path("frame.csv"), rows))


@pytest.fixture
def predictions(scbounds):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    score = (0.5 * y + 0.8 * rng.random(200)).round(2)
    table = pd.DataFrame({"outcome": y, "prediction": (score >= 0.65).astype(int), "score": score})
    table["rival"], table["other_score"] = (score > 0.4).astype(int), 2 - score
    table["dose"] = rng.random(200).round(4)

    def check(*flags, **columns):
        table.assign(**columns).to_csv("said.csv", index=False)
        return scbounds("check", "said.csv", "--label", "outcome", *flags)

    return table, check


def test_named_metrics_and_intervals_are_stored_and_verified(fit, scbounds):
    flags = (*RULES, "--max-miss-rate", 0.2, "--metrics", "sensitivity,AUC", "--intervals")
    out = fit(*flags, rows=ROWS).out
    assert all(
        words in out for words in ("optimistic", "approximate", "another bound", "95% interval")
    )
    record = json.loads(Path("model.json").read_text())
    assert [row["metric"] for row in record["metrics"]["table"]] == ["sensitivity", "auc"]
    assert "sensitivity, auc" in scbounds("verify", "model.json", "table.csv").out
    record["metrics"]["table"][0]["low"] += 0.01
    Path("model.json").write_text(json.dumps(record))
    assert "metrics.table[0].low" in scbounds("verify", "model.json", "table.csv").out
    assert fit("--metrics", "f1").is_mistake("not a known metric")
    assert fit("--learner", "rce", "--intervals").is_mistake("--intervals is for a single")


def test_fit_fills_one_screen_and_gives_each_warning_once(fit):
    rows = with_column(ROWS, "ward", lambda t: ["North", "NORTH", "South"][t % 3])
    assert fit(*RULES, "--by", "ward", rows=rows).err.count("read as one") == 1
    out = fit(rows=ROWS).out
    assert sum(1 + len(line) // 100 for line in out.splitlines()) <= 32
    assert out.index("confidence") < out.index("sensitivity") < out.index("It consists of")


def test_a_model_that_abstains_reports_its_answers(fit, scbounds):
    rows = [ROWS[0], *([row[0], "1", *row[2:]] for row in ROWS[1:])]
    result = fit("--max-error-rate", 0.18, rows=rows)
    assert "count only the cases that get an answer" in result.out
    assert "share answered of yes" in result.out
    write(Path("new.csv"), [FRESH[0], *([row[0], "1", *row[2:]] for row in FRESH[1:])])
    scbounds("predict", "model.json", "new.csv", "--out", "said.csv")
    by_file = ("check", "said.csv", "--label", "outcome")
    assert "--abstains" in scbounds(*by_file).err
    first, second = (
        scbounds(*command, "--metrics", "error,answered", "--json").json["metrics"]
        for command in ((*by_file, "--abstains", "abstains"), ("check", "model.json", "new.csv"))
    )
    assert first == second
    assert first["table"][0]["rows"] < 600


def test_check_names_a_predictive_value_that_fails_where_positives_are_rare(fit, scbounds):
    def blurred(rows):
        return frame(rows).drop(columns="glucose")

    blurred(ROWS).to_csv("table.csv", index=False)
    fit(*RULES, "--by", "smoker")
    new = blurred(patients(2000, seed=1))
    new[(new.outcome == "no") | (new.index < 60)].to_csv("new.csv", index=False)
    result = scbounds("check", "model.json", "new.csv")
    assert result.status == 1
    assert (
        "What failed: positive predictive value, positive predictive value in smoker=" in result.out
    )
    assert "at most 20%: 5% for this test, and 15%" in result.out
    tests = scbounds("check", "model.json", "new.csv", "--json").json["tests"]
    assert (len(tests), all(test["tested"] for test in tests)) == (3 + 6 * 4, True)
    new = pd.read_csv("new.csv")
    model, X = load("model.json"), new[["age", "smoker"]]
    found = check_guarantees(
        "model.json",
        new.outcome,
        model.predict(X),
        scores=model.decision_function(X),
        by=new.smoker,
    )
    assert found.contradicted.tolist() == [test["contradicted"] for test in tests]
    assert found.rows.tolist() == [test["rows"] for test in tests]


def test_the_monitor_names_the_same_line_in_every_later_look(fit, scbounds):
    fit(*RULES, "--group", "pid", rows=with_column(ROWS, "pid", lambda t: t // 2))
    new = frame(with_column(FRESH, "pid", lambda t: t // 3))
    new.loc[300:, "outcome"] = "yes"

    def look(size):
        new[:size].to_csv("new.csv", index=False)
        return scbounds("check", "model.json", "new.csv", "--monitor")

    assert [look(size).status for size in (150, 300, 450, 600)] == [0, 0, 1, 1]
    lines = {int(look(size).out.split("clear on line ")[1].split(".")[0]) for size in (450, 600)}
    assert len(lines) == 1
    assert 301 < min(lines) < 450
    assert scbounds("check", "new.csv", "--monitor").is_mistake("Name its file")


def test_shuffled_training_rows_among_new_ones_are_refused_unless_stated_to_be_fresh(fit, scbounds):
    fit(*RULES, rows=ROWS)
    frame([*FRESH, *ROWS[1:101]]).sample(frac=1, random_state=0).to_csv("new.csv", index=False)
    assert scbounds("check", "model.json", "new.csv").is_mistake("fitted on", "--fresh")
    assert scbounds("check", "model.json", "new.csv", "--fresh").status == 0


@pytest.mark.parametrize("values", [4, 40, 400, 2000, 2**16])
@pytest.mark.parametrize("arranged", [np.sort, np.array])
def test_fresh_rows_are_not_taken_for_training_rows(values, arranged):
    draws = np.random.default_rng(0).integers(values, size=(20, 700)).astype(np.uint16)
    assert not any(overlap(arranged(rows[:400]), arranged(rows[400:])) for rows in draws)


def test_a_threshold_long_labels_and_a_rival(predictions):
    table, check = predictions
    usual = check("--scores", "score", "--json").json["metrics"]
    assert check("--scores", "score", "--threshold", 0.65, "--json").json["metrics"] == usual
    long = [f"{said:.18e}" for said in table.prediction]
    assert check("--scores", "score", "--json", prediction=long).json["metrics"] == usual
    found = check("--against", "rival", "--json").json["against"]["table"]
    assert found == compare_holdout(table.outcome, table.prediction, table.rival).to_dict("records")
    assert "only the model errs" in check("--against", "rival").out


def test_doubtful_predictions_are_refused_or_warned_of(predictions):
    _, check = predictions
    assert check(new_prediction=0).is_mistake("'prediction' and 'new_prediction'")
    assert check("--predicted", "prediction", "--predicted", "rival").is_mistake("--against")
    assert check(id=[f"Fold{t % 5}" for t in range(200)]).is_mistake("certify no one model")
    assert check("--threshold", 0.5).is_mistake("--scores")
    assert check("--against", "prediction").is_mistake("the same column")
    assert check(outcome="").is_mistake("No row has a label")
    assert "seem to be those of '0'" in check("--scores", "other_score").err
    assert "'North' and 'NORTH'" in check("--by", "ward", ward=["North"] * 150 + ["NORTH"] * 50).err
    assert "a few bands" in check("--by", "age", "--metrics", "error", age=np.arange(200) % 72).err


@pytest.mark.parametrize(
    "flags", [(*RULES, "--max-false-alarm-rate", 0.1), RULES, ("--learner", "threshold_scm")]
)
def test_rules_explain_each_row_and_need_only_their_own_columns(fit, scbounds, flags):
    rules = fit(*flags, "--json", rows=with_column(ROWS, "gene", lambda t: "1")).json["rules"]
    whole = frame(with_column(FRESH, "gene", lambda t: "1"))
    whole.to_csv("new.csv", index=False)
    assert (
        scbounds("predict", "model.json", "new.csv", "--explain", "--out", "said.csv").status == 0
    )
    said = pd.read_csv("said.csv")
    for rule, label in set(zip(said.rule, said.prediction, strict=True)):
        assert rule.endswith(f"predict {label!r}")
        assert any(line.startswith(rule) for line in rules)
    read = [name for name in whole if any(f" {name} " in rule for rule in said.rule)]
    whole[read].to_csv("few.csv")
    result = scbounds("predict", "model.json", "few.csv")
    assert ([row[-1] for row in result.rows[1:]], "training" in result.err) == (
        list(said.prediction),
        False,
    )
    assert load("model.json").explain(whole[read]).tolist() == said.rule.tolist()
    whole.drop(columns="glucose").to_csv("few.csv", index=False)
    assert scbounds("predict", "model.json", "few.csv").is_mistake("no column 'glucose'")
    assert scbounds("verify", "model.json", "table.csv").status == 0


def test_balls_explain_too_and_a_vote_says_that_it_cannot(fit, scbounds):
    fit("--learner", "scm")
    _, *rows = scbounds("predict", "model.json", "table.csv", "--explain").rows
    assert all(row[-1].endswith(f"predict {row[-2]!r}") for row in rows)
    X = pd.read_csv("table.csv").drop(columns="outcome")
    assert load("model.json").explain(X).tolist() == [row[-1] for row in rows]
    fit("--learner", "rce")
    assert scbounds("predict", "model.json", "table.csv", "--explain").is_mistake("with rules")


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_rules_with_a_target_allow_no_more_misses_than_its_rank(scbounds, positive):
    table = frame(ROWS)
    X, y = table[["age", "smoker"]], table.outcome
    model = RuleClassifier(max_miss_rate=0.1, positive=positive, random_state=0).fit(X, y)
    outside = ~X.index.isin(model.compression_indices_[0]) & (y == positive)
    assert (model.predict(X) != y)[outside].mean() < 0.07
    assert (model.guarantee_.miss_rate, model.guarantee_.false_alarm_rate < 0.9) == (0.1, True)
    assert all(
        rule.endswith(repr(said))
        for rule, said in zip(model.explain(X), model.predict(X).tolist(), strict=True)
    )
    with pytest.raises(ValueError, match="at most one of"):
        model.set_params(miss_cost=2).fit(X, y)


def test_pages_can_be_filed(fit, scbounds, tmp_path):
    flags = ("--label", "outcome", *RULES, "--out", tmp_path / "model.json", "--seed", 1)
    scbounds("fit", write(tmp_path / "table.csv", ROWS), *flags, f"--report={tmp_path}/fit.html")
    new = write(tmp_path / "new.csv", FRESH)
    assert scbounds("check", tmp_path / "model.json", new, "--report", "check.html").status == 0
    table = frame(ROWS)
    X, y = table.drop(columns="outcome"), table.outcome
    write_report(ThresholdSCM().fit(X, y), "python.html", X, y, positive="no")
    for name, made_by in {
        "fit": "scbounds fit table.csv --label outcome --learner rules --out model.json",
        "check": "scbounds check model.json new.csv --report check.html",
        "python": "truly &#39;no&#39; (positive)",
    }.items():
        page = Path(f"{name}.html").read_text()
        parts = (
            made_by,
            str(datetime.date.today().year),
            "glucose ",
            "Confusion",
            "95% interval",
            "Laviolette",
        )
        assert [part for part in parts if part not in page] == []
        assert tmp_path.name not in page


def test_a_file_records_the_version_of_an_own_estimators_library(tmp_path):
    theirs = type("Theirs", (LogisticRegression,), {"__module__": "joblib.models"})
    X, y = np.arange(200.0)[:, None], np.arange(200) > 100
    save(CertifiedThreshold(theirs(), max_miss_rate=0.2).fit(X, y), tmp_path / "m.json")
    assert "joblib" in json.loads((tmp_path / "m.json").read_text())["libraries"]


def test_a_mistyped_label_that_makes_a_third_class_is_named(predictions):
    table, check = predictions
    true, said = (table[name].map({0: "well", 1: "sick"}) for name in ("outcome", "prediction"))
    assert "mistyped" not in check(outcome=true, prediction=said).err
    true[0] = "sick."
    assert "No row is predicted to be 'sick.'" in check(outcome=true, prediction=said).err
