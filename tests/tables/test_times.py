"""Durations and times of day are hours. Dates are left out, or else are days."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from scbounds.tables.files.labelled_rows import read_table
from scbounds.utils.errors import DataError

WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "xlsx": lambda table, path: table.to_excel(path, index=False, engine="openpyxl"),
    "parquet": lambda table, path: table.to_parquet(path),
    "stata": lambda table, path: table.to_stata(path, write_index=False),
}


@pytest.fixture
def read(tmp_path):
    def run(cells, writer="csv", **flags):
        outcome = (["no", "yes"] * len(cells))[: len(cells)]
        WRITERS[writer](pd.DataFrame({"a": cells, "b": 1, "outcome": outcome}), tmp_path / "t.xlsx")
        return read_table(tmp_path / "t.xlsx", label="outcome", **flags)

    return run


@pytest.mark.parametrize("writer", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (pd.to_timedelta([1.5, 36, None, -0.25], unit="h"), [1.5, 36, np.nan, -0.25]),
        (pd.to_timedelta([1, 3], unit="D"), [24, 72]),
        ([datetime.time(9, 30), datetime.time(23, 0, 36)], [9.5, 23.01]),
        (["9:30 AM", "12:15 am", "12:15 PM", "1:00pm"], [9.5, 0.25, 12.25, 13]),
        (["36:30", "-0:45"], [36.5, -0.75]),
    ],
)
def test_durations_and_times_of_day_are_hours(read, writer, cells, hours):
    table = read(cells, writer)
    np.testing.assert_array_equal(table.X.values[:, 0], hours)
    assert table.notes == ["Column 'a' was read as a number of hours."]


def test_a_workbooks_durations_and_times_are_hours(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["waited", "at", "outcome"])
    book.active.append([datetime.timedelta(hours=36), datetime.time(9, 30), "no"])
    book.active.append([datetime.timedelta(minutes=15), datetime.time(0, 0), "yes"])
    book.save(tmp_path / "t.xlsx")
    values = read_table(tmp_path / "t.xlsx", label="outcome").X.values
    assert values.tolist() == [[36, 9.5], [0.25, 0]]


DAYS = pd.to_datetime(["1970-01-11", None, "2020-01-01 12:00"], format="ISO8601")


@pytest.mark.parametrize(
    ("cells", "writer", "days"),
    [
        *((DAYS, writer, [10, np.nan, 18262.5]) for writer in WRITERS),
        *(
            (DAYS.tz_localize("Etc/GMT-6"), writer, [9.75, np.nan, 18262.25])
            for writer in ("csv", "parquet")
        ),
        *((DAYS.to_period("M"), writer, [0, np.nan, 18262]) for writer in ("csv", "parquet")),
        (DAYS.to_period("Q"), "parquet", [0, np.nan, 18262]),
        (np.array(["1970-01-02", "12370-01-01"], "datetime64[ms]"), "parquet", [1, 26 * 146097]),
        (["02.01.1970", "13/01/1970", "01/14/1970", "1/1/1970"], "csv", [1, 12, 13, 0]),
        (["2-Jan-1970", "03jan1970", "January 4, 1970 6:00 PM"], "csv", [1, 2, 3.75]),
    ],
)
def test_dates_are_left_out_and_the_flag_reads_them_as_days(read, cells, writer, days):
    table = read(cells, writer)
    assert table.X.column_types.names == ["b"]
    assert all(words in table.notes[0] for words in ("a later time", "--keep 'a'"))
    np.testing.assert_array_equal(read(cells, writer, keep=["a"]).X.values[:, 0], days)


@pytest.mark.parametrize("cell", ["03/04/2020", "25/12/20", "2021-02-30"])
def test_a_date_without_one_reading_is_left_out_and_cannot_be_kept(read, cell):
    assert read(["25/12/2020", cell]).X.column_types.names == ["b"]
    with pytest.raises(DataError, match=f"line 3 has '{cell}'.*year first"):
        read(["25/12/2020", cell], keep=["a"])


@pytest.mark.parametrize(
    ("cells", "flags", "message"),
    [
        (["2020-01-02", "2020-01-03", "soon"], {}, "line 4 has 'soon'.*--drop 'a'"),
        (["low", "high", "2020-10-14"], {}, "dates or times.*--categorical 'a'"),
        (["1:30", "2:45", "long"], {}, "line 4 has 'long'"),
        (["1:30", "90"], {}, "mixes units"),
        (["59:30", "1:02:10"], {}, "hours, minutes and seconds"),
        (["2020-01-02", "2020-01-03"], {"numeric": ["a"]}, "only --keep 'a'"),
    ],
)
def test_times_among_other_cells_are_named(read, cells, flags, message):
    with pytest.raises(DataError, match=message):
        read(cells, **flags)
    assert read(cells, drop=["a"]).X.column_types.names == ["b"]
    assert len(set(read(cells, categorical=["a"]).X.spelled(0))) == len(cells)


def test_codes_that_only_resemble_dates_are_categories(read):
    assert read(["1 and 10", "12-34-56", "2020-13-01"]).X.column_types.kinds[0] == "categorical"
