import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import changed, patients, with_column, write

from scbounds import CertifiedClassifier, certify, load
from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.cli import fit as fit_command

ROWS = patients()


def test_fit_says_the_guarantee_its_assumption_the_rules_and_the_columns(fit):
    result = fit("--learner", "scm", "--details")
    first = result.out.splitlines()[0]
    assert (result.status, result.err) == (0, "")
    assert "With 95% confidence" in first
    assert "one row per independent subject" in first
    for words in (
        "certificate beats always guessing",
        "else predict",
        "categorical",
        "truly 'yes'",
    ):
        assert words in result.out


@pytest.mark.parametrize(("learner", "pilot_rows"), [("scm", 30), ("certified", 0)])
def test_the_printed_counts_give_the_bounds(fit, learner, pilot_rows):
    said = fit("--learner", learner, "--json", "--delta", 0.01).json
    counts = said["confusion"]
    n, k = sum(counts.values()), counts["false_positives"] + counts["false_negatives"]
    assert n == 90 - pilot_rows - said["mean_size"]
    assert said["upper"] == pytest.approx(binomial_tail_inverse(n, k, -said["kl"] - 4.60517019))
    assert said["upper"] == json.loads(Path("model.json").read_text())["certificate"]["upper"]
    for rate, wrong, right in [
        ("miss_rate", counts["false_negatives"], counts["true_positives"]),
        ("false_alarm_rate", counts["false_positives"], counts["true_negatives"]),
    ]:
        tail = binomial_tail_inverse(wrong + right, wrong, math.log(0.005) - said["kl"])
        assert said["rates"][rate] == pytest.approx(tail)


def test_the_default_is_the_certified_classifier_and_is_marked_as_an_extension(fit):
    result = fit()
    assert type(load("model.json")) is CertifiedClassifier
    for words in ("an extension", "misses at most", "false alarm on at most"):
        assert words in result.out


def test_a_cost_of_misses_trades_them_for_false_alarms_and_verifies(fit, scbounds):
    rng = np.random.default_rng(0)
    ill = rng.random(500) < 0.1
    rows = [["u", "outcome"], *zip(rng.normal(1.3 * ill), ill.astype(int), strict=True)]
    plain, costly = (fit("--json", "--miss-cost", c, rows=rows).json["rates"] for c in (1, 9))
    assert costly["miss_rate"] < plain["miss_rate"] - 0.2
    assert costly["false_alarm_rate"] > plain["false_alarm_rate"]
    assert scbounds("verify", "model.json", "table.csv").status == 0


def test_python_loads_and_certifies_the_same_file(fit):
    upper, table = fit("--json", "--positive", "no").json["upper"], pd.read_csv("table.csv")
    assert certify(load("model.json"), table.iloc[:, :3], table["outcome"]).upper == upper


@pytest.mark.parametrize(("label", "classes"), [("1.0", [0, 1]), ("--5", ["--5", "0"])])
def test_only_whole_numbers_become_numeric_classes(fit, label, classes):
    fit(rows=[ROWS[0], *([*row[:3], label if row[3] == "yes" else "0"] for row in ROWS[1:])])
    assert sorted(load("model.json").classes_.tolist()) == classes


def test_a_certificate_that_loses_to_guessing_says_so(fit):
    noise = [
        ROWS[0],
        *([*row[:3], other[3]] for row, other in zip(ROWS[1:], patients(seed=5)[1:], strict=True)),
    ]
    assert "does not beat always guessing" in fit(rows=noise).out


def test_without_a_seed_a_fresh_one_is_recorded(scbounds):
    command = ("fit", "table.csv", "--label", "outcome", "--out", "model.json", "--json")
    first, second = scbounds(*command).json, scbounds(*command).json
    assert first["seed"] != second["seed"]
    assert scbounds(*command, "--seed", first["seed"]).json == first


def test_ids_are_left_out_and_repeated_ones_stop_the_fit(fit):
    assert "'id' is named like an id" in fit(rows=with_column(ROWS, "id", str)).err
    Path("model.json").unlink()
    visits = with_column(ROWS, "id", lambda t: str(t % 70))
    assert fit("--drop", "id", rows=visits).is_mistake("--group 'id'", "--independent")
    assert not Path("model.json").exists()
    assert fit("--group", "id", "--json").json["m"] == 70


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--learner", "stump_vote"], "Choose from: scm"),
        (["--delta", "0"], "delta must be"),
        (["--delta", "five"], "--delta"),
        (["--miss-cost", "0"], "--miss-cost"),
        (["--miss-cost", "3", "--learner", "scm"], "--learner certified"),
        (["--seed", "-1"], "--seed"),
        (["--lable", "x"], "--lable"),
        (["--positive", "maybe"], "'maybe' is not in column"),
        (["--drop", "outcome"], "both --label and --drop"),
        (["--out", "table.csv"], "would overwrite"),
        (["--out", "nowhere/model.json"], "does not exist"),
        (["--encoding", "hex"], "--encoding"),
        (["--separator", "ab"], "--separator"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(fit, flags, words):
    assert fit(*flags).is_mistake(words)
    assert [path.name for path in Path().iterdir()] == ["table.csv"]


def test_missing_and_swapped_files_are_mistakes(scbounds, fit):
    fit()
    assert scbounds("predict", "model.json", "absent.csv").is_mistake("absent.csv", "No such file")
    assert scbounds("predict", "table.csv", "model.json").is_mistake("not a model file")


def test_sizes_past_the_limits_are_refused(fit, monkeypatch):
    assert fit("--learner", "rce", rows=[ROWS[0], *ROWS[1:] * 300]).is_mistake("20,000 rows")
    monkeypatch.setattr(fit_command, "MAX_ENCODED_CELLS", 100)
    assert fit(rows=ROWS).is_mistake("5 features", "limit")
    monkeypatch.setattr(fit_command, "MAX_ENCODED_CELLS", 10**6)
    assert fit("--learner", "gibbs_scm", rows=patients(3100)).is_mistake("3,000", "random subset")


def test_names_reach_the_terminal_as_text(fit):
    out = fit("--details", rows=[["[red]a[/b]", "\x1b[2J:smile:", *ROWS[0][2:]], *ROWS[1:]]).out
    assert "[red]a[/b]" in out
    assert "\\x1b[2J:smile:" in out
    assert "\x1b" not in out


def test_predict_matches_columns_by_name_and_keeps_every_row(scbounds, fit):
    fit()
    new = [
        ["Smoker", "note", " GLUCOSE", "age"],
        ["pipe", "a\rb", "10,5", "70"],
        ["", "", "4,5", ""],
    ]
    Path("new.csv").write_text(
        'Smoker;note; GLUCOSE;age\npipe;"a\rb";10,5;70\n;;4,5;\n', newline=""
    )
    result = scbounds("predict", "model.json", "new.csv")
    assert result.rows[1:] == [[*new[1], "yes"], [*new[2], "no"]]
    assert scbounds("predict", "model.json", "new.csv", "--out", "out.csv").out == ""
    assert Path("out.csv").read_bytes().decode() == result.out


def test_predict_agrees_with_python_and_flags_abstentions(scbounds, fit):
    fit("--learner", "rce")
    rows, model = scbounds("predict", "model.json", "table.csv").rows, load("model.json")
    X = pd.read_csv("table.csv").iloc[:, :3]
    assert [row[-2] for row in rows] == ["prediction", *model.predict(X)]
    assert [row[-1] == "true" for row in rows[1:]] == model.abstains(X).tolist()


def test_predict_names_what_it_cannot_read(scbounds, fit):
    fit()
    write(Path("new.csv"), [row[1:] for row in ROWS])
    assert scbounds("predict", "model.json", "new.csv").is_mistake("no column 'age'")
    write(Path("new.csv"), changed(ROWS, 3, "age", "old"))
    assert scbounds("predict", "model.json", "new.csv").is_mistake("line 3 has 'old'")
    fit("--numeric", "age")
    assert len(scbounds("predict", "model.json", "new.csv").rows) == len(ROWS)


def test_formulas_stay_text_and_negative_numbers_stay_numbers(scbounds, fit):
    fit(rows=[ROWS[0], *([*row[:3], row[3].replace("yes", "=1+1")] for row in ROWS[1:])])
    write(
        Path("new.csv"), [["@a", *ROWS[0][:3]], ["-2+3", "70", "10", "+x"], ["-2.5", "45", "4", ""]]
    )
    assert scbounds("predict", "model.json", "new.csv").rows == [
        ["'@a", *ROWS[0][:3], "prediction"],
        ["'-2+3", "70", "10", "'+x", "'=1+1"],
        ["-2.5", "45", "4", "", "no"],
    ]


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "scbounds", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pandas", "sklearn", "numba", "rich"}
    assert "scm" in done.stdout
