"""Reading a model file's fields, and saying where two records differ."""

import math
import re

import numpy as np
import pytest

from scbounds.utils.differences import TOLERANCE, Difference, compare, drawn
from scbounds.utils.errors import ModelFileError
from scbounds.utils.records import plain

TYPE, RANGE, SHAPE = "has the wrong type", "is out of range", "has the wrong shape"
CELL = "holds a value of the wrong type"


@pytest.mark.parametrize(
    ("method", "arguments", "good", "bad", "problem"),
    [
        ("take", [int], [1], [True, 1.0, None], TYPE),
        ("text", [], ["", "a"], [1], TYPE),
        ("text", [["a"]], ["a"], ["b"], "may not be 'b'"),
        ("texts", [], [[], ["a"]], [["a", 1]], "must hold text"),
        ("whole", [], [0, 10**30], [-1], RANGE),
        ("whole", [2, 4], [2, 4], [1, 5], RANGE),
        ("number", [], [-3, 1e300], [True, "1"], TYPE),
        ("number", [0, 1], [0, 1.0], [-0.1, 1.1, math.nan], RANGE),
        ("sign", [], [-1, 1.0], [0, 2, -2], "is neither -1 nor 1"),
        ("floats", [], [[], [1, 0.5]], [[True], ["1"], [[1], 2]], CELL),
        ("floats", [], [[1]], [[[1]]], SHAPE),
        ("floats", [None, 2], [[], [[1, 2]]], [[1, 2], [[1]], [[[1], [2]]]], SHAPE),
        ("floats", [1, None], [[[]], [[1, 2]]], [[], [[1], [2]]], SHAPE),
        ("wholes", [], [[0, 9]], [[-1], [3, -1]], RANGE),
        ("wholes", [2], [[0, 9]], [[1.0, 2]], CELL),
        ("flags", [1], [[True]], [[1]], CELL),
        ("flags", [1], [[False]], [[True, True]], SHAPE),
    ],
)
def test_a_field_is_read_as_it_is_or_refused_by_its_path(method, arguments, good, bad, problem):
    def read(value):
        return getattr(Fields({"in": {"x": value}}, "top").part("in"), method)("x", *arguments)

    assert [plain(read(value)) for value in good] == good
    for value in bad:
        with pytest.raises(ValueError, match=rf"^top\.in\.x {re.escape(problem)}$"):
            read(value)


def test_arrays_have_their_type_and_their_limits():
    fields = Fields({"none": [], "some": [-1, 2]})
    kinds = [fields.floats("none"), fields.wholes("none"), fields.flags("none", 0)]
    assert [array.dtype for array in kinds] == [np.float64, np.int64, bool]
    assert fields.floats("none", None, 3, None).shape == (0, 3, 0)
    assert fields.wholes("some", least=-1, below=3).tolist() == [-1, 2]
    with pytest.raises(ValueError, match=f"^some {RANGE}"):
        fields.wholes("some", least=-1, below=2)


def test_only_a_field_with_a_default_may_be_missing():
    fields = Fields({"empty": None})
    assert fields.take("x", int, default=3) == 3
    assert fields.optional_part("x") is fields.optional_part("empty") is None
    with pytest.raises(ValueError, match=r"^x is missing$"):
        fields.whole("x")


def test_a_field_that_nothing_read_is_named_at_any_depth():
    fields = Fields({"a": {"x": 1}, "b": [{}, {"x": 1}], "c": [{"x": 1}], "d": [[1], [2, 3]]})
    readers = [fields.part("a"), fields.parts("b")[1], fields.parts("c")[0]]
    lists = fields.ragged("d")
    assert [(each.where, each.wholes("").sum()) for each in lists] == [("d[0]", 1), ("d[1]", 5)]
    for reader, path in zip(readers, ["a.x", "b[1].x", "c[0].x"], strict=True):
        with pytest.raises(ModelFileError, match=re.escape(f"'{path}' is a surplus")):
            fields.refuse_surplus()
        reader.whole("x")
    fields.refuse_surplus()


def test_a_record_holds_no_nan():
    with pytest.raises(ValueError, match="not JSON compliant"):
        plain({"x": np.array([np.nan])})


@pytest.mark.parametrize(
    ("stored", "derived", "tolerance", "fragile"),
    [
        (1 + 1e-11, 1.0, TOLERANCE, None),
        (1 + 1e-11, 1.0, 0, True),
        (1 + 1e-9, 1.0, TOLERANCE, True),
        (1 + 1e-7, 1.0, TOLERANCE, False),
        (0, 1e-13, TOLERANCE, True),
        (0, 1e-11, TOLERANCE, False),
        (10**12, 10**12 + 1, TOLERANCE, False),
        ("1", 1.0, TOLERANCE, False),
    ],
)
def test_only_floats_may_round_and_only_within_the_tolerance(stored, derived, tolerance, fragile):
    found = list(compare("top", {"x": [0, stored]}, {"x": [0, derived]}, tolerance))
    what = f"is {stored!r}, and should be {derived!r}"
    assert found == ([] if fragile is None else [("top.x[1]", what, fragile)])


def test_missing_surplus_and_enormous_entries_are_differences():
    assert list(compare("top", {"a": 1, "c": [1]}, {"b": 2, "c": []})) == [
        Difference("top.b", "is None, and should be 2", False),
        Difference("top.c", "has 1 entries, and should have 0", False),
        Difference("top.a", "is 1, and should be None", False),
    ]
    for stored, derived in ((10**400, 1.0), ([], {}), ({}, []), (1 + 1e-15, 1.0)):
        assert [each.where for each in compare("x", stored, derived)] == ["x"]


def test_one_moved_position_is_an_edit_and_more_may_be_another_generator():
    assert drawn("x", (1, 2), [1, 2]) == []
    found = drawn("x", [1, 3], [1, 2]) + drawn("y", [3, 4], [1, 2])
    assert [(each.where, each.fragile) for each in found] == [("x", False), ("y", True)]
