"""Limits apply before the work, a missing file is reported at once, and cores change nothing."""

import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import pytest

from scbounds import load
from scbounds.model_file import document
from scbounds.tables.files import limits
from scbounds.tables.files.parsed_file import Layout, read_file
from scbounds.utils import progress
from scbounds.utils.errors import DataError, ModelFileError

ARFF = "@relation t\n@attribute a real\n@attribute b real\n@data\n"
NARROW = "a,b\n" * 20
TOO_LARGE = {
    "one line": ("10," * 100_000, "1,000 columns"),
    "a late line": (NARROW + "10," * 100_000, "1,000 columns"),
    "a row on many lines": (NARROW + ('"a\n",' + "10," * 90) * 900, "1,000 columns"),
    "late rows": (NARROW + ("10," * 99 + "10\n") * 900, "5,000 cells"),
    "late quoted rows": (NARROW + ('"10",' * 99 + "10\n") * 900, "5,000 cells"),
    "ARFF rows": (ARFF + "1,2\n" * 100_000, "1,000 rows"),
    "ARFF values": (ARFF + "10," * 100_000, "1,000 values"),
    "ARFF values with spaces": (ARFF + "10 " * 100_000, "1,000 values"),
    "ARFF attributes": ("@relation t\n" + "@attribute a real\n" * 20_000 + "@data\n", "1,000 col"),
}


@pytest.fixture
def path(tmp_path, monkeypatch):
    for name, limit in {"MAX_COLUMNS": 100, "MAX_ROWS": 1_000, "MAX_CELLS": 5_000}.items():
        monkeypatch.setattr(limits, name, limit)
    # Reading a file would otherwise reserve room for the largest one.
    monkeypatch.setattr(limits, "MAX_BYTES", 500_000)
    monkeypatch.setattr(document, "MAX_PARTS", 1_000)
    return tmp_path / "file"


def memory_to_refuse(read, error, message):
    with pytest.raises(error):  # The libraries load their own tables on first use.
        read()
    tracemalloc.start()
    try:
        with pytest.raises(error, match=f"more than (the limit of )?{message}"):
            read()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("case", TOO_LARGE)
def test_a_table_is_refused_before_its_cells_are_built(path, case):
    text, message = TOO_LARGE[case]
    path.write_text(text)
    layout = Layout(separator=",", encoding="utf-8")
    assert memory_to_refuse(lambda: read_file(path, layout, []), DataError, message) < 8 * len(text)


@pytest.mark.parametrize(("separator", "cell"), [(",", '"1,""2,3"'), (" ", "   1"), ("^", "1")])
def test_a_table_at_the_limits_is_read(path, separator, cell):
    rows = [[f"x{c}" for c in range(100)], *[[cell] * 100] * 50]
    path.write_text("\r\n".join(map(separator.join, rows)), newline="")
    file = read_file(path, Layout(separator=separator), ["x0"])
    assert (len(file.lines), len(file.columns)) == (50, 100)


@pytest.mark.parametrize("part", ["[],", "{},", '"ab",', "]]]", "[],       \n"])
def test_a_model_file_is_refused_before_its_parts_are_built(path, part):
    size = path.write_text("[" + part * 100_000 + "0]")
    assert memory_to_refuse(lambda: load(path), ModelFileError, "1,000 nearly") < 4 * size


@pytest.mark.parametrize(
    ("value", "message"), [("0,", "more than the limit of 1,000 values"), ("0.25,", "its format")]
)
def test_bare_numbers_are_refused_before_they_are_parsed(path, monkeypatch, value, message):
    path.write_text("[" + value * 10_000 + "0]")
    monkeypatch.setattr(document, "json", None)
    with pytest.raises(ModelFileError, match=message):
        load(path)


def test_a_fitted_model_opens_however_many_parts_it_has(monkeypatch):
    monkeypatch.setattr(document, "MAX_PARTS", 10)
    for name in ("bagged_rce", "bagged_threshold_scm", "boosted_scm", "certified"):
        assert len(load(Path(__file__).parent / f"version_3/{name}.json").classes_) == 2


def test_no_model_file_is_written_that_would_be_refused(fit, monkeypatch):
    monkeypatch.setattr(document, "MAX_PARTS", 10)
    monkeypatch.setattr(document, "BYTES_PER_PART", 1000)
    assert fit("--learner", "threshold_scm").is_mistake("more than the limit of 10 nearly")
    assert not Path("model.json").exists()


def test_a_missing_file_is_reported_before_the_libraries_load(tmp_path):
    program = """if True:
        import sys
        from scbounds.cli.main import run
        for command in ("fit no --label y --out m", "predict no .", "verify . no", "check . no"):
            assert run(command.split()) == 2
        assert "numpy" not in sys.modules
    """
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.stderr == "scbounds: no: No such file or directory.\n" * 4


@pytest.mark.parametrize("flags", [(), ("--learner", "scm")])
def test_the_model_file_does_not_depend_on_the_cores(fit, scbounds, flags):
    texts = set()
    for cores in (("--cores", 1), ("--cores", 3), ()):
        assert fit(*flags, *cores).status == 0
        texts.add(Path("model.json").read_text())
    assert len(texts) == 1
    assert scbounds("verify", "model.json", "table.csv").status == 0


@pytest.mark.parametrize(("flags", "on_threads"), [((), True), (("--cores", 1), False)])
def test_fit_uses_every_core_and_still_reports_progress(fit, monkeypatch, flags, on_threads):
    monkeypatch.setattr("joblib._parallel_backends.cpu_count", lambda: 2)
    seen = set()
    with progress.watching(lambda _: seen.add(threading.current_thread())):
        assert fit(*flags).status == 0
    assert seen
    assert (threading.current_thread() not in seen) == on_threads


def test_no_cores_are_refused(fit):
    assert fit("--cores", 0).is_mistake("--cores")
