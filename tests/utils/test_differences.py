"""Saying where two records differ."""

import numpy as np
import pytest

from scbounds.utils.differences import TOLERANCE, Difference, compare, drawn
from scbounds.utils.records import plain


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
