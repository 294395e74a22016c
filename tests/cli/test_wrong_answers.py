"""Ordinary files that could give a false guarantee, or a label from another classifier."""

import bz2
import gzip
import json
import lzma
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.worksheet.formula import ArrayFormula
from patient_tables import as_text, changed, patients, with_column, write
from sklearn.datasets import dump_svmlight_file

from scbounds import load
from scbounds.tables.files import limits

ROWS = patients()
FLAGS = ("--label", "outcome", "--out", "model.json", "--seed", 1)


def frame():
    return pd.read_csv("table.csv")


def visits(subjects=40, each=4):
    """Coin flips, with each subject's rows almost alike."""
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(subjects), each)
    table = pd.DataFrame(rng.normal(size=(subjects, 3))[who], columns=list("uvw"))
    table = (table + rng.normal(0, 0.01, table.shape)).round(4)
    table["outcome"] = rng.choice(["no", "yes"], subjects)[who]
    return table.assign(patient_id=[f"P{n:03}" for n in who], visit=np.arange(len(who)) % each)


def sorted_noise():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 2)).round(4), columns=["u", "v"])
    return table.assign(outcome=["no"] * 100 + ["yes"] * 100)[rng.random(200) < 0.8]


def test_merged_ids_stop_the_fit_and_the_advice_works(scbounds):
    visits().set_index(["patient_id", "visit"]).to_excel("t.xlsx")
    assert scbounds("fit", "t.xlsx", *FLAGS, "--drop", "patient_id").is_mistake("--group")
    said = scbounds("fit", "t.xlsx", *FLAGS, "--group", "patient_id", "--json").json
    assert (said["m"], said["upper"] > 0.5) == (40, True)
    assert "Merged cells in 'patient_id'" in said["warnings"][0]


def test_subjects_under_another_name_stop_fit_and_check(fit, scbounds):
    table = visits().drop(columns="patient_id").assign(eid=lambda t: t.index // 4 * 7919 % 1000)
    table.assign(prediction=table.outcome).to_csv("said.csv", index=False)
    table.to_csv("table.csv", index=False)
    flags = ("--learner", "scm", "--drop", "eid")
    assert fit(*flags).is_mistake("--group 'eid'")
    assert scbounds("check", "said.csv", "--label", "outcome").is_mistake("--group 'eid'")
    assert fit(*flags, "--group", "eid").err == ""


def test_an_id_on_each_subjects_first_row_alone_stops_the_fit(fit):
    table = visits()
    table.loc[table.visit > 0, "patient_id"] = None
    table.to_csv("table.csv", index=False)
    assert fit("--drop", "patient_id").is_mistake("is blank on 120 rows", "--group")
    table.ffill().to_csv("table.csv", index=False)
    assert fit("--group", "patient_id", "--json").json["m"] == 40


@pytest.mark.parametrize("writer", ["csv", "excel", "parquet"])
def test_row_names_are_left_out_with_a_warning(scbounds, writer):
    path = {"csv": "t.csv", "excel": "t.xlsx", "parquet": "t.parquet"}[writer]
    getattr(sorted_noise(), f"to_{writer}")(path)
    said = scbounds("fit", path, *FLAGS, "--json").json
    assert said["upper"] > 0.5
    assert "left out as row names" in said["warnings"][0]
    assert scbounds("verify", "model.json", path).status == 0


@pytest.mark.parametrize("column", [lambda n: n, lambda n: 9000.5 - 3 * n, lambda n: n // 7 * 2.5])
def test_a_column_that_follows_the_order_of_the_file_is_named(fit, column):
    table = sorted_noise()
    table.assign(seen=column(table.index)).to_csv("table.csv", index=False)
    assert "Pass --drop 'seen'" in fit().err
    assert fit("--drop", "seen").err == ""


def graded(classes):
    return [["u", "outcome"], *([t % 3 + 7 * t % 10 / 20, classes[t % 3]] for t in range(150))]


def test_none_beside_other_grades_is_a_class(fit, scbounds):
    said = fit("--json", rows=graded(["None", "Mild", "Severe"])).json
    assert (said["m"], sorted(said["classes"])) == (150, ["Mild", "None", "Severe"])
    assert scbounds("verify", "model.json", "table.csv").status == 0
    assert fit("--learner", "scm").is_mistake("3 classes", "--learner certified")


@pytest.mark.parametrize("gap", ["", "None", "NA"])
def test_the_guarantee_itself_says_that_rows_without_a_label_were_left_out(fit, scbounds, gap):
    for result in (
        fit(rows=graded([gap, "no", "yes"])),
        scbounds("verify", "model.json", "table.csv"),
    ):
        (sentence,) = (line for line in result.out.splitlines() if line.startswith("With 95%"))
        assert "that get a label (50 row(s) without one were left out" in sentence


@pytest.mark.parametrize(("learner", "m"), [("certified", 40), ("scm", 20)])
def test_several_columns_name_a_subject_together(fit, scbounds, learner, m):
    table = visits().drop(columns="patient_id")
    table.assign(centre=table.index // 80, id=table.index // 4 % 20).to_csv(
        "table.csv", index=False
    )
    flags = ("--group", "centre", "--group", "id", "--learner", learner)
    assert fit(*flags, "--json").json["m"] == m
    result = fit(*flags)
    assert "on one random row of a new subject" in result.out.splitlines()[0]
    assert "Subjects have" not in result.err
    assert scbounds("verify", "model.json", "table.csv").status == 0


def test_subjects_of_unequal_size_get_a_warning(fit):
    visits().iloc[3:].to_csv("table.csv", index=False)
    assert "Subjects have from 1 to 4 rows" in fit("--group", "patient_id").err


def test_a_cost_of_misses_is_compared_with_guessing_by_that_cost(fit):
    result = fit("--miss-cost", 5, "--positive", "no")
    share = np.mean([row[-1] == "yes" for row in ROWS[1:]])
    assert f"always guessing 'no', which costs {share:.3f}" in result.out
    assert "'no', the positive class" in result.out


def incomes():
    values = np.random.default_rng(0).integers(300, 5000, 150).tolist()
    cells = [[f"{v:,}".replace(",", "."), "yes" if v > 2000 else "no"] for v in values]
    Path("t.tsv").write_text(as_text([["income", "outcome"], *cells], "\t"))


def test_a_point_that_may_mark_thousands_is_asked_about_and_then_remembered(scbounds):
    incomes()
    assert scbounds("fit", "t.tsv", *FLAGS).is_mistake("'income'", "--decimal ,")
    assert scbounds("fit", "t.tsv", *FLAGS, "--decimal", ",", "--keep", "income").status == 0
    Path("one.tsv").write_text("name\tincome\nA\t3.250\n")
    assert scbounds("predict", "model.json", "one.tsv").rows[1][-1] == "yes"


def test_ordinary_decimals_with_three_places_pass(scbounds):
    table = frame().assign(glucose=lambda t: t.glucose + 0.013)
    table.to_csv("t.tsv", sep="\t", index=False, float_format="%.3f")
    assert scbounds("fit", "t.tsv", *FLAGS)[::2] == (0, "")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.assign(glucose=None), "'glucose': far more cells are missing"),
        (lambda t: t.assign(glucose=t.glucose * 18), "'glucose': the values are far"),
        (lambda t: t.assign(age=t.age / 100), "'age': the values are far"),
        (lambda t: t.assign(age=t.age * 365).head(1), "'age': the values are far"),
        (lambda t: t.assign(smoker="pipe"), "'smoker' has categories that the model does not"),
    ],
)
@pytest.mark.parametrize("learner", ["certified", "scm"])
def test_predict_names_a_column_that_is_far_from_training(fit, scbounds, change, words, learner):
    fit("--learner", learner)
    assert scbounds("predict", "model.json", write(Path("new.csv"), patients(300, 1))).err == ""
    change(frame()).to_csv("new.csv", index=False)
    assert words in scbounds("predict", "model.json", "new.csv").err


def categories(result, name):
    return next(c["categories"] for c in result.json["columns"] if c["name"] == name)


@pytest.mark.parametrize("cells", [["AA", "Aa", "aa"], ["+", "-"], ["Mild", "None"], ["A", "a"]])
def test_codes_are_categories_of_their_own(fit, cells):
    result = fit("--json", rows=with_column(ROWS, "code", lambda t: cells[t % len(cells)]))
    assert (sorted(categories(result, "code")), result.err) == (cells, "")


def test_a_slip_in_letter_case_is_merged_aloud_and_a_flag_keeps_it_apart(fit, scbounds):
    result = fit(
        "--json", rows=with_column(ROWS, "sex", lambda t: ["Male", "male", "female"][t % 3])
    )
    assert len(categories(result, "sex")) == 2
    assert "'Male' and 'male'. To keep them apart, pass --keep-spelling 'sex'" in result.err
    result = fit("--json", "--keep-spelling", "sex")
    assert (len(categories(result, "sex")), result.err) == (3, "")
    assert scbounds("verify", "model.json", "table.csv").status == 0


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize("stored", [b"<v></v>", b"<v>0</v>"])
def test_formulas_that_were_never_computed_stop_the_fit(scbounds, array, stored):
    book = openpyxl.Workbook()
    for line, row in enumerate(ROWS, start=1):
        formula = ArrayFormula(f"E{line}", f"=A{line}*2") if array else f"=A{line}*2"
        book.active.append([*row, "double" if line == 1 else formula])
    book.save("raw.xlsx")
    with zipfile.ZipFile("raw.xlsx") as raw, zipfile.ZipFile("t.xlsx", "w") as out:
        for name in raw.namelist():
            data = raw.read(name).replace(b"<v />", stored).replace(b"<v></v>", stored)
            out.writestr(name, data)
    assert scbounds("fit", "t.xlsx", *FLAGS).is_mistake("formulas", "Open the workbook")


def test_huge_numbers_are_not_taken_for_categories(fit):
    rows = with_column(ROWS, "big", lambda t: f"{t % 9 + 1}e200")
    assert fit(rows=rows).is_mistake("'big'", "limit")


def arff(table):
    kinds = {
        name: "numeric" if cells.dtype.kind in "if" else "{" + ",".join(cells.unique()) + "}"
        for name, cells in table.items()
    }
    head = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    return f"% Remark\n@relation t\n{head}@data\n" + table.to_csv(
        index=False, header=False, na_rep="?"
    )


WRITERS = {
    "csv": lambda t, path: t.to_csv(path, index=False),
    "gz": lambda t, path: path.write_bytes(gzip.compress(t.to_csv(index=False).encode())),
    "bz2": lambda t, path: path.write_bytes(bz2.compress(t.to_csv(index=False).encode())),
    "xz": lambda t, path: path.write_bytes(lzma.compress(t.to_csv(index=False).encode())),
    "zip": lambda t, path: t.to_csv(path, index=False, compression="zip"),
    "european": lambda t, path: t.to_csv(path, index=False, sep=";", decimal=","),
    "single quotes": lambda t, path: t.to_csv(path, index=False, quotechar="'", quoting=2),
    "r": lambda t, path: t.set_axis(range(1, len(t) + 1)).to_csv(path, sep="\t", index_label=False),
    "arff": lambda t, path: path.write_text(arff(t), encoding="utf-8"),
    "stata": lambda t, path: t.to_stata(path, write_index=False, version=118),
    "old stata": lambda t, path: t.to_stata(path, write_index=False, version=114),
    "xlsx": lambda t, path: t.to_excel(path, index=False, engine="openpyxl"),
    "parquet": lambda t, path: t.to_parquet(path),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_every_format_gives_the_same_model(fit, scbounds, writer):
    fit("--learner", "scm")
    WRITERS[writer](frame(), Path("other"))
    assert scbounds("verify", "model.json", "other").status == 0
    before = json.loads(Path("model.json").read_text())
    assert scbounds("fit", "other", *FLAGS, "--learner", "scm").status == 0
    assert json.loads(Path("model.json").read_text())["predictor"] == before["predictor"]


CASES = st.tuples(
    st.integers(1, 2000),
    st.none() | st.integers(1, 20_000).map(lambda n: n / 1000),
    st.sampled_from(["never", "Never", "FORMER", "régulier", "pipe"]),
)


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["certified", "scm"])
def test_a_row_gets_one_label_alone_in_any_batch_and_in_any_format(fit, scbounds, learner):
    fit("--learner", learner)
    model = load("model.json")

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.lists(CASES, min_size=1, max_size=5), st.sampled_from(sorted(WRITERS)))
    @pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
    def check(cases, writer):
        table = pd.DataFrame(cases, columns=ROWS[0][:3]).astype({"glucose": float})
        alone = [model.predict(table.iloc[[t]], on_drift="ignore")[0] for t in range(len(table))]
        WRITERS[writer](table, Path("new"))
        flags = ["--anyway", *["--decimal", ","] * (writer == "european")]
        result = scbounds("predict", "model.json", "new", *flags)
        assert [row[-1] for row in result.rows[1:]] == alone

    check()


def test_a_cell_may_hold_a_line_break(fit):
    rows = changed(with_column(ROWS, "note", lambda t: "none"), 5, "note", "seen twice,\nsent home")
    assert fit("--json", "--drop", "note", rows=rows).json["m"] == 90


def test_unpacking_keeps_to_the_size_limit(scbounds, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    Path("t.gz").write_bytes(gzip.compress(b"a,outcome\n" + b"1,2\n" * 10**6))
    assert scbounds("fit", "t.gz", *FLAGS).is_mistake("more than the limit of 1 MB")


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cf"), "SAS"),
        (b"HEADER RECORD*******LIBRARY HEADER", "SAS"),
        (gzip.compress(b"X\n\0\0\0\3", mtime=0), "R data"),
        (b'[{"age": 1}]', "JSON"),
    ],
)
def test_other_formats_are_refused_by_name(scbounds, start, name):
    Path("t").write_bytes(start)
    assert scbounds("fit", "t", *FLAGS).is_mistake(name, "CSV" if name[0] == "S" else "csv")


def test_the_recipe_for_libsvm_files_works(scbounds):
    import sklearn

    dump_svmlight_file(frame()[["age", "glucose"]].fillna(1), frame().outcome == "yes", "t.svm")
    result = scbounds("fit", "t.svm", *FLAGS)
    assert result.is_mistake("LIBSVM")
    recipe = result.err.partition("in Python: ")[2].strip().removesuffix(".")
    exec(recipe, {"sklearn": sklearn, "pandas": pd, "FILE": "t.svm"})
    assert scbounds("fit", "table.csv", "--label", "label", *FLAGS[2:]).status == 0


def test_one_run_lists_every_bad_column_and_its_advice_works(fit):
    result = fit(rows=changed(changed(ROWS, 4, "age", "<50"), 5, "glucose", "high"))
    assert result.is_mistake("--numeric 'age'", "--numeric 'glucose'")
    assert fit("--numeric", "age", "--numeric", "glucose").status == 0


@pytest.mark.parametrize("learner", ["certified", "scm"])
def test_verify_says_when_only_the_order_differs(fit, scbounds, learner):
    fit("--learner", learner)
    result = scbounds("verify", "model.json", write(Path("t.csv"), [ROWS[0], *ROWS[:0:-1]]))
    assert (result.status, "only their order differs" in result.out) == (1, True)


def test_a_confidence_is_never_rounded_up(fit):
    assert "With 99.999999999999% confidence" in fit("--delta", 1e-300).out


def test_a_billion_rows_need_no_table_of_that_size(scbounds):
    flags = ("--rows", 10**9, "--errors", 10**8, "--log-prior", -14, "--json")
    # By the normal approximation: 5.3 standard deviations above a tenth.
    assert scbounds("bound", "binomial_tail", *flags).json["upper"] == pytest.approx(
        0.10005, abs=2e-6
    )


def test_a_few_stores_are_categories_and_a_few_patients_are_subjects(fit):
    assert fit(rows=with_column(ROWS, "StoreID", lambda t: t % 5))[::2] == (0, "")
    assert fit(rows=with_column(ROWS, "PatientID", lambda t: t % 5)).is_mistake("--group")


def test_a_row_of_nothing_but_gaps_is_named(scbounds):
    frame().to_csv("t.csv", index=False)
    scbounds("fit", "t.csv", *FLAGS)
    new = frame().astype(object)
    new.iloc[0] = "NA"
    new.to_csv("new.csv", index=False)
    assert (
        "no value in any column that the model uses, the first on line 2"
        in scbounds("predict", "model.json", "new.csv").err
    )


@pytest.mark.parametrize(
    ("rows", "words"), [("", "no rows"), ("yes,yes,0.9\nno,no,\n", "line 3 has none")]
)
def test_predictions_that_cannot_be_checked_are_refused_by_cause(scbounds, tmp_path, rows, words):
    (tmp_path / "said.csv").write_text("outcome,prediction,score\n" + rows)
    flags = ["--label", "outcome", "--scores", "score", "--positive", "yes"]
    assert scbounds("check", "said.csv", *flags).is_mistake(words)
