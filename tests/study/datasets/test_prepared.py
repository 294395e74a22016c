import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from scbounds.study.datasets.prepared import PreparedData
from scbounds.utils.errors import DataError

FINITE = st.floats(allow_nan=False, allow_infinity=False)


@given(X=arrays(np.float64, array_shapes(min_dims=2, max_dims=2), elements=FINITE))
def test_a_table_round_trips_exactly(X, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    names = tuple(f'a,"é" {column}' for column in range(X.shape[1]))
    table = PreparedData(X, np.resize([1, -1], len(X)), names)
    table.write(path)
    again = PreparedData.read(path)
    assert again.X.tolist() == X.tolist()
    assert (again.X.dtype, again.y.dtype) == (np.float64, np.int8)
    assert again.digest() == table.digest()


@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_equal_tables_give_the_same_plain_csv(zero, tmp_path):
    PreparedData([[zero, 0.1], [10, 1e-20]], [1, -1], ("a", "b")).write(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == b"a,b,label\n0,0.1,1\n10,1e-20,-1\n"


def test_the_digest_sees_values_labels_names_and_order():
    tables = [
        PreparedData([[1], [2]], [1, -1], ("a",)),
        PreparedData([[np.nextafter(1, 2)], [2]], [1, -1], ("a",)),
        PreparedData([[1], [2]], [1, 1], ("a",)),
        PreparedData([[1], [2]], [1, -1], ("b",)),
        PreparedData([[2], [1]], [-1, 1], ("a",)),
    ]
    assert len({table.digest() for table in tables}) == len(tables)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("1,1\n2,1\n", "header"),
        ("a,label\n1,1\n2\n", "number of columns"),
        ("a,b,label\n1,1\n", "shape"),
        ("a,label\nnan,1\n", "finite"),
        ("a,label\n1,0\n", "labels must be"),
        ("a,label\n1,1.5\n", "labels must be"),
    ],
)
def test_another_kind_of_file_is_refused(text, cause, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(DataError, match=rf"t\.csv is not a prepared table: .*{cause}"):
        PreparedData.read(tmp_path / "t.csv")


def test_a_table_of_several_classes_says_so_in_its_file(tmp_path):
    PreparedData([[1], [2]], [0, 1], ("a",), multiclass=True).write(tmp_path / "t.csv")
    again = PreparedData.read(tmp_path / "t.csv")
    assert (again.multiclass, again.y.tolist()) == (True, [0, 1])
