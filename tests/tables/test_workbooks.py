"""Workbooks as Excel and other programs write them."""

import datetime
import re
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from patient_tables import patients, write

from scbounds.model_file.migrations.reading import RULES
from scbounds.tables.files.labelled_rows import read_table
from scbounds.tables.files.parsed_file import Layout, read_file
from scbounds.utils.errors import DataError

ROWS = patients()


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(ROWS[0])
    for age, glucose, *words in ROWS[1:]:
        book.active.append([int(age), float(glucose) if glucose else None, *words])
    return book


@pytest.fixture
def saved(book, tmp_path):
    """Saves the book, with a pattern replaced in its XML."""

    def save(pattern=b"^", replacement=b""):
        book.save(tmp_path / "raw.xlsx")
        path, changes = tmp_path / "table.xlsx", 0
        with zipfile.ZipFile(tmp_path / "raw.xlsx") as raw, zipfile.ZipFile(path, "w") as out:
            for name in raw.namelist():
                data, count = re.subn(pattern, replacement, raw.read(name))
                out.writestr(name, data)
                changes += count
        assert changes
        return path

    return save


def is_clean(path, **flags):
    table = read_table(path, label="outcome", **flags)
    clean = read_table(write(path.with_suffix(".csv"), ROWS), label="outcome")
    return (table.digest, table.notes) == (clean.digest, [])


ESCAPED_RETURN = rb">never</t>", b' xml:space="preserve">never_x000D_\n</t>'
QUIRKS = {
    "escaped return": ESCAPED_RETURN,
    "escaped return in labels": (rb">yes</t>", b">yes_x000D_\n</t>"),
    "empty fill": (rb"<fill><patternFill ?/></fill>", b"<fill/>"),
    "too small a size": (rb'<dimension ref="[^"]*"', b'<dimension ref="A1:B2"'),
    "too large a size": (rb'<dimension ref="[^"]*"', b'<dimension ref="A1:XFD1048576"'),
    "relative links": (rb'Target="/xl/', b'Target="'),
    "strict": (
        rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/(main|relationships)",
        rb"purl.oclc.org/ooxml/\1/\2",
    ),
}


@pytest.mark.parametrize("quirk", QUIRKS.values(), ids=QUIRKS)
def test_a_quirk_of_the_writer_changes_nothing(saved, quirk):
    assert is_clean(saved(*quirk))


def test_rich_text_a_chart_and_a_far_cell_with_only_a_style_change_nothing(book, saved):
    book.active["D1"] = CellRichText("out", TextBlock(InlineFont(b=True), "come"))
    book.active["XFD1048576"].number_format = "0.0"
    book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    assert is_clean(saved())


def test_version_2_still_knows_a_return_by_its_escape(saved):
    sheet = read_file(saved(*ESCAPED_RETURN), Layout(), ["outcome"], RULES[2])
    assert "never_x000D_\n" in sheet.columns["smoker"]


@pytest.mark.parametrize("grouped", [False, True])
def test_a_hidden_column_is_left_out_until_it_is_named(book, saved, grouped):
    for line, row in enumerate(ROWS, start=1):
        book.active[f"F{line}"] = "copy" if line == 1 else int(row[-1] == "yes")
    book.active.column_dimensions.group("E" if grouped else "F", "F", hidden=True)
    table = read_table(saved(), label="outcome")
    assert table.X.column_types.names == ROWS[0][:3]
    assert re.match("Column 'copy' is hidden.*--keep 'copy'", table.notes[0])
    assert "copy" in read_table(saved(), label="outcome", keep=["copy"]).X.column_types.names
    assert is_clean(saved(), drop=["copy"])


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_if_it_is_named(book, saved, state):
    draft = book.create_sheet("Draft")
    draft.sheet_state = state
    for row in ROWS[:41]:
        draft.append(row)
    assert is_clean(saved())
    book.active["D1"] = "final outcome"
    with pytest.raises(DataError, match="no column 'outcome'"):
        read_table(saved(), label="outcome")
    assert len(read_table(saved(), label="outcome", sheet="Draft").y) == 40


def test_an_error_in_a_cell_keeps_its_name(book, saved):
    book.active["B9"] = "#N/A"
    assert is_clean(saved())
    assert read_file(saved(), Layout(), ["outcome"]).columns["glucose"][7] == "#N/A"


@pytest.mark.parametrize("hiding", [b'hidden="1"', b'ht="0"'])
def test_hidden_rows_of_the_table_stop_all_but_an_old_model(saved, hiding):
    path = saved(rb'<row r="5"', b'<row r="5" ' + hiding)
    with pytest.raises(DataError, match=r"1 row\(s\) are hidden.*line 5. Show them"):
        read_table(path, label="outcome")
    assert len(read_file(path, Layout(), ["outcome"], RULES[3]).lines) == 90
    assert is_clean(saved())


def test_a_hidden_row_that_is_empty_changes_nothing(book, saved):
    book.active.row_dimensions[200].hidden = True
    assert is_clean(saved())


def test_formulas_that_all_give_0_stop_and_a_column_of_them_beside_others_does_not(book, saved):
    def stored(*results):
        for letter, result in zip("EF", results, strict=True):
            book.active[f"{letter}1"], book.active[f"{letter}2"] = letter, f"={result}"
        book.calculation.fullCalcOnLoad = False
        return saved(rb"<f>(\d)</f><v ?(/>|></v>)", rb"<f>\1</f><v>\1</v>")

    with pytest.raises(DataError, match="Every formula in it gives 0"):
        read_table(stored(0, 0), label="outcome")
    assert read_table(stored(0, 7), label="outcome").X.values[0, 3:].tolist() == [0, 7]
    book.active["E2"] = book.active["F2"] = 0
    assert read_table(saved(), label="outcome").X.values[0, 3:].tolist() == [0, 0]


def test_ids_of_twenty_digits_keep_them(book, saved):
    for line in range(1, len(ROWS) + 1):
        book.active[f"E{line}"] = "account" if line == 1 else 7000 + line // 2
    path = saved(rb"<v>(7\d\d\d)</v>", rb"<v>1000000000000000\1</v>")
    assert len(set(read_table(path, label="outcome", group=["account"]).subjects)) == 45


def test_a_stored_number_and_the_same_text_are_each_read_as_what_they_are(book, saved):
    book.active["B2"], book.active["B3"] = 1.234, "1.234"
    assert read_table(saved(), label="outcome", decimal=",").X.values[:2, 1].tolist() == [
        1.234,
        1234,
    ]


def test_a_panic_of_the_reader_is_a_clear_error(book, saved):
    book.active["E2"] = datetime.date(2020, 1, 2)
    with pytest.raises(DataError, match="cannot be read as an xlsx workbook"):
        read_table(saved(rb"<v>43832</v>", b"<v>-1e300</v>"), label="outcome")


def test_a_far_cell_is_refused_before_the_sheet_fills_the_memory(book, saved):
    book.create_sheet("Notes")["XFD900000"] = "stray"
    with pytest.raises(DataError, match=r"'Notes' reaches column XFD and row 900,000.*limit"):
        read_table(saved(), label="outcome")
    assert is_clean(saved(), sheet="sheet")
