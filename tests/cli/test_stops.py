"""Where going on would mislead, a command stops, and its advice leads to a right result."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import patients, with_column, write

from scbounds import RuleClassifier, ThresholdSCM, certify, check_guarantees, load, save

ROWS, FRESH = patients(300), patients(300, seed=1)
RULE = ("--learner", "rules", "--max-rules", 2)
CHECK_SAID = ("check", "said.csv", "--label", "outcome", "--json")


def frame(rows):
    return pd.read_csv(write(Path("frame.csv"), rows))


def renamed(rows, yes, no):
    return [rows[0], *([*row[:-1], yes if row[-1] == "yes" else no] for row in rows[1:])]


@pytest.mark.parametrize(
    "command",
    [
        "fit table.csv --label outcome --out m.json --delta 0.01 --delta 0.2",
        "fit table.csv --label outcome --out m.json --out=n.json",
        "plan --expected-error 0.01 --max-miss-rate 0.1 --max-miss-rate 0.2",
    ],
)
def test_an_option_that_is_given_twice_stops(scbounds, command):
    assert scbounds(*command.split()).is_mistake("more than once")
    assert [path.name for path in Path().iterdir()] == ["table.csv"]


@pytest.mark.parametrize("labels", [("ill", "well"), ("1", "2"), ("it's $(echo Z)", "well")])
@pytest.mark.parametrize(
    "aim", [("--max-miss-rate", 0.1), ("--max-false-alarm-rate", 0.1), ("--miss-cost", 3)]
)
def test_a_target_or_a_cost_needs_to_know_the_positive_class(fit, labels, aim):
    result = fit(*RULE, *aim, rows=renamed(ROWS, *labels))
    assert result.is_mistake("--positive")
    assert not Path("model.json").exists()
    advice = shlex.split(result.err.partition("as in ")[2])[:2]
    said = fit(*RULE, *aim, *advice, "--json").json
    assert (said["positive"], str(said["metrics"]["positive"])) == (labels[0], labels[0])


def test_what_guards_no_one_class_needs_no_positive_class(fit):
    assert fit("--max-error-rate", 0.1, rows=renamed(ROWS, "ill", "well")).status == 0
    assert fit(*RULE, "--miss-cost", 2, rows=renamed(ROWS, "1", "0")).status == 0


def test_the_advice_on_a_missed_class_can_be_followed(fit):
    rng = np.random.default_rng(0)
    ill = rng.random(800) < 0.1
    cells = zip(rng.normal(0.8 * ill).round(3), np.where(ill, "ill", "well"), strict=True)
    out = fit(*RULE, "--positive", "ill", rows=[["u", "outcome"], *cells]).out
    assert "--positive 'ill' and a --max-miss-rate" in out
    said = fit("--positive", "ill", "--max-miss-rate", 0.3, "--json").json
    assert (said["positive"], said["guarantee"]["miss_rate"]) == ("ill", 0.3)


def test_scores_need_their_class_and_the_threshold_names_it(scbounds):
    frame(renamed(FRESH, "ill", "well")).dropna().to_csv("said.csv", index=False)
    flags = ("--scores", "glucose", "--threshold", 7)
    assert scbounds(*CHECK_SAID, *flags).is_mistake("--positive 'ill'")
    said = scbounds(*CHECK_SAID, *flags, "--positive", "ill").json
    assert said["metrics"]["table"][0]["estimate"] < 0.05
    assert "or more counts as 'ill'" in scbounds(*CHECK_SAID[:-1], *flags, "--positive", "ill").out


def test_a_guarantee_that_was_not_tested_is_no_pass(fit, scbounds):
    def with_ward(rows):
        return with_column(rows, "ward", lambda t: "AB"[t % 2])

    def check(table):
        table.to_csv("new.csv", index=False)
        return scbounds("check", "model.json", "new.csv")

    fit(*RULE, "--by", "ward", "--drop", "ward", rows=with_ward(ROWS))
    new = frame(with_ward(FRESH))
    result = check(new.drop(columns="ward"))
    assert (result.status, result.out.startswith("This check is incomplete")) == (3, True)
    assert "Add the column(s) 'ward'" in result.out
    assert scbounds("check", "model.json", "new.csv", "--json").json["untested"] == 12
    assert check(new).status == 0
    assert check(new[new.ward == "A"]).status == 3
    assert check(new.drop(columns="ward").assign(outcome="no")).status == 1


def test_a_table_without_positives_does_not_pass_a_bound_on_misses(fit, scbounds):
    fit(*RULE, "--metrics", "error", rows=ROWS)
    new = frame(FRESH)
    (well := new[new.outcome == "no"]).to_csv("new.csv", index=False)
    result = scbounds("check", "model.json", "new.csv")
    assert (result.status, "could not be tested (misses)" in result.out) == (3, True)
    model = load("model.json")
    said = model.predict(well.drop(columns="outcome"))
    with pytest.raises(ValueError, match=r"miss_rate.*Add such rows.*partial=True"):
        check_guarantees("model.json", well.outcome, said)
    found = check_guarantees("model.json", well.outcome, said, partial=True)
    assert found.measure[~found.tested].tolist() == ["miss_rate"]
    said = model.predict(new.drop(columns="outcome"))
    assert check_guarantees("model.json", new.outcome, said).tested.all()


def test_predict_marks_training_rows_and_check_refuses_them(fit, scbounds):
    fit(*RULE, rows=ROWS)
    write(Path("new.csv"), FRESH)
    assert "training_row" not in scbounds("predict", "model.json", "new.csv").rows[0]
    scbounds("predict", "model.json", "table.csv", "--out", "said.csv")
    assert scbounds(*CHECK_SAID).is_mistake("300 row(s)", "--fresh")
    assert scbounds(*CHECK_SAID, "--fresh").json["rows"] == 300

    mixed = pd.concat([frame(FRESH), frame(ROWS)[:100]], ignore_index=True)
    mixed.loc[:9, "outcome"] = None
    mixed.sample(frac=1, random_state=0).to_csv("new.csv")
    scbounds("predict", "model.json", "new.csv", "--out", "said.csv")
    assert scbounds(*CHECK_SAID).is_mistake("Remove those rows")
    said = pd.read_csv("said.csv", index_col=0).sort_index()
    assert said.training_row[300:].all()
    # Rows of so few digits are now and then equal by chance.
    assert said.training_row[:300].mean() < 0.1
    (left := said[~said.training_row]).to_csv("said.csv", index=False)
    assert scbounds(*CHECK_SAID).json["rows"] == left.outcome.count()


@pytest.mark.parametrize("columns", [["age", "glucose", "smoker"], ["glucose"]])
def test_the_training_table_is_marked_without_its_labels_too(fit, scbounds, columns):
    fit(*RULE, rows=ROWS)
    frame(ROWS)[columns].to_csv("new.csv")
    header, *rows = scbounds("predict", "model.json", "new.csv").rows
    assert (header[-2], {row[-2] for row in rows}) == ("training_row", {"true"})


@pytest.mark.parametrize("grouped", [False, True])
def test_the_training_table_of_a_python_model_is_marked(scbounds, grouped):
    table = frame(with_column(ROWS, "pid", lambda t: t // 2))
    X, y = table.drop(columns=["outcome", "pid"]), table.outcome
    model = RuleClassifier(random_state=0).fit(X, y, table.pid if grouped else None)
    save(model, "model.json")
    scbounds("predict", "model.json", "frame.csv", "--out", "said.csv")
    assert scbounds(*CHECK_SAID, "--group", "pid").is_mistake("300 row(s)", "--fresh")


def test_check_stops_where_it_would_not_notice_training_rows(fit, scbounds):
    fit(*RULE, rows=ROWS)
    frame(FRESH).drop(columns="smoker").to_csv("new.csv", index=False)
    command = ("check", "model.json", "new.csv", "--json")
    assert scbounds(*command).is_mistake("'smoker'", "--fresh")
    stated = scbounds(*command, "--fresh")
    write(Path("new.csv"), FRESH)
    assert stated == scbounds(*command)
    assert stated.status == 0


@pytest.mark.parametrize("change", [lambda v: v * 1000, lambda v: None])
def test_predict_stops_on_drift_in_a_column_that_the_model_reads(fit, scbounds, change):
    fit(*RULE, rows=ROWS)
    new, command = frame(FRESH), ("predict", "model.json", "new.csv", "--out", "said.csv")
    for columns in (list(new), ["glucose", "smoker"]):
        new[columns].assign(glucose=change(new.glucose)).to_csv("new.csv", index=False)
        assert scbounds(*command).is_mistake("'glucose'", "--anyway")
        assert not Path("said.csv").exists()
    result = scbounds(*command, "--anyway")
    assert (result.status, "Warning: Column 'glucose'" in result.err) == (0, True)
    assert len(pd.read_csv("said.csv")) == 300

    new.assign(age=change(new.age)).to_csv("new.csv", index=False)
    assert scbounds(*command)[::2] == (0, "")
    assert (pd.read_csv("said.csv").prediction != new.outcome).mean() < 0.1

    new.assign(glucose=change(new.glucose)).to_csv("new.csv", index=False)
    result = scbounds("check", "model.json", "new.csv")
    assert (result.status, "The positive class is 'yes'" in result.out) == (1, True)


def test_blank_lines_that_may_be_cases_stop_predict(fit, scbounds):
    fit(*RULE, rows=ROWS)
    command = ("predict", "model.json", "one.csv")
    Path("one.csv").write_text('glucose\n4.0\n""\n9.5\n')
    assert scbounds(*command).is_mistake("blank lines", "such as an id", "--anyway")
    assert scbounds(*command, "--anyway").rows[1:] == [["4.0", "no"], ["9.5", "yes"]]
    Path("one.csv").write_text("id,glucose\n1,4.0\n2,\n3,9.5\n")
    assert [row[0] for row in scbounds(*command).rows[1:]] == ["1", "2", "3"]


@pytest.mark.parametrize("name", ["+ve nodes", "=dose"])
def test_predict_reads_its_own_output(fit, scbounds, name):
    def named(rows):
        return [[name if cell == "glucose" else cell for cell in rows[0]], *rows[1:]]

    fit(*RULE, rows=named(ROWS))
    scbounds("predict", "model.json", write(Path("new.csv"), named(FRESH)), "--out", "said.csv")
    header, *rows = scbounds("predict", "model.json", "said.csv").rows
    assert header == ["age", f"'{name}", "smoker", "outcome", "prediction", "new_prediction"]
    assert all(row[-1] == row[-2] for row in rows)


def test_verify_does_not_pass_over_subjects_that_the_fit_did_not_know(fit, scbounds):
    fit(*RULE)
    assert scbounds("verify", "model.json", "table.csv", "--group", "age").is_mistake("fit again")


def test_a_file_without_a_guarantee_cannot_be_monitored(scbounds):
    table = frame(ROWS)
    X, y = table.drop(columns="outcome"), table.outcome
    save(model := ThresholdSCM().fit(X, y), "model.json")
    command = ("check", "model.json", write(Path("new.csv"), FRESH), "--label", "outcome")
    assert scbounds(*command, "--monitor").is_mistake("no guarantee")
    save(model, "model.json", certificate=certify(model, X, y))
    assert scbounds(*command, "--monitor").status == 0
