"""No file of the user's is lost, and no row is shown to others."""

import errno
import os
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import patients, with_column, write

from scbounds import ThresholdSCM, load, save, write_report
from scbounds.cli import fit as fit_command

ROWS, FRESH = patients(300), patients(200, seed=1)
SCM = ("--learner", "threshold_scm")
FIT = ("fit", "table.csv", "--label", "outcome", *SCM)
PREDICT = ("predict", "model.json", "new.csv")


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def _fitted(fit):
    assert fit(*SCM).status == 0
    write(Path("new.csv"), FRESH)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def in_python():
    table = pd.read_csv("table.csv")
    X, y = table.drop(columns="outcome"), table.outcome
    return ThresholdSCM().fit(X, y), X, y


@pytest.mark.usefixtures("_fitted")
@pytest.mark.parametrize(
    "command",
    [
        (*PREDICT, "--out"),
        (*FIT, "--out"),
        (*FIT, "--out", "other.json", "--report"),
        ("check", "model.json", "new.csv", "--report"),
    ],
)
@pytest.mark.parametrize(
    "theirs", ["age,prediction\n50,yes\n", '{"format": "notes"}', "<!DOCTYPE html><p>Mine</html>"]
)
def test_a_command_replaces_only_a_file_of_its_own_kind(scbounds, command, theirs):
    Path("kept").write_text(theirs)
    before = files()
    assert scbounds(*command, "kept").is_mistake("kept exists", "--overwrite")
    assert files() == before
    assert scbounds(*command, "kept", "--overwrite").status == 0
    assert Path("kept").read_text() != theirs
    assert scbounds(*command, "kept").status == 0


@pytest.mark.usefixtures("_fitted")
def test_one_kind_of_ours_does_not_replace_another(scbounds):
    assert scbounds(*FIT, "--out", "model", "--report", "page").status == 0
    assert scbounds(*FIT, "--out", "page").is_mistake("not a model file")
    assert scbounds(*FIT, "--out", "other", "--report", "model").is_mistake("not a page")
    assert scbounds(*PREDICT, "--out", "model").is_mistake("--overwrite")


def test_fit_stops_before_the_work(fit, monkeypatch):
    monkeypatch.delattr(fit_command, "read_file")
    Path("model.json").write_text("[1]")
    assert fit().is_mistake("--overwrite")


@pytest.mark.usefixtures("_fitted")
@pytest.mark.parametrize(
    "edit",
    [
        lambda t: t.assign(truth="yes"),
        lambda t: t.assign(outcome="yes"),
        lambda t: t.assign(prediction="no"),
    ],
    ids=["labels added", "labels filled in", "corrected"],
)
def test_predictions_that_the_user_has_worked_on_are_kept(scbounds, edit):
    assert scbounds(*PREDICT, "--out", "said.csv").status == 0
    pd.read_csv("new.csv")[:50].assign(outcome="").to_csv("new.csv", index=False)
    assert scbounds(*PREDICT, "--out", "said.csv").status == 0
    said = pd.read_csv("said.csv")
    assert len(said) == 50
    edit(said).to_csv("said.csv", index=False)
    before = files()
    assert scbounds(*PREDICT, "--out", "said.csv").is_mistake("--overwrite")
    assert files() == before


@pytest.mark.usefixtures("_fitted")
def test_an_input_is_never_replaced(scbounds):
    Path("link").symlink_to("table.csv")
    before = files()
    for command in (
        (*PREDICT, "--out", "new.csv"),
        (*PREDICT, "--out", "model.json"),
        (*FIT, "--out", "link"),
        (*FIT, "--out", "model.json", "--report", "link"),
    ):
        assert scbounds(*command, "--overwrite").is_mistake()
    assert files() == before


@pytest.mark.usefixtures("scbounds")
def test_python_replaces_only_a_file_of_its_own_kind():
    model, X, y = in_python()
    for writer in (
        lambda **more: save(model, "kept", **more),
        lambda **more: write_report(model, "kept", X, y, **more),
    ):
        Path("kept").write_text("mine")
        with pytest.raises(ValueError, match="overwrite=True"):
            writer()
        assert Path("kept").read_text() == "mine"
        writer(overwrite=True)
        writer()
        assert "glucose" in Path("kept").read_text()
    Path("empty").touch()
    save(model, "empty")
    assert load("empty").predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.usefixtures("_fitted")
def test_outputs_with_rows_are_private_also_over_a_more_open_file(scbounds):
    for _ in range(2):
        scbounds(*FIT, "--out", "model.json", "--report", "page.html")
        scbounds(*PREDICT, "--out", "said.csv")
        save(in_python()[0], "saved.json")
        names = ("model.json", "said.csv", "saved.json", "page.html")
        assert list(map(mode, names)) == [0o600, 0o600, 0o600, 0o644]
        for name in names[:3]:
            Path(name).chmod(0o666)
    Path("page.html").chmod(0o640)
    scbounds(*FIT, "--out", "model.json", "--report", "page.html")
    assert mode("page.html") == 0o640


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("failing", [1, 2])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_fit_writes_both_files_or_neither(fit, monkeypatch, step, failing, again):
    if again:
        fit(*SCM, "--report", "page.html")
    before, real, calls = files(), getattr(os, step), []

    def full(*arguments):
        calls.append(arguments)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(*arguments)

    monkeypatch.setattr(os, step, full)
    result = fit(*SCM, "--report", "page.html", "--delta", 0.1)
    assert result.is_mistake(["page.html", "model.json"][failing - 1], "No space")
    assert files() == before


HANGING_WRITER = """
import os, sys
from pathlib import Path
from scbounds.utils.atomic import Kind, Output, write_whole
os.fsync = lambda _: (print(flush=True), sys.stdin.read())
write_whole({Output(Path("slow"), Kind("", bool, holds_rows=True)): "rows"})
"""


def test_the_draft_of_a_killed_writer_is_private_and_the_next_write_removes_it(fit):
    Path(".scbounds-mine.part").write_text("mine")
    command = [sys.executable, "-c", HANGING_WRITER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        (draft,) = Path().glob(f".scbounds-{'?' * 12}.part")
        assert (fit(*SCM).status, draft.read_text(), mode(draft)) == (0, "rows", 0o600)
        writer.send_signal(signal.SIGKILL)
        writer.wait()
    assert draft.exists()
    fit(*SCM)
    assert sorted(files()) == [".scbounds-mine.part", "model.json", "table.csv"]


def wards(rows, small):
    return with_column(rows, "ward", lambda t: "Attic" if t < small else "North")


@pytest.mark.parametrize(("small", "shown"), [(1, False), (4, False), (40, True)])
def test_a_page_withholds_small_subgroups(fit, scbounds, small, shown):
    result = fit(*SCM, "--by", "ward", "--report", "fit.html", rows=wards(ROWS, small))
    assert "ward=attic" in result.out.lower()
    write(Path("new.csv"), wards(FRESH, small))
    scbounds("check", "model.json", "new.csv", "--by", "ward", "--report", "check.html")
    model, X, y = in_python()
    write_report(model, "python.html", X, y, by="ward")
    for name in ("fit", "check", "python"):
        page = Path(f"{name}.html").read_text().lower()
        assert ("attic" in page, "are withheld." in page, "north" in page) == (shown, not shown, 1)
        # The counts of the only other ward would give those of the attic by subtraction.
        assert bool(re.search(r"north</td><td [^>]*>\d+ of", page)) == shown


def test_a_rule_on_a_page_does_not_name_a_small_subgroup(fit):
    rng = np.random.default_rng(0)
    cells = [[rng.choice(["North", "South"]), dose] for dose in rng.random(100).round(3)]
    rows = [[ward, dose, "yes" if dose > 0.6 else "no"] for ward, dose in cells]
    rows += [["Attic", dose, "yes"] for dose in (0.1, 0.2, 0.3, 0.4)]
    flags = (*SCM, "--by", "ward", "--report", "fit.html")
    assert "ward is 'Attic'" in fit(*flags, rows=[["ward", "dose", "outcome"], *rows]).out
    page = Path("fit.html").read_text()
    assert ("Attic" in page, "ward is (withheld)" in page) == (False, True)


def test_a_page_gives_no_counts_for_a_rule_that_covers_a_few_rows(fit):
    rng = np.random.default_rng(0)
    doses = rng.random(400).round(4)
    # A few cases at the top of the range differ from their neighbours.
    rows = [["dose", "outcome"], *zip(doses, (doses > 0.5) & (doses < 0.985), strict=True)]
    out = fit("--learner", "rules", "--report", "fit.html", rows=rows).out
    covered = [int(n) for n in re.findall(r"wrong of (\d+)", out)]
    shown = [int(n) for n in re.findall(r"wrong of (\d+)", Path("fit.html").read_text())]
    assert shown == [n for n in covered if n >= 5] != covered


def test_the_page_explains_its_digest_and_tells_long_class_names_apart(fit):
    start = "a malignant neoplasm of the upper outer quadrant, "
    names = {"yes": f"{start}left", "no": f"{start}right"}
    rows = [ROWS[0], *([*row[:-1], names[row[-1]]] for row in ROWS[1:])]
    fit(*SCM, "--positive", names["yes"], "--report", "page.html", rows=rows)
    page = Path("page.html").read_text().replace("&#39;", "'")
    assert re.search(r"<dd>[0-9a-f]{64} <span[^>]*>This is a fingerprint", page)
    matrix = page.partition("Confusion matrix")[2].partition("</table>")[0]
    cells = re.findall(r"<t[dh]\b[^>]*>([^<]*)", matrix)
    header, first, second = cells[:3], cells[3:6], cells[6:]
    assert header == ["", "(1)", "(2)"]
    assert first[0] == f"(1) truly '{start}left' (positive)"
    assert second[0] == f"(2) truly '{start}right'"
    # The model is mostly right, so the large counts are those where the numbers agree.
    assert int(first[1]) > int(first[2])
    assert int(second[2]) > int(second[1])
