"""A long text file, which Arrow parts and converts, is read as a short one is."""

import random

import numpy as np
import pytest

from scbounds.tables.files import text_file
from scbounds.tables.files.columns import stored_numbers
from scbounds.tables.files.labelled_rows import read_table
from scbounds.tables.files.parsed_file import Layout, read_file
from scbounds.utils.errors import DataError

ODD_CELLS = (
    *("", "NA", "-", "007", "-0", "+5", "5.", ",5", "1e200", "1.234e98", "1.234e-999", "1.234e2"),
    *("1,234", "5.041", "730", "1,3", "inf", "nan(1)", "1-2", "$4", "１２", " 1", "x", "'+ve"),
    *('"a,b"', '"a\r\nb;c\nd"', '" a"', ' "a"', '"a""b"', 'a"b', '""', "'a'", "'a,b'", '"open'),
)
ODD_LINES = ("", " ", ",,", ";;", "\u200b", "# note", "Source: me", "A,B,OUTCOME", "1,2,yes,")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


def awkward(seed):
    rng = random.Random(seed)
    separator = rng.choice(",,;\t ")
    mark = "," if separator == ";" else "."
    digits, quote = rng.choice([0, 1, 3, 17]), rng.choice(["", '"'])
    rows = [
        [f"{rng.uniform(1, 9):.{digits}f}".replace(".", mark) for _ in "ab"] + [quote + y + quote]
        for y in rng.choices(["yes", "no"], k=12)
    ]
    for _ in range(rng.randrange(3)):
        rng.choice(rows)[rng.randrange(2)] = rng.choice(ODD_CELLS)
    lines = list(map(separator.join, [["a", "b", "outcome"], *rows]))
    if rng.random() < 0.4:
        lines.insert(rng.randrange(len(lines) + 1), rng.choice(ODD_LINES))
    ending = rng.choice(["\n", "\r\n", "\r"])
    return ending.join(lines) + rng.choice([ending, ""]), rng.choice([None, None, ".", ","])


def outcome(path, decimal):
    found = []
    try:
        file = read_file(path, Layout(), ["outcome"])
        found += [file.lines, {name: list(cells) for name, cells in file.columns.items()}]
        table = read_table(path, label="outcome", seed=0, decimal=decimal)
    except DataError as error:
        return [*found, str(error)]
    return [*found, table.checksums, table.X.column_types.number_formats, table.notes]


def test_cells_lines_notes_and_errors_do_not_depend_on_the_size(path, monkeypatch):
    tables = 0
    for text, decimal in map(awkward, range(150)):
        path.write_bytes(text.encode())
        monkeypatch.setattr(text_file, "FEW_LINES", 100)
        expected = outcome(path, decimal)
        monkeypatch.setattr(text_file, "FEW_LINES", 0)
        assert outcome(path, decimal) == expected, text
        tables += isinstance(expected[-1], list)
    assert tables > 60


@pytest.mark.parametrize("other", ["1.234e-999", "1.234e98", "0.5", "2,5", "NA", "1.234"])
def test_no_other_row_changes_a_value(path, monkeypatch, other):
    monkeypatch.setattr(text_file, "FEW_LINES", 0)
    path.write_text(f"a;outcome\n{other};no\n1.234e2;yes\n1,234;no\n")
    for decimal, expected in ((",", [123_400, 1.234]), (".", [123.4, 1_234])):
        table = read_table(path, label="outcome", seed=0, decimal=decimal)
        assert table.X.values[1:, 0].tolist() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("rows", [24_999, 60_000])
def test_letters_far_down_are_read_in_the_encoding_that_the_start_shows(path, encoding, rows):
    path.write_text("a,b\n" + "1,2\n" * (rows - 1) + "1,2😀\n3,é\n", encoding)
    assert list(read_file(path, Layout(), ["a"]).columns["b"])[-2:] == ["2😀", "é"]


def test_a_long_file_is_converted_at_once_and_keeps_every_digit(path):
    values = np.random.default_rng(0).normal(size=600) * 10.0 ** np.resize([0, -30, 30], 600)
    cells = ["NA", *map(repr, values.tolist())]
    path.write_text('x,y\n0,"a\nb"\n\n' + "".join(f'{cell},"c"\n' for cell in cells))
    file = read_file(path, Layout(), ["x"])
    np.testing.assert_array_equal(stored_numbers(file.columns["x"]), [0, np.nan, *values])
    assert list(file.columns["x"]) == ["0", *cells]
    assert file.lines == [2, *range(5, 5 + len(cells))]
