"""What one cell means, and what a column's constants are, on cases small enough to check by eye."""

import hashlib
import math
import struct
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from scbounds.core.training import Inputs
from scbounds.model_file import schema
from scbounds.model_file.migrations.reading import RULES
from scbounds.model_file.table_parts import inputs_record, read_inputs
from scbounds.plugin import check_constants
from scbounds.tables import cells, digest, frames, inputs, labels, packed
from scbounds.tables.column_types import Categories, ColumnTypes, NumberFormat
from scbounds.tables.hazards.profile import profile_of, typical_sizes
from scbounds.tables.subgroups import subgroups_named
from scbounds.tables.table import Table
from scbounds.utils.records import plain

GAPS = "NA N/A n.a. n.a NaN -nan NULL (null) <NA> NaT \\N ? . missing (blank) #N/A #NA"
SHEET_ERRORS = "#NULL! #DIV/0! #VALUE! #NUM! #REF! #NAME?"


def test_markers_of_gaps_are_no_category_unless_they_could_be_an_answer():
    assert {cells.category(text) for text in ["", *f"{GAPS} {SHEET_ERRORS}".split()]} == {""}
    for text in ("none", "-", "--", "–", "—", "nil"):
        assert cells.is_missing(text)
        assert (cells.category(text), cells.folded_category(text)) == (text, "")


def test_case_is_ignored_in_words_and_kept_in_codes():
    for word in (
        "No",
        "Y",
        "N",
        "M",
        "F",
        "Ja",
        "SI",
        "Sí",
        "OK",
        "On",
        "UP",
        "New York",
        "Low dose",
    ):
        assert cells.category(word) == word.lower()
    for code in ("Aa", "AB", "AaBb", "AABB", "mRNA", "A12"):
        assert (cells.category(code), cells.folded_category(code)) == (code, code.lower())
    same = {
        "+1,00": "1",
        "−2.0": "-2",
        "1,5": "1.5",
        "1.000": "1.000",
        "！～": "!~",
        "e\u0301": "é",
    }
    assert {text: cells.category(text) for text in same} == same
    assert cells.tidy("\ufeff X \u200b\u200e\u200f\u2060 b ") == "X b"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12", (12, 12, "")),
        ("1.5", (1.5, None, "")),
        ("1.500", (1.5, 1500, "")),
        ("1,500", (1500, 1.5, "")),
        ("1.234,5", (None, 1234.5, "")),
        ("12,34,567", (1234567, None, "")),
        ("1’000", (1000, 1000, "")),
        ("−1E3", (-1000, -1000, "")),
        ("–.5", (-0.5, None, "")),
        ("(5)", (-5, -5, "")),
        ("5-", (-5, -5, "")),
        ("-$ 7", (-7, -7, "$")),
        ("12,5 %", (None, 0.125, "%")),
        ("1e100", (1e100, 1e100, "")),
        (cells.Exact("1.500"), (1.5, 1.5, "")),
        (cells.Exact("-1e100"), (-1e100, -1e100, "")),
        *((text, None) for text in ("1e101", "1e2%", "1.2.3", "x", cells.Exact("-1e101"))),
    ],
)
def test_a_number_has_a_value_under_each_decimal_mark_that_suits_it(text, expected):
    assert cells.number(text) == expected


def test_a_number_falls_back_on_the_other_mark():
    numbers = [cells.Number(*pair) for pair in ((1, 2), (1, None), (None, 2), (None, 0), (1, 1))]
    assert [each.value(".") for each in numbers] == [1, 1, 2, 0, 1]
    assert [each.value(",") for each in numbers] == [2, 1, 2, 0, 1]
    assert [each.ambiguous for each in numbers] == [True, False, False, False, False]
    texts = ["-1,5E+101", "2.5e100", "1e100", "1.2.3e200", ".e200", "x"]
    assert list(filter(cells.is_too_large, texts)) == texts[:2]


def test_texts_in_messages_are_cut_short():
    assert [cells.quoted("a" * n) for n in (40, 41)] == [repr("a" * 40), repr("a" * 39 + "…")]
    assert cells.listed("ab", 2) == "'a', 'b'"
    assert cells.listed("abcdefghi").endswith("'h' and 1 more")
    assert ColumnTypes(9).called([3]) == "Column 'x3'"
    assert ColumnTypes(2, ["a", "b"]).called([0, 1], 2) == "Columns 'a', 'b'"
    assert ColumnTypes(9).called(range(6)).endswith("'x4' and 1 more")
    assert [cells.exact_number(x) for x in (10.0, 0.1)] == ["10", "0.1"]


def test_yaml_words_and_spellings_of_labels_are_known():
    words = {"Yes": 1, "true": 1, "ON": 1, "no": 0, "False": 0, "off": 0, "a": 2, "A": 2, "b": 3}
    assert all(cells.same_word(a, b) == (words[a] == words[b]) for a in words for b in words)
    assert [labels.label_key("Aa", RULES[version]) for version in (1, 2)] == ["aa", "Aa"]
    assert labels.label_key("NA") == "na"


@pytest.mark.parametrize(
    ("true", "said", "warnings"),
    [
        ({0, 1}, {0}, 0),
        ({0}, {1}, 1),
        ({0, 1}, {0, 1, 2, 3}, 1),
        ({0, 1, 2}, {0, 3}, 1),
        ({*range(100)}, {0}, 0),
        ({*range(101)}, {0}, None),
        ({0}, {"0"}, None),
        ({0, 1}, {1, 2}, None),
        ({0, 1, 2}, {3}, None),
        ({0, 1}, {*range(5)}, None),
    ],
)
def test_predictions_in_another_code_are_refused_and_strays_warned_of(true, said, warnings):
    if warnings is None:
        with pytest.raises(ValueError, match="are not labels like the true ones"):
            labels.check_predicted(true, said)
    else:
        assert len(labels.check_predicted(true, said)) == warnings


def test_every_column_that_is_not_numeric_has_one_spelling_rule():
    table = pd.DataFrame(
        {
            "objects": pd.Series([1, Decimal("2.5"), None], dtype=object),
            "mixed": pd.Series([1, True, 2], dtype=object),
            "flags": pd.Series([True, False, None], dtype=object),
            "apart": pd.Categorical(["Yes", "yes", "yes"]),
            "words": ["Yes", "yes", "yes"],
            "codes": pd.Categorical([3, 1, 3]),
        }
    )
    column_types = frames.column_types_of(table)
    assert column_types.names == list(table)
    assert column_types.categorical == {
        1: (cells.GUESSED, {"1": ["1"], "true": ["True"], "2": ["2"]}),
        2: (cells.GUESSED, {"true": ["True"], "false": ["False"], "": [""]}),
        3: (cells.GUESSED, {"yes": ["yes", "Yes"]}),
        4: (cells.GUESSED, {"yes": ["yes", "Yes"]}),
    }
    assert np.array_equal(frames.table_of(table, column_types).values[:, 0], [1, 2.5, np.nan], True)
    described = inputs.read_for_estimator(table, None)[1].categorical
    assert [each.rule for each in described.values()] == [cells.EXACT] * 6
    assert [each.merged for each in column_types.categorical.values()] == [
        [],
        [],
        *[[["yes", "Yes"]]] * 2,
    ]
    assert [column_types.categorical[1].quoted(name) for name in "13"] == ["'1' or 'True'", "'3'"]


def test_constants_are_the_mean_the_deviation_the_median_and_the_commonest_categories():
    table = pd.DataFrame(
        {
            "even": [1, 2, 4, 9, np.nan],
            "odd": [0, 1, 2, 3, 9],
            "flat": [-3.0] * 5,
            "small": [0.5] * 5,
            "empty": [np.nan] * 5,
            "words": [*"zzbay"],
        }
    )
    found = inputs.read_typed(table, None)[0]
    constants = found.constants(2)
    assert [list(column.values()) for column in constants] == [
        ["numeric", 4, math.sqrt(9.5), 3],
        ["numeric", 3, math.sqrt(10), 2],
        ["numeric", -3, 3, -3],
        ["numeric", 0.5, 1, 0.5],
        ["unused"],
        ["categorical", ["a", "z"]],
    ]
    assert found.encode(constants)[4].tolist() == [-1 / 9.5**0.5, 6 / 10**0.5, 0, 0, 0, 0, 0]
    assert found.encode(constants)[:, 5:].tolist() == [[0, 1], [0, 1], [0, 0], [1, 0], [0, 0]]
    check_constants(constants, found.column_types.kinds)
    older = Table(np.full((2, 1), np.nan), {}, ColumnTypes(1, rules=RULES[2]))
    assert older.constants() == [{"kind": "numeric", "centre": 0, "scale": 1, "fill": 0}]
    assert plain(profile_of(found)._asdict()) == {
        "rows": 5,
        "low": [1, 0, -3, 0.5, 0, 0],
        "high": [9, 9, -3, 0.5, 0, 0],
        "typical": [4, 3, 3, 0.5, 0, 0],
        "gaps": [0.2, 0, 0, 0, 1, 0],
    }


@pytest.mark.parametrize(
    ("columns", "problem"),
    [
        ([], "columns are not the model's"),
        ([{"kind": "numeric", "centre": 0, "scale": 0, "fill": 0}], "float` > 0"),
        ([{"kind": "categorical", "categories": []}], "length >= 1"),
        ([{"kind": "categorical", "categories": ["a", "a"]}], "categories must be distinct"),
        ([{"kind": "other"}], "Invalid value 'other'"),
    ],
)
def test_constants_that_no_fit_gives_are_refused(columns, problem):
    with pytest.raises(ValueError, match=rf"\b{problem}"):
        check_constants(columns, ["categorical"])


def test_a_typical_size_is_taken_on_evenly_spaced_rows():
    column = np.where(np.arange(500) % 2, 0, 7.0)[:, None]
    column[1::2], column[2] = 9, 9
    assert [typical_sizes(column[:rows]).tolist() for rows in (499, 500)] == [[9], [7]]


def test_column_types_come_back_from_their_record_and_no_others_do():
    formats = {0: NumberFormat(",", "%", True), 2: NumberFormat()}
    types = ColumnTypes(
        3, None, {1: Categories(cells.USUAL, {"yes": ["Yes"]})}, formats, rules=RULES[2]
    )
    whole = plain(inputs_record(Inputs(types, digest.Digest("0" * 64))))
    record = whole["reading"]

    def read(**changes):
        stored = schema.typed(whole | {"reading": record | changes}, schema.Inputs)
        return read_inputs(stored, (), "learner").column_types

    assert vars(read()) == vars(types)
    assert formats[2] == (None, "", False)
    for name, field, value in [
        ("categorical", "column", 3),
        ("categorical", "rule", "other"),
        ("categorical", "spellings", {"yes": ["No"]}),
        ("numeric", "column", 3),
        ("numeric", "column", -1),
        ("numeric", "decimal", ";"),
    ]:
        with pytest.raises(ValueError, match=field):
            read(**{name: [record[name][0] | {field: value}]})
    for version in (0, 5):
        with pytest.raises(ValueError, match="version"):
            read(version=version)


@pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
def test_subgroups_are_named_by_their_commonest_spelling():
    table = pd.DataFrame({"b": ["yes", "Yes", "Yes", None], "a": [1.0, 2, 2, np.nan]})

    def rows(by):
        return [
            (*key, *np.flatnonzero(mask)) for key, mask in subgroups_named(by, 4, table).items()
        ]

    assert rows("b") == rows(["b"]) == [("", "missing", 3), ("", "Yes", 0, 1, 2)]
    assert rows(["b", "a"])[:3] == [("a", "missing", 3), ("a", "1", 0), ("a", "2", 1, 2)]
    assert rows([*"abba"]) == [("", "a", 0, 3), ("", "b", 1, 2)]
    assert len(subgroups_named(range(100), 100)) == 100
    with pytest.raises(ValueError, match="'by' has 101 values"):
        subgroups_named(range(101), 101)


@pytest.mark.parametrize("stored_as", [np.asarray, sparse.csr_array])
def test_a_packed_table_holds_each_cell_across_words_tiles_and_blocks(stored_as, monkeypatch):
    monkeypatch.setattr(packed, "BLOCK", 300)
    X = np.random.default_rng(0).integers(2, size=(130, 1030)).astype(float)
    others = [0, 1, 2, 511, 512, *range(1024, 1030)]
    X[0, others], X[129, [7, 600]] = 2, np.nan
    table = packed.Packed.of(stored_as(X))
    assert table.others.tolist() == sorted([*others, 7, 600])
    assert table.bits.shape == (3, 1030)
    assert not table.bits[:, others].any()
    assert np.array_equal([table.column(c) for c in range(1030)], X.T, equal_nan=True)
    assert table[60:][::7].column(9).tolist() == X[60::7, 9].tolist()
    assert not any(array.flags.writeable for array in (table.bits, table.others, table.values))


def test_a_digest_hashes_the_shape_the_cells_and_the_labels():
    def sha(text, layout, *numbers, end=b""):
        return hashlib.sha256(text.encode() + struct.pack(layout, *numbers) + end).hexdigest()

    X, y = np.array([[-0.0], [1.0]]), np.array([0, 1])
    earlier = ColumnTypes(1, rules=RULES[3])
    for labels_given, signs in [(y, (-1, 1)), (-y, (-1, 0))]:
        found = inputs.training_digest(inputs.read_numbers, X, labels_given, earlier)
        assert found.rows == sha("(2, 1)", "<ddbb", 0, 1, *signs)
    assert inputs.training_digest(inputs.read_for_estimator, X, y, earlier) == digest.digest_of(
        X, y
    )
    assert digest.digest_of(packed.Packed.of(X), y).rows == sha("(2, 1)", "<qqQ", 0, 1, 0b10)
    assert digest.digest_of(X, y).rows == sha("(2, 1)", "<qqdd", 0, 1, 0, 1)
    stored = sparse.csr_array(([0.0, 0.5, 0.5], [0, 0, 0], [0, 1, 3]))
    assert digest.digest_of(stored, y).rows == sha("(2, 1)", "<6qd", 0, 1, 0, 0, 1, 0, 1)
    assert stored.nnz == 3
    table = pd.DataFrame({"a": pd.array([None, 2]), "b": ["é", 1]})
    expected = sha("(2, 2)", "<qqdd", 0, 1, math.nan, 2, end=ascii(["'é'", "1"]).encode())
    assert digest.digest_of(table, y).rows == expected
    assert digest.Digest("ab").with_groups(y) == (sha("ab", "<qq", 0, 1), None, True)


def test_the_unordered_digest_sums_a_mix_of_each_rows_bits():
    X, total = np.random.default_rng(0).normal(size=(5, 3)), 0
    for label, row in enumerate(X.view(np.uint64).tolist()):
        terms = ((z ^ z >> 31) * odd for z, odd in zip(row, (1, 3, 5), strict=True))
        mixed = (sum(terms) * 0x9E3779B97F4A7C15 + label) % 2**64
        total += mixed * (mixed >> 29 | 1)
    assert digest.digest_of(X, np.arange(5)).unordered == f"{total % 2**64:016x}"


@pytest.mark.parametrize("others", [[0, 1], [0, 2], [0, 3], [1, 2, 4]])
def test_other_columns_are_copied_whatever_lies_between_them_up_to_a_limit(others, monkeypatch):
    X = np.zeros((2, 5))
    X[:, others] = np.add(others, 2)
    monkeypatch.setattr(packed, "MOST_CELLS", 2 * len(others))
    assert packed.Packed.of(X).values.tolist() == X[:, others].T.tolist()
    with pytest.raises(ValueError, match="columns hold more than zeros and ones"):
        packed.Packed.of(X[[0, 1, 1]])


def test_zeros_have_no_part_in_a_typical_size():
    assert typical_sizes(np.array([[0.0, 0, 0, -1, 2, -3]]).T).tolist() == [2]
