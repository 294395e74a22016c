"""SPSS and SAS files are read, and the advice for a format that is refused leads to its table."""

import datetime
import json
import pathlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import sklearn.datasets

from scbounds.tables.files import limits
from scbounds.tables.files.labelled_rows import read_table
from scbounds.utils.errors import DataError

TABLE = pd.DataFrame(
    {
        "dose": [0, 0.1234567890123, np.nan, 7],
        "sex": ["f", "m", "f", "m"],
        "outcome": ["no", "yes", "yes", "no"],
    }
)
WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": lambda table, path: pyreadstat.write_sav(table, path, compress=True),
    "por": pyreadstat.write_por,
    "xpt 5": lambda table, path: pyreadstat.write_xport(table, path, file_format_version=5),
    "xpt 8": pyreadstat.write_xport,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path="t", **flags):
    return read_table(path, **{"label": "outcome"} | flags)


def assert_is_the_table(table):
    np.testing.assert_allclose(table.X.values[:, 0], TABLE.dose, rtol=1e-15)
    assert (table.X.spelled(1), table.y.tolist()) == (TABLE.sex.tolist(), [0, 1, 1, 0])


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_spss_and_sas_files_are_read_within_the_limits(write, monkeypatch):
    write(TABLE, "t")
    assert_is_the_table(read())
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(DataError, match="limit of 3 rows"):
        read()


def test_the_labels_and_missing_codes_of_spss_count():
    pyreadstat.write_sav(
        TABLE.fillna(99).assign(sex=[1, 2, 1, 2], outcome=[0, 1, 1, 0]),
        "t",
        variable_value_labels={"sex": {1: "f", 2: "m"}, "outcome": {0: "well", 1: "ill"}},
        missing_ranges={"dose": [99]},
    )
    assert_is_the_table(read())
    assert read().classes == ["well", "ill"]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_xport])
def test_their_dates_are_left_out_and_their_durations_keep_whole_days(write):
    table = TABLE.assign(seen=datetime.date(2020, 1, 2), waited=[5400, 129_600, np.nan, 0])
    write(table, "t", variable_format={"waited": "TIME8"})
    assert read().X.column_types.names == ["dose", "sex", "waited"]
    np.testing.assert_array_equal(read().X.values[:, 2], [1.5, 36, np.nan, 0])


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    pyreadstat.write_xport(TABLE, "t")
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(DataError, match=r"a SAS transport file.*'stats'.*pip install pyreadstat"):
        read()


@pytest.mark.parametrize(
    "start", [b"$FL2@(#) IBM", bytes(12) + b"\xc2\xea\x81\x60", b"HEADER RECORD*******LIBRARY"]
)
def test_a_damaged_file_of_theirs_is_named(start):
    Path("t").write_bytes(start)
    with pytest.raises(DataError, match=r"cannot be read as an? (SAS|SPSS)"):
        read()


def converted():
    """Runs the code that the refusal gives, and returns the file that this wrote."""
    with pytest.raises(DataError, match="in Python: ") as stop:
        read()
    code = str(stop.value).partition("in Python: ")[2].removesuffix(".")
    exec(code, {"json": json, "pathlib": pathlib, "pandas": pd, "sklearn": sklearn, "FILE": "t"})
    (path,) = Path().glob("table.*")
    return path


@pytest.mark.parametrize(
    "write",
    [
        lambda: TABLE.to_feather("t"),
        lambda: TABLE.to_json("t", orient="records", double_precision=15, indent=1),
        lambda: TABLE.to_json("t", orient="records", double_precision=15, lines=True),
    ],
    ids=["feather", "json", "json lines"],
)
def test_the_advised_code_gives_the_table(write):
    write()
    assert_is_the_table(read(converted()))


def test_the_advised_code_for_libsvm_numbers_columns_as_the_file_does():
    Path("t").write_text("-1 1:0.5 3:2\n+1 2:7\n")
    table = read(converted(), label="label")
    assert (table.X.values.tolist(), table.y.tolist()) == ([[0, 0.5, 0, 2], [0, 0, 7, 0]], [0, 1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"columns": ["a"], "data": [[1]]}', "JSON, and no list of records"),
        ("1 qid:1 1:0.5\n0 qid:1 1:2\n", "with queries.*--group"),
        ('!Series_title\t"A study"\n', "GEO"),
    ],
)
def test_no_code_is_advised_where_it_would_lose_something(content, message):
    Path("t").write_text(content)
    with pytest.raises(DataError, match=message) as stop:
        read()
    assert "Python" not in str(stop.value)


def test_the_advice_for_a_soft_file_gives_the_table():
    Path("t").write_text(
        "^DATABASE = Geo\n^SUBSET = GDS1_1\n!subset_description = ill\n!subset_sample_id = GSM2\n"
        "!dataset_table_begin\nID_REF\tGSM1\tGSM2\np1\t1.5\t2.5\np2\t3\t4\n!dataset_table_end\n"
    )
    with pytest.raises(DataError, match=r"GEO.*a row for each sample.*a column of labels"):
        read()
    samples = pd.read_csv("t", sep="\t", skiprows=5, comment="!", index_col=0).T
    samples.assign(outcome=["well", "ill"]).to_csv("table.csv")
    assert read("table.csv").X.values.tolist() == [[1.5, 3], [2.5, 4]]
