import contextlib
import re
import shlex
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from patient_tables import HEADER, as_text, changed, patients, with_column, write

from scbounds.tables.cells import number
from scbounds.tables.files import limits
from scbounds.tables.files.labelled_rows import read_table
from scbounds.tables.hazards.ids import looks_like_id
from scbounds.utils.errors import DataError
from scbounds.utils.randomness import kept_rows

ROWS = patients()
TEXT = as_text(ROWS)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def run(content, **options):
        content = as_text(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **{"label": "outcome", "seed": 0} | options)

    return run


def column(table, name):
    c = table.X.column_types.names.index(name)
    return table.X.spelled(c) if c in table.X.names else table.X.values[:, c].tolist()


def each_cell(change):
    return [ROWS[0], *([change(cell) for cell in row] for row in ROWS[1:])]


def test_columns_are_typed_and_labels_are_signs(read):
    table = read("a,b,outcome\n1.5,Red,no\nNA,,yes\n-2,red ,no\n")
    np.testing.assert_array_equal(column(table, "a"), [1.5, np.nan, -2])
    assert column(table, "b") == ["red", "", "red"]
    assert table.X.column_types.kinds == ["numeric", "categorical"]
    assert (table.y.tolist(), table.classes, table.lines) == ([0, 1, 0], ["no", "yes"], [2, 3, 4])


SAVED = {
    "tabs": as_text(ROWS, "\t"),
    "decimal commas": as_text(each_cell(lambda cell: cell.replace(".", ",")), ";"),
    "quoted decimal commas": as_text(each_cell(lambda cell: cell.replace(".", ","))),
    "separator hint": "sep=|\n" + as_text(ROWS, "|"),
    "crlf": as_text(ROWS, ending="\r\n"),
    "cr": as_text(ROWS, ending="\r"),
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    "blank rows": "\n" + TEXT.replace("\n", "\n\n,,,\n", 5),
    "title": "Patients, spring; by outcome\noutcome,,,\n\n" + TEXT,
    "footnote": TEXT + "Source: none\n",
    "header again": TEXT.replace("yes\n", f"yes\n{','.join(HEADER)}\n", 1),
    "empty columns": as_text([["", *row, ""] for row in ROWS]),
    "spaces": TEXT.replace(",", " ,\u00a0 "),
    "full width": TEXT.replace("yes", "ｙｅｓ", 3).replace("5", "５"),
    "upper case": TEXT.upper(),
    "mixed case": TEXT.replace("yes", "Yes", 7),
    "columns in another order": as_text([row[::-1] for row in ROWS]),
    **{
        f"missing as {w}": as_text(each_cell(lambda c, w=w: c or w))
        for w in ("NA", "?", "#N/A", "null", "-")
    },
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_is_the_clean_table(read, content):
    table, clean = read(content), read(TEXT)
    assert table.digest == clean.digest
    assert table.y.tolist() == clean.y.tolist()


def test_workbooks_and_parquet_are_the_clean_table(read, tmp_path):
    frame = pd.read_csv(write(tmp_path / "table.csv", ROWS))
    with pd.ExcelWriter(tmp_path / "table.xlsx") as book:
        pd.DataFrame({"About": ["synthetic"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    frame.astype({"glucose": "float32"}).set_axis(frame.index**2).to_parquet(
        tmp_path / "table.parquet"
    )
    for name in ("table.xlsx", "table.parquet"):
        assert read_table(tmp_path / name, label="outcome").digest == read(TEXT).digest


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


def test_two_likely_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "table.xlsx", First=ROWS, Second=ROWS[:41])
    with pytest.raises(DataError, match="--sheet: 'First', 'Second'"):
        read_table(path, label="outcome")
    assert len(read_table(path, label="outcome", sheet="second").y) == 40


def test_a_stored_number_keeps_its_point_beside_text_with_commas(tmp_path):
    path = workbook(tmp_path / "t.xlsx", A=[["a", "outcome"], [1.234, "no"], ["2,5", "yes"]])
    assert column(read_table(path, label="outcome"), "a") == [1.234, 2.5]


def test_formulas_without_results_are_not_missing_cells(tmp_path):
    path = workbook(tmp_path / "t.xlsx", A=[["a", "outcome"], ["=1+1", "no"], [3, "yes"]])
    with pytest.raises(DataError, match="no stored results"):
        read_table(path, label="outcome")


REFUSED = {
    "stray word": (changed(ROWS, 5, "age", "old"), r"line 5 has 'old'.*--numeric 'age'.*--categ"),
    "one word, often": ("a,outcome\n1,no\n2,no\n" + "untested,yes\n" * 5, "line 4 has 'untested'"),
    "nul": (changed(ROWS, 5, "smoker", "a\0"), "Line 5 holds a NUL"),
    "infinity": (changed(ROWS, 5, "age", "inf"), "line 5 has 'inf'"),
    "two units": (changed(ROWS, 5, "age", "12%"), "mixes units"),
    "third label": (changed(ROWS, 7, "outcome", "yse"), "3 classes.*'yse'. Line 7"),
    "one class": ("a,outcome\n1,yes\n2,NA\n", "only 'yes'"),
    "no header": (ROWS[1:], "--header 0"),
    "misspelt name": (TEXT.replace("outcome", "outcomes"), "Did you mean 'outcomes'"),
    "same name": (TEXT.replace("glucose", "Age"), "2 columns are named 'age'"),
    "short row": ([*ROWS[:3], ROWS[3][1:], *ROWS[4:]], "Line 4 has 3 cell"),
    "long row": ([*ROWS[:3], ["1", *ROWS[3]], *ROWS[4:]], "Line 4 has 5 cell"),
    "endless cell": (TEXT + '"' + "x" * 140_000, "from line 92 on has more than"),
    "open quote": (TEXT.replace(",no\n", ',"no\n', 1), "never closed"),
    "two stray quotes": (TEXT.replace(",never", ',"never', 2), "runs on to line"),
    "thousands or decimals": ('a,outcome\n"1,234",no\n5,yes\n', "line 2 has '1,234'.*--decimal"),
    "points among semicolons": ("a;outcome\n1.234;no\n5;yes\n", "--decimal"),
    "measures": (with_column(ROWS, "mass", lambda t: f"{t}.5 kg"), "mixes numbers with text"),
    "empty": ("\n\n", "empty"),
    "label only": ("outcome\nyes\nno\n", "No column is left"),
    "old workbook": (b"\xd0\xcf\x11\xe0\x00", "Save it as plain xlsx"),
    "damaged workbook": (b"PK\x03\x04\x00", "cannot be read as an xlsx"),
    "damaged parquet": (b"PAR1\x00\x01", "cannot be read as a Parquet"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_ambiguous_or_broken_is_named(read, content, message):
    with pytest.raises(DataError, match=f"table.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("encoding", "classes"), [("cp1251", ["болен", "здоров"]), ("cp1252", ["guéri", "âgé"])]
)
def test_text_that_is_not_unicode_needs_its_encoding_named(read, encoding, classes):
    data = "a,outcome\n1,{}\n2,{}\n".format(*classes).encode(encoding)
    with pytest.raises(DataError, match=f"--encoding {encoding}"):
        read(data)
    assert read(data, encoding=encoding).classes == classes


def test_one_accent_at_the_end_of_a_long_file_counts(read):
    text = "a,b,outcome\n" + f"{'x' * 500},1,no\n" * 500 + "é,2,yes\n"
    assert column(read(text), "a")[-1] == "é"
    with pytest.raises(DataError, match="--encoding"):
        read(text.encode("cp1252"))


@pytest.mark.parametrize("encoding", ["ascii", "no-such"])
def test_a_wrong_encoding_is_named(read, encoding):
    with pytest.raises(DataError, match=f"cannot be read as '{encoding}' text"):
        read(TEXT, encoding=encoding)


QUESTIONS = ["Your age", "Your glucose", "Do you smoke?", "Were you ill?"]
IMPORT_IDS = [f'{{"ImportId":"QID{n}"}}' for n in range(4)]


def transposed(rows):
    return [list(row) for row in zip(*rows, strict=True)]


def genes(count):
    names = ["gene", *(f"g{n}" for n in range(count)), "outcome"]
    return transposed([names, *([f"S{t}", *[t / 4] * count, t % 2] for t in range(12))])


LAYOUTS = {
    "two headers": ([HEADER, QUESTIONS, *ROWS[1:]], "Line 2 looks like more header"),
    "three headers": ([HEADER, QUESTIONS, IMPORT_IDS, *ROWS[1:]], "Lines 2 and 3 look like more"),
    "headers above words": (
        [HEADER, QUESTIONS, *(["old", "low", *row[2:]] for row in ROWS[1:])],
        "Line 2 looks like more header",
    ),
    "cases in columns": (transposed(ROWS), "Line 4 is a row with the name 'outcome'. Transpose"),
    "labels on top": (transposed([row[::-1] for row in ROWS]), "Line 1 is a row.*Transpose"),
    "labels far down": (genes(200), "no column 'outcome'.*A row has that name. Transpose"),
    "three ticked boxes": (
        with_column(ROWS, "signs", lambda t: ["1", "2", "3", "1,3", "1,2,3"][t % 5]),
        "'signs' seems to list ticked boxes.*--categorical 'signs'",
    ),
}


@pytest.mark.parametrize(("rows", "message"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_that_cannot_be_read_is_named(read, rows, message):
    with pytest.raises(DataError, match=message):
        read(rows)


def test_cases_in_too_many_columns_are_counted_truly(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 50)
    with pytest.raises(DataError, match=r"It has 91 columns.*transpose"):
        read(transposed(ROWS))


def test_ticked_boxes_that_pass_for_decimals_need_a_flag_and_decimals_do_not(read):
    def signs(cells, **flags):
        rows = with_column(ROWS, "signs", lambda t: cells[t % len(cells)])
        return column(read(rows, **flags), "signs")

    boxes = ["1", "2", "3", "1,2", "1,3", "2,3", ""]
    with pytest.raises(DataError, match=r"as in '1,2'.*--numeric 'signs'.*--categorical 'signs'"):
        signs(boxes)
    assert len(set(signs(boxes, categorical=["signs"]))) == len(boxes)
    assert signs(boxes, numeric=["signs"])[3] == 1.2
    for decimals in (["1", "1,5", "2", "2,5"], ["1,25", "2,75"], ["1,3", "2,2"], ["0,4", "1,3"]):
        assert signs(decimals)[1] == float(decimals[1].replace(",", "."))


CELLS = ["5.041", "1,234", "1,5", "2.5", "730", "1,234.5", "$1,234", "+1,234", "", "14:30", "word"]


@pytest.mark.parametrize("decimal", [None, ".", ","])
@pytest.mark.parametrize("separator", ",;")
def test_other_rows_may_cause_a_refusal_and_never_change_a_value(read, separator, decimal):
    for own in CELLS:
        seen = set()
        for other in CELLS:
            rows = [["a", "b", "outcome"], [own, "1", "no"], *[[other, "1", "yes"]] * 2]
            with contextlib.suppress(DataError):
                cells = read(as_text(rows, separator), decimal=decimal).X.take(slice(1))
                seen.add(repr(cells.constants()))
        assert len(seen) <= 1, own


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["5.041", "1.5"], [5.041, 1.5]),
        (["5.041", "4.870"], [5.041, 4.87]),
        (["5,041", "1,5"], [5.041, 1.5]),
    ],
)
def test_a_lone_separator_is_the_decimal_mark(read, cells, values):
    assert column(read([["a", "outcome"], [cells[0], "no"], [cells[1], "yes"]]), "a") == values


@pytest.mark.parametrize(
    ("cells", "mark", "value"), [(["5.041", "1,5"], ",", 5041), (["5,041", "1,234.5"], ".", 5041)]
)
def test_a_sign_that_it_marks_thousands_is_a_refusal(read, cells, mark, value):
    rows = [["a", "outcome"], [cells[0], "no"], [cells[1], "yes"]]
    with pytest.raises(DataError, match=rf"--decimal {re.escape(mark)} if \w+ is {value}"):
        read(rows)
    assert column(read(rows, decimal=mark), "a")[0] == value


def test_a_remark_in_a_column_without_a_name_adds_no_feature(read):
    rows = [[*row, "call back" if t == 9 else ""] for t, row in enumerate(ROWS)]
    assert read(rows).digest == read(ROWS).digest
    assert column(read(rows, keep=["column 5"]), "column 5")[8] == "call back"


@pytest.mark.parametrize("name", ["Owner's $5 fee", "it's $(echo Z)", "long " * 12 + "name"])
def test_an_advised_flag_can_be_pasted_into_a_shell(read, name):
    rows = with_column(ROWS, name, lambda t: "high" if t == 4 else str(t % 7))
    with pytest.raises(DataError) as stop:
        read(rows)
    (pasted,) = shlex.split(re.search("--numeric (.*) to count", str(stop.value))[1])
    assert column(read(rows, numeric=[pasted]), name)[5] == 5


def test_flags_settle_what_is_ambiguous(read):
    thousands = 'a,outcome\n"1,234",no\n5,yes\n'
    assert [column(read(thousands, decimal=mark), "a")[0] for mark in ".,"] == [1234, 1.234]
    stray = changed(ROWS, 5, "age", "old")
    assert read(stray, numeric=["age"]).digest == read(changed(ROWS, 5, "age", "")).digest
    assert read(stray, categorical=["AGE"]).X.column_types.kinds[0] == "categorical"
    assert (
        column(read("a,outcome\nсиний,no\nb,yes\n".encode("cp1251"), encoding="cp1251"), "a")[0]
        == "синий"
    )
    assert read(ROWS[1:], header=0, label="4").y.tolist() == read(ROWS).y.tolist()
    assert read(with_column(ROWS, "Ward Name", str), drop=["ward_name"]).digest == read(ROWS).digest
    assert read(ROWS, positive="NO").y.tolist() == (1 - read(ROWS).y).tolist()


@pytest.mark.parametrize("label", ["yes", "57"])
def test_a_cell_of_a_file_without_header_is_not_taken_for_a_name(read, label):
    with pytest.raises(DataError, match="--header 0"):
        read("50,yes\n57,no\n61,yes\n", label=label)


@pytest.mark.parametrize("classes", [("-", "+"), ("none", "some"), ("2", "10"), ("FALSE", "TRUE")])
def test_the_later_label_is_positive(read, classes):
    assert read(f"a,outcome\n1,{classes[1]}\n2,{classes[0]}\n").classes == list(classes)


def test_rows_without_a_label_are_left_out_with_a_note(read):
    table = read(changed(ROWS, 4, "outcome", "n/a"))
    assert 4 not in table.lines
    assert "line 4" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("−3", -3),
        ("(1,200.5)", -1200.5),
        ("7.25-", -7.25),
        ("1,5E-3", 0.0015),
        ("0,125", 0.125),
        ("1.1%", 0.011),
        ("-$1,200.50", -1200.5),
        ("12,34,567.5", 1234567.5),
    ],
)
def test_a_number_that_has_one_reading_gets_it(text, value):
    assert {number(text).value(mark) for mark in ".,"} == {value}


@pytest.mark.parametrize("name", ["id", "Patient ID", "patientId", "subject", "MRN", "case_no"])
def test_a_repeated_id_stops_the_reader_even_when_dropped(read, name):
    visits = with_column(ROWS, name, lambda t: str(t // 3))
    with pytest.raises(DataError, match=r"on 3 rows.*--group.*--independent"):
        read(visits, drop=[name])
    assert len(read(visits, group=[name]).one_row_each().y) == 30
    assert len(read(visits, drop=[name], independent=True).y) == 90


def test_codes_and_row_numbers_are_ids_and_measurements_are_not():
    assert looks_like_id("who", [f"P{t // 2:03}" for t in range(60)])
    assert looks_like_id("column 1", list(map(str, range(60))))
    assert looks_like_id("who", [str(1 + t // 2) for t in range(60)])
    for name in ("patient_age", "acid", "valid"):
        assert not looks_like_id(name, [str(20 + t // 2) for t in range(60)])


def test_grouping_by_one_id_does_not_excuse_another(read):
    rows = with_column(with_column(ROWS, "visit_id", str), "patient", lambda t: str(t // 3))
    with pytest.raises(DataError, match="'patient' looks like an id"):
        read(rows, group=["visit_id"])


def test_the_draw_is_uniform_seeded_and_blind_to_spelling(read):
    draws = Counter(tuple(kept_rows(["a", "b", "a", "a"], seed)) for seed in range(900))
    assert set(draws) == {(0, 1), (1, 2), (1, 3)}
    assert min(draws.values()) > 250
    rows = with_column(ROWS, "who", lambda t: [" {}", "00{}", "{}.0"][t % 3].format(t // 3))
    first, again, other = (
        read(rows, group=["who"], seed=seed).one_row_each() for seed in (1, 1, 2)
    )
    assert first.lines == again.lines != other.lines
    assert [(line - 2) // 3 for line in first.lines] == list(range(30))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(DataError, match="limit"):
        read(TEXT)


def test_too_many_categories_are_refused(read):
    rows = with_column(patients(1001), "remark", lambda t: f"a remark, {t} long")
    with pytest.raises(DataError, match=r"1,001 categories.*--drop 'remark'"):
        read(rows)


words = st.text('abcé ,;"\t', max_size=5).map(lambda text: f"w{text}w")
records = st.tuples(st.floats(-1e30, 1e30) | st.none(), words, st.booleans())


@given(
    st.lists(records, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_table_comes_back_from_any_dialect(read, drawn, separator, mark, encoding, ending):
    drawn = [(0.5, "w", True), (None, "w", False), *drawn]
    rows = [["" if x is None else repr(x).replace(".", mark), word, y] for x, word, y in drawn]
    table = read(as_text([["x", "word", "outcome"], *rows], separator, ending).encode(encoding))
    np.testing.assert_array_equal(column(table, "x"), np.array([x for x, _, _ in drawn], float))
    assert column(table, "word") == [" ".join(word.split()) for _, word, _ in drawn]
    assert (table.y > 0).tolist() == [y for _, _, y in drawn]


@given(
    st.integers(0, 200),
    st.integers(0, 9),
    st.binary(max_size=4) | st.text(',"\n;e%²', max_size=4).map(str.encode),
)
def test_a_damaged_file_gives_a_table_or_a_data_error(read, at, cut, inserted):
    data = as_text(ROWS[:12]).encode()
    with contextlib.suppress(DataError):
        table = read(data[:at] + inserted + data[at + cut :])
        assert len(table.X) == len(table.y) == len(table.lines)
        assert set(table.y) == set(range(len(table.classes)))


@given(st.integers(2, len(ROWS)), st.sampled_from(HEADER[:3]))
def test_any_changed_cell_changes_the_digest(read, line, name):
    assert read(changed(ROWS, line, name, "1000")).digest != read(ROWS).digest
