"""New rows are read as the training table was, or are refused."""

from pathlib import Path

import pytest
from patient_tables import as_text, command_line, with_column, write

FLAGS = ("--label", "outcome", "--seed", 1, "--learner", "threshold_scm", "--out", "model.json")


@pytest.fixture
def scbounds(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return command_line(capsys)


def table(spell, name="a"):
    """Numbers from 1 to 23, of which those above 12 are mostly ill."""
    numbers = [1 + 7 * t % 23 for t in range(46)]
    labels = ["yes" if (n > 12) != (t % 15 == 1) else "no" for t, n in enumerate(numbers)]
    others = [f"{31 * t % 47}" for t in range(46)]
    return [[name, "b", "outcome"], *zip(map(spell, numbers), others, labels, strict=True)]


def predict(scbounds, cells, *flags, separator=","):
    Path("new.csv").write_text(as_text([["a", "b"], *([c, 9] for c in cells)], separator), "utf-8")
    return scbounds("predict", "model.json", "new.csv", *flags)


def labels(result):
    assert result.status == 0, result.err
    return [row[result.rows[0].index("prediction")] for row in result.rows[1:]]


@pytest.mark.parametrize(
    ("spell", "flags", "alike", "unlike", "message"),
    [
        ("{}:00".format, [], ["3:30 am", "8:15 pm"], "200", "held times"),
        ("2020-01-{}".format, ["--keep", "a"], ["3.1.2020", "20 Jan 2020"], "43850", "not a date"),
        ("${}".format, [], ["3", "20"], "€20", "held amounts in $"),
        (str, [], ["3", "20"], "20:00", "held plain numbers"),
        ("{},25".format, [], ["3,125", "20,5"], "3,125", "--decimal"),
    ],
)
def test_new_rows_need_the_unit_of_training(scbounds, spell, flags, alike, unlike, message):
    assert scbounds("fit", write(Path("t.csv"), table(spell)), *FLAGS, *flags).status == 0
    assert scbounds("verify", "model.json", "t.csv").status == 0
    assert labels(predict(scbounds, alike)) == ["no", "yes"]
    assert predict(scbounds, [unlike]).is_mistake(message)


def test_the_given_decimal_mark_is_remembered_until_a_file_speaks_against_it(scbounds):
    scbounds("fit", write(Path("t.csv"), table("{}.000".format)), *FLAGS, "--decimal", ",")
    assert labels(predict(scbounds, ["3.500", "20.500"], separator=";")) == ["no", "yes"]
    assert predict(scbounds, ["20.500"]).is_mistake("--decimal , if it is 20500")
    assert labels(predict(scbounds, ["20.500"], "--decimal", ",")) == ["yes"]


def test_a_named_encoding_serves_every_command(scbounds):
    rows = table(lambda n: "высокий" if n > 12 else "низкий")
    Path("t.csv").write_bytes(as_text(rows).encode("cp1251"))
    assert scbounds("fit", "t.csv", *FLAGS, "--encoding", "cp1251").status == 0
    assert scbounds("verify", "model.json", "t.csv", "--encoding", "cp1251").status == 0
    found = labels(scbounds("predict", "model.json", "t.csv", "--encoding", "cp1251"))
    assert found == ["yes" if row[0] == "высокий" else "no" for row in rows[1:]]


@pytest.mark.parametrize("name", ["+ve nodes", "=total", "@home"])
def test_the_output_of_predict_can_be_read_again(scbounds, name):
    rows = table(lambda n: "+ve" if n > 12 else "-ve", name)
    assert scbounds("fit", write(Path("t.csv"), rows), *FLAGS).status == 0
    first = scbounds("predict", "model.json", "t.csv")
    assert (first.rows[0][0], first.rows[1][0]) == (f"'{name}", "'-ve")
    again = scbounds("predict", "model.json", write(Path("out.csv"), first.rows))
    at = again.rows[0].index("new_prediction")
    assert [row[at] for row in again.rows[1:]] == labels(first)
    assert set(labels(first)) == {"no", "yes"}


def test_a_table_whose_dates_were_left_out_verifies_and_new_rows_need_none(scbounds):
    rows = with_column(table(str), "seen", lambda t: f"{t % 28 + 1}/3/2020")
    assert scbounds("fit", write(Path("t.csv"), rows), *FLAGS).status == 0
    assert scbounds("verify", "model.json", "t.csv").status == 0
    assert labels(predict(scbounds, ["3", "20"])) == ["no", "yes"]
