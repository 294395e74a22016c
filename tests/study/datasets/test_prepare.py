import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from study.datasets.toy import FILES, TABLE, TOY

from scbounds.study.datasets import prepare
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.prepare import BUNDLE, encode, parse, read_bundled, read_original
from scbounds.utils.errors import DataError

BUNDLED = [name for name, dataset in CATALOGUE.items() if dataset.bundled]
RECORDS = list(parse(b"".join(FILES.values()).decode(), TOY.layout))


def prepared(name, text):
    return encode(parse(text, CATALOGUE[name].layout), CATALOGUE[name])


def test_originals_give_the_table_worked_out_by_hand(originals):
    table = read_original("toy", originals)
    assert table.X.tolist() == TABLE.X.tolist()
    assert table.y.tolist() == TABLE.y.tolist()
    assert table.feature_names == TABLE.feature_names


@given(st.permutations(RECORDS))
def test_the_order_of_the_source_does_not_matter(records):
    assert encode(records, TOY).digest() == TABLE.digest()


def test_a_row_is_encoded_alike_alone_and_among_others():
    alone = [row for record in RECORDS for row in encode([record], TOY).X.tolist()]
    assert sorted(alone) == encode(RECORDS, TOY).X.tolist()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1,pink,yes", "'pink' is not a declared category of colour"),
        ("1,red,perhaps", "'perhaps' is not a declared label"),
        ("big,red,yes", "'big' in size is not a finite number"),
        ("nan,red,yes", "'nan' in size is not a finite number"),
        ("1,yes", "expected 2 feature cells, found 1"),
    ],
)
def test_an_undeclared_value_is_an_error(line, cause):
    with pytest.raises(DataError, match=f"toy, row 2: {cause}"):
        encode(parse(f"1,red,no\n{line}", TOY.layout), TOY)


@pytest.mark.parametrize(
    ("name", "text", "rows", "labels"),
    [
        ("breastw", "99" + ",1" * 9 + ",4\n98,?" + ",1" * 8 + ",2\n", [[1] * 9], [1]),
        ("glass", "".join(f"9{',1' * 9},{k}\n" for k in "1237"), [[1] * 9] * 4, [-1, -1, 1, 1]),
        ("wdbc", "99,M" + ",2" * 30, [[2] * 30], [1]),
        ("votes", "democrat" + ",?" * 16, [[0, 0, 1] * 16], [-1]),
        ("heart", "3.0 " * 13 + "2\n", [[3] * 13], [1]),
        ("banknote", "1,2,3,4,1\r\n0,2,3,4,0", [[0, 2, 3, 4], [1, 2, 3, 4]], [-1, 1]),
        ("letter", "".join(k + ",5" * 16 + "\n" for k in "QAOZ"), [[5] * 16] * 2, [-1, 1]),
    ],
)
def test_layouts_on_made_up_rows(name, text, rows, labels):
    table = prepared(name, text)
    assert table.X.tolist() == rows
    assert table.y.tolist() == labels


def test_the_two_adult_files_are_read_alike():
    row = "30, ?, 1000, Masters, 14, Widowed, ?, Wife, Other, Female, 0, 0, 20, Peru, >50K"
    table = prepared("adult", f"|1x3 Cross validator\n{row}.\n\n")
    assert table.digest() == prepared("adult", row).digest()
    assert table.y.tolist() == [1]
    assert table.X[0, table.feature_names.index("workclass=?")] == 1


def test_a_missing_original_is_named(originals):
    (originals / "toy.test").unlink()
    with pytest.raises(DataError, match=r"toy: cannot read .*toy\.test.*source=uci"):
        read_original("toy", originals)


def test_an_edited_original_is_refused(originals):
    (originals / "toy.data").write_bytes(FILES["toy.data"].replace(b"2.5", b"2.6"))
    with pytest.raises(DataError, match=r"toy: .*toy\.data has the wrong SHA-256.*mirror="):
        read_original("toy", originals)


def test_a_changed_rule_breaks_the_pinned_digest(originals, monkeypatch):
    monkeypatch.setitem(CATALOGUE, "toy", replace(TOY, positive=("no",), negative=("yes",)))
    with pytest.raises(DataError, match=f"toy: .*catalogue pins 5 rows and {TOY.digest}"):
        read_original("toy", originals)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_is_what_the_catalogue_declares(name, tmp_path):
    table = read_bundled(name)
    assert len(table.y) == CATALOGUE[name].rows
    assert table.feature_names == CATALOGUE[name].feature_names
    table.write(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == (BUNDLE / f"{name}.csv").read_text()


def test_a_download_only_set_names_the_way_out():
    with pytest.raises(DataError, match=r"adult is not bundled.*--config source=uci.*mirror="):
        read_bundled("adult")


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-3], lambda text: text.replace("30,", "31,", 1), lambda _: ""]
)
def test_a_damaged_bundle_is_refused(damage, tmp_path, monkeypatch):
    shutil.copy(BUNDLE / "haberman.csv", tmp_path)
    path = tmp_path / "haberman.csv"
    path.write_text(damage(path.read_text()))
    monkeypatch.setattr(prepare, "BUNDLE", tmp_path)
    with pytest.raises(DataError, match=r"(?s)haberman: .*Reinstall"):
        read_bundled("haberman")
