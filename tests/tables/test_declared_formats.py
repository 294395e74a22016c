"""Parquet, Stata and ARFF have types, which never settle how a cell is read."""

import csv
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from scbounds.model_file.migrations.reading import RULES
from scbounds.tables.cells import EXACT, GUESSED, USUAL
from scbounds.tables.files import limits
from scbounds.tables.files.labelled_rows import read_table
from scbounds.tables.files.parsed_file import Layout, read_file
from scbounds.utils.errors import DataError

OUTCOME = ["no", "yes", "yes", "no"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table"


def read(path, **flags):
    return read_table(path, **{"label": "outcome", "seed": 0} | flags)


def first_column(table):
    return table.X.spelled(0) if 0 in table.X.names else table.X.values[:, 0].tolist()


def to_parquet(path, cells):
    outcome = (OUTCOME * len(cells))[: len(cells)]
    parquet.write_table(pa.table({"a": cells, "b": np.ones(len(cells)), "outcome": outcome}), path)
    return path


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.Categorical(["01", "1", "02", "2"]), [1, 1, 2, 2]),
        (pd.Categorical([3, 1, 2, None]), [3, 1, 2, np.nan]),
        (pd.Categorical(["Low", "low", "1.0", "1"]), ["low", "low", "1", "1"]),
        (pd.Categorical(["NA", "EU", None, "EU"]), ["", "EU", "", "EU"]),
        (["1.5", "1", "2", "2"], [1.5, 1, 2, 2]),
        (["1", "2", "3", "more"], ["1", "2", "3", "more"]),
        ([True, False, True, True], ["true", "false", "true", "true"]),
    ],
)
def test_parquets_categories_and_text_are_read_by_their_cells(path, cells, expected):
    pd.DataFrame({"a": cells, "outcome": OUTCOME}).to_parquet(path)
    table = read(path)
    np.testing.assert_equal(first_column(table), expected)
    assert {each.rule for each in table.X.column_types.categorical.values()} <= {GUESSED}


def test_only_a_flag_gives_another_rule_of_spelling(path):
    to_parquet(path, pd.Categorical(["Low", "low", "1.0", "1"]))
    assert "--keep-spelling 'a'" in read(path).notes[0]
    exact = read(path, keep_spelling=["a"])
    assert first_column(exact) == ["Low", "low", "1.0", "1"]
    assert exact.X.column_types.categorical[0].rule == EXACT
    assert read(path, categorical=["a"]).X.column_types.categorical[0].rule == USUAL


def categories_in_arff(path, cells):
    return to_arff(path, "{" + ",".join(dict.fromkeys(cells)) + "}", cells)


def categories_in_stata(path, cells):
    pd.DataFrame({"a": pd.Categorical(cells), "outcome": OUTCOME}).to_stata(path, write_index=False)
    return path


@pytest.mark.parametrize(
    "write",
    [lambda p, c: to_parquet(p, pd.Categorical(c)), categories_in_arff, categories_in_stata],
    ids=["parquet", "arff", "stata"],
)
@pytest.mark.parametrize(
    ("own", "others"), [(["No", "yes", "No"], ["No", "no"]), (["1", "5", "2"], ["2", "many"])]
)
def test_another_row_does_not_change_what_a_voter_gets(path, write, own, others):
    def features(other):
        cells = read(write(path, [*own, other])).X.take(slice(3))
        return cells.constants()[0], cells.encode(cells.constants()).tolist()

    assert features(others[0]) == features(others[1])


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64(), pa.decimal128(6, 3)], ids=str)
def test_parquets_numbers_are_those_that_were_written(path, kind):
    table = read(to_parquet(path, pa.array(["0.1", None, "1.234", "730"]).cast(kind)))
    np.testing.assert_array_equal(first_column(table), [0.1, np.nan, 1.234, 730])


def test_long_ids_keep_their_digits_beside_a_gap(path):
    to_parquet(path, [2**60, 2**60 + 1, None])
    assert list(read_file(path, Layout(), []).columns["a"]) == [str(2**60), str(2**60 + 1), ""]


@pytest.mark.parametrize(
    "write",
    [
        lambda path, ids: to_parquet(path, list(map(Decimal, ids))),
        lambda path, ids: to_parquet(path, [Decimal(f"{each}.00") for each in ids]),
        lambda path, ids: to_parquet(path, pa.array(ids, pa.uint64())),
        lambda path, ids: to_arff(path, "integer", ids),
    ],
    ids=["decimal", "decimal with places", "unsigned", "arff"],
)
def test_ids_of_twenty_digits_stay_apart(path, write):
    write(path, [10**19, 10**19 + 1, 10**19, 10**19 + 2])
    assert read(path, group=["a"]).subjects.tolist() == [0, 1, 0, 2]


def test_ids_of_a_type_of_their_own_name_subjects(path):
    cells = pa.array([uuid.UUID(int=t // 2).bytes for t in range(8)], pa.uuid())
    assert read(to_parquet(path, cells), group=["a"]).subjects.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


def test_numbers_as_text_beside_a_word_are_named_and_the_flag_makes_it_a_gap(path):
    to_parquet(path, ["<0.5", *(f"{t * 7 % 30}.5" for t in range(29))])
    with pytest.raises(DataError, match=r"line 2 has '<0.5'.*--numeric 'a'"):
        read(path)
    np.testing.assert_equal(first_column(read(path, numeric=["a"]))[:3], [np.nan, 0.5, 7.5])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([[], ["a"], ["a", "b"], None], "holds lists or records.*--drop 'a'"),
        ([{"x": 1}, {"x": 2}], "holds lists or records"),
        ([1.0, 2.0, np.inf], "line 4 has 'inf'"),
        ([1.0, 1e200], "the limit is"),
    ],
)
def test_what_cannot_be_a_feature_is_named(path, cells, message):
    with pytest.raises(DataError, match=message):
        read(to_parquet(path, cells))
    assert read(path, drop=["a"]).X.column_types.names == ["b"]


@pytest.mark.parametrize("kind", [pa.null(), pa.float64()], ids=str)
def test_an_empty_column_takes_words_in_new_rows(path, kind):
    assert (
        read(to_parquet(path, pa.nulls(4, kind))).X.column_types.number_formats[0].text_is_missing
    )


def test_rows_without_a_label_leave_stored_numbers_in_step(path):
    pd.DataFrame({"a": [1.5, 2.5, 3.5], "outcome": [0, None, 1]}).to_parquet(path)
    table = read(path)
    assert (first_column(table), table.lines, table.classes) == ([1.5, 3.5], [2, 4], ["0", "1"])


def test_each_item_of_a_list_counts_towards_the_limit(path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(DataError, match="limit of 100 cells"):
        read(to_parquet(path, [[0] * 60] * 2))


def to_stata(path, labels, version=118, **columns):
    table = pd.DataFrame({"a": [1, 2, 3, 3], "outcome": OUTCOME} | columns)
    table.to_stata(path, write_index=False, value_labels=labels, version=version)
    return path


@pytest.mark.parametrize("version", [114, 118])
def test_a_class_may_be_named_like_its_column(path, version):
    to_stata(path, {"foreign": {0: "Domestic", 1: "Foreign"}}, version, foreign=[0, 1, 1, 0])
    table = read(path, label="foreign")
    assert (table.classes, table.y.tolist()) == (["Domestic", "Foreign"], [0, 1, 1, 0])
    assert table.notes == []


@pytest.mark.parametrize(
    ("labels", "classes"),
    [(["Survived", "Died"], ["Survived", "Died"]), (["yes", "no"], ["no", "yes"])],
)
def test_the_code_1_is_the_positive_class_unless_the_labels_say_otherwise(path, labels, classes):
    to_stata(path, {"outcome": dict(enumerate(labels))}, outcome=[0, 1, 1, 0])
    assert read(path).classes == classes
    assert read(path, positive=classes[0]).classes == classes[::-1]


def test_a_label_on_one_code_does_not_move_the_other_numbers(path):
    to_stata(path, {"a": {9: "missing"}}, a=np.array([0.1, 9, 0.7, 2.3], "float32"))
    np.testing.assert_equal(first_column(read(path)), [0.1, np.nan, 0.7, 2.3])


def test_a_labelled_code_among_numbers_is_named_and_the_flag_makes_it_a_gap(path):
    to_stata(path, {"a": {99: "refused"}}, a=[45, 99, 61, 30])
    with pytest.raises(DataError, match=r"99 is labelled 'refused'.*gap.*--numeric.*as a number"):
        read(path)
    np.testing.assert_array_equal(first_column(read(path, numeric=["a"])), [45, np.nan, 61, 30])
    assert first_column(read(to_stata(path, {}, a=[45, 99, 61, 30]))) == [45, 99, 61, 30]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({1: "0", 2: "1", 3: "2+"}, ["0", "1", "2+", "2+"]),
        ({2: "fair", 3: "good"}, ["1", "fair", "good", "good"]),
        ({1: "missing"}, [np.nan, 2, 3, 3]),
        ({9: "refused"}, [1, 2, 3, 3]),
    ],
)
def test_statas_labels_are_the_categories(path, labels, expected):
    np.testing.assert_equal(first_column(read(to_stata(path, {"a": labels}))), expected)


def test_codes_that_share_a_label_are_merged_aloud(path):
    table = read(to_stata(path, {"a": {1: "low", 2: "low", 3: "high"}}))
    assert first_column(table) == ["low", "low", "high", "high"]
    assert "several codes have the label 'low'" in table.notes[0]


def test_an_empty_stata_file_has_no_rows(path):
    pd.DataFrame({"a": [1.0], "outcome": [1]})[:0].to_stata(path, write_index=False)
    assert read_file(path, Layout(), []).lines == []


HEAD = (
    "% A remark\n@RELATION 'a b'\n\n@attribute 'body mass' INTEGER [0, 9] % kg\n"
    "@attribute site { 'far north' , south,\"o'er\" }\n@Attribute outcome{no, yes}\n@DATA\n"
)
ARFF_ROWS = {
    "plain": "0,'far north',no\n1.5,south,yes\n?,\"o'er\",yes\n2,?,no\n",
    "padded": " 0 , 'far north' , no\n1.5,\tsouth, yes \n? , \"o'er\",yes,\n2, ?, no",
    "unquoted": "0,far north,no\n1.5,south,yes\n?,'o\\'er',yes\n2,?,no\n",
    "tabs": '0\tfar north\tno\n1.5\tsouth\tyes\n?\t"o\'er"\tyes\n2\t?\tno\n',
    "spaces": "0 'far north' no\n1.5 south yes\n? \"o'er\" yes\n2 ? no\n",
    "remarks": "%\n0,'far north',no % a, b\n\n1.5,south,yes\n?,\"o'er\",yes\n % it's\n2,?,no\n%",
    "sparse": '{}\n{0 1.5, 1 south, 2 yes}\n{0 ?,1 "o\'er",2 yes} % {a}\n{0 2, 1 ?}\n',
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("rows", ARFF_ROWS.values(), ids=ARFF_ROWS)
def test_every_way_to_write_arff_gives_the_same_table(path, rows, ending):
    path.write_text(HEAD + rows, newline=ending)
    table = read(path)
    assert (table.X.column_types.names, table.notes) == (["body mass", "site"], [])
    np.testing.assert_array_equal(first_column(table), [0, 1.5, np.nan, 2])
    assert table.X.spelled(1) == ["far north", "south", "o'er", ""]
    assert table.y.tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,south,no,no", "Line 10 has 4 value"),
        ("1,south", "Line 10 has 2 value"),
        ("1,south,no,{3}", "Line 10.*weights"),
        ("1,east,no", "Line 10 has 'east', which the declaration of 'site' does not allow"),
        ("old,south,no", "Line 10 has 'old'"),
        ("{3 1}", "Line 10 has '3 1'"),
    ],
)
def test_a_bad_row_of_arff_is_named_by_its_line(path, row, message):
    path.write_text(f"{HEAD}1,south,yes\n% A remark\n{row}\n")
    with pytest.raises(DataError, match=message):
        read(path)


def to_arff(path, kind, cells):
    head = f"@relation t\n@attribute a {kind}\n@attribute b real\n@attribute outcome {{no,yes}}\n"
    rows = (f"{cell},1,{label}\n" for cell, label in zip(cells, OUTCOME, strict=False))
    path.write_text(f"{head}@data\n{''.join(rows)}", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("kind", "cells", "expected"),
    [
        ("{1,2,3}", ["1", "3"], [1, 3]),
        ("{'?',T}", ["'?'", "T", "?"], ["", "T", ""]),
        ("{x,y} % was {0,1}", ["x", "y"], ["x", "y"]),
        ("{x,'%}'}% it's {a}, {b}", ["x", "'%}'"], ["x", "%}"]),
        ("{'5%, or {less}',é}", ["'5%, or {less}'", "é"], ["5%, or {less}", "é"]),
        ("string", ["'a,\\tb'", "''"], ["a, b", ""]),
    ],
)
def test_arffs_categories_are_read(path, kind, cells, expected):
    assert first_column(read(to_arff(path, kind, cells))) == expected


@pytest.mark.parametrize(
    ("kind", "cell"), [("date", "2020-01-02T00:00:00"), ('date "yyyyMM"', "202001")]
)
def test_arffs_dates_are_left_out(path, kind, cell):
    assert read(to_arff(path, kind, [cell, "?"])).X.column_types.names == ["b"]


def test_arffs_dates_in_a_form_of_their_own_are_not_kept_as_numbers(path):
    with pytest.raises(DataError, match="'02012020', which is not a date with exactly one"):
        read(to_arff(path, 'date "ddMMyyyy"', ["02012020", "?"]), keep=["a"])


def test_version_2_keeps_its_spelling_of_arff_and_the_limit_on_cells_stays(path):
    path.write_text(to_arff(path, "{x,y}", ["x", "?"]).read_text().replace(" a ", " 'K' "))
    longest = csv.field_size_limit()
    assert read_file(path, Layout(), ["outcome"], RULES[2]).columns["'K'"] == ["x", "?"]
    assert csv.field_size_limit() == longest
    assert read_file(path, Layout(), ["outcome"]).columns["K"] == ["x", ""]


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
@pytest.mark.parametrize(
    "write",
    [
        lambda path: to_parquet(path, [1, 2]),
        lambda path: to_stata(path, {}),
        lambda path: to_arff(path, "real", [1, 2]),
    ],
    ids=["parquet", "stata", "arff"],
)
def test_every_reader_keeps_to_the_limits(path, monkeypatch, write, limit):
    write(path)
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(DataError, match="limit"):
        read(path)
