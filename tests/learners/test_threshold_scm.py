import json
import math
import weakref
from functools import partial
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from scbounds import Bagging, Boosting, ThresholdSCM, certify, load, save
from scbounds.bounds.combinatorics import log_zeta
from scbounds.learners.threshold_scm.scheme import PRIORS, ColumnRule, ThresholdScheme
from scbounds.learners.threshold_scm.search import Scanner
from scbounds.learners.threshold_scm.search_loops import GAP, LAST, mark_order
from scbounds.tables import inputs
from scbounds.tables.packed import Packed
from scbounds.tables.table import Table


def markers(m=130, width=300):
    X = np.random.default_rng(0).integers(2, size=(m, width), dtype=np.uint8)
    return X, X[:, 137] & ~X[:, 20] & 1


def test_markers_need_no_compression_row_and_cost_only_their_names():
    X, y = markers()
    model = ThresholdSCM().fit(pd.DataFrame(X).add_prefix("m"), y)
    assert model.describe().splitlines()[:2] == [
        "if m20 is 1, predict 0",
        "else if m137 is not 1, predict 0",
    ]
    certificate = certify(model, pd.DataFrame(X).add_prefix("m"), y)
    assert certificate.mean_size == 0
    assert certificate.kl == pytest.approx(2 * math.log(4 * 300) - log_zeta(2))


@pytest.mark.parametrize("rules", [1, 2])
def test_the_prior_gives_each_number_of_rules_at_most_its_share(rules):
    m, total = 3, 0.0
    every = [
        (0, test, side, row)
        for test, side in product(PRIORS, (0, 1))
        for row in ([-1] if test == "is 1" else range(m))
    ]
    for chosen in combinations(every, rules):
        rows = sorted({rule[3] for rule in chosen} - {-1})
        listed = sorted((*rule[:3], rows.index(rule[3]) if rule[3] >= 0 else -1) for rule in chosen)
        total += 2 * math.exp(
            ThresholdScheme(1).log_prior(m, np.ones(len(rows)), ("conjunction", tuple(listed)))
        )
    assert 0.8 < total / math.exp(log_zeta(rules)) <= 1 + 1e-12


@given(st.integers(2, 70), st.integers(0, 99))
def test_the_scan_finds_each_columns_best_rule(m, seed):
    rng = np.random.default_rng(seed)
    values = np.column_stack(
        [
            rng.integers(2, size=m),
            rng.normal(size=m),
            rng.choice([0, 2, 5, np.nan], m),
            rng.integers(3, size=m),
        ]
    )
    values[0, 2] = 2
    X = Packed.of(Table(values, {3: ["a", "b", ""]}, None))
    weights, kept = rng.integers(9, size=m).astype(float), rng.random(m) < 0.5
    gains = np.where(kept, -2 * weights, weights)
    tests = [
        (["is 1"], [1.0]),
        (["above"], values[:, 1]),
        (["above", "above or gap"], {*values[:, 2]} & {0, 2, 5}),
    ]
    tests.append((["equals"], {X.names[3][int(code)] for code in values[:, 3]}))
    expected = [
        max(
            gains[ColumnRule(c, test, side, value).fires(X)].sum()
            for test, side, value in product(names, (False, True), cuts)
        )
        for c, (names, cuts) in enumerate(tests)
    ]
    scan = partial(Scanner(X).scan, weights * ~kept, weights * kept, 2.0)
    ceilings, (column, *_) = scan(np.full(4, np.inf))
    assert (ceilings >= expected).all()
    assert ceilings.max() == expected[column] == max(expected)
    assert ((ceilings == max(expected)) == np.equal(expected, max(expected))).all()


@pytest.mark.parametrize("seed", range(8))
def test_columns_that_the_search_passes_over_could_not_have_won(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, 80))
    X[:, :20], X[:, 20:25] = X[:, :20].round(), X[:, 20:25] > 0
    X[:, 25:35][rng.random((60, 10)) < 0.1] = np.nan
    X[:, 40:] = -X[:, :40]
    y = (X[:, 35:38] < 0.8).all(axis=1) ^ (rng.random(60) < 0.2)
    model = ThresholdSCM(penalty=[0.3, 1, math.inf, "auto"][seed % 4], prune=False)
    scan = Scanner.scan
    found = model.fit(X, y).describe()
    assert "would do as well" in found

    def every_column(self, wanted, unwanted, penalty, ceilings):
        return scan(self, wanted, unwanted, penalty, np.full(80, np.inf))

    monkeypatch.setattr(Scanner, "scan", every_column)
    assert model.fit(X, y).describe() == found


@pytest.mark.parametrize(
    "cells",
    [
        [1 + 2e-12, 1e9, 1, 1 + 1e-12, 1],
        [1e308, -1e308, 2, np.nan, -1e-300],
        [3e-320, 0, 5e-324, np.nan, np.nan],
        [7, 7, 7, 7, 7],
    ],
)
def test_columns_are_sorted_exactly_however_close_or_far_apart_their_cells_are(cells):
    column = np.array(cells, float)
    (marked,) = Scanner(Packed.of(column[:, None])).marked
    rows, ranked = marked % GAP, np.sort(column)
    assert sorted(rows) == list(range(5))
    assert np.array_equal(column[rows], ranked, equal_nan=True)
    assert ranked[marked >= LAST].tolist() == np.unique(column[~np.isnan(column)]).tolist()


@pytest.mark.parametrize("guarded", [0, 10**9])
@pytest.mark.parametrize(
    "model",
    [
        ThresholdSCM(),
        Bagging(ThresholdSCM(), n_estimators=3, random_state=0),
        Boosting(ThresholdSCM(max_rules=1), n_estimators=3),
    ],
)
def test_the_container_and_the_type_of_number_do_not_matter(model, guarded, monkeypatch):
    monkeypatch.setattr(inputs, "GUARDED_CELLS", guarded)
    X, y = markers()
    X[:, 5] = np.arange(130) % 4
    first = certify(model.fit(X, y), X, y)
    labels = model.predict(X).tolist()
    for other in (
        X.astype(np.float32),
        np.asfortranarray(X, int),
        sparse.csr_matrix(X),
        sparse.coo_array(X),
        X.tolist(),
    ):
        assert (certify(model, other, y), model.predict(other).tolist()) == (first, labels)
    X[0, 0] ^= 1
    with pytest.raises(ValueError, match="not the rows"):
        certify(model, X, y)


@pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
def test_a_label_does_not_depend_on_whether_the_batch_could_be_packed():
    X, y = markers()
    model, odd = ThresholdSCM().fit(X, y), X.astype(float)
    odd[0] = 0.5
    assert np.array_equal(model.predict(odd)[1:], y[1:])


def test_thresholds_categories_and_gaps_are_printed_as_they_are_applied():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "glucose": rng.choice([90, 140, 180, np.nan], 400),
            "smoker": rng.choice(["Never", "Daily", "Former"], 400),
        }
    )
    y = np.where(~(table.glucose <= 140) | (table.smoker == "Daily"), "ill", "fit")
    model = ThresholdSCM().fit(table, y)
    assert model.describe().splitlines()[:3] == [
        "if glucose > 140 or is missing, predict 'ill'",
        "else if smoker is 'Daily', predict 'ill'",
        "else predict 'fit'",
    ]
    assert model.score(table[::-1], y[::-1]) == 1


def test_equivalent_columns_are_listed_saved_and_rechecked(tmp_path):
    X, y = markers()
    X[:, 200], X[:, 250] = 1 - X[:, 137], X[:, 137] | X[:, 20]
    model = ThresholdSCM(model_type="conjunction").fit(X, y)
    assert [each.tolist() for each in model.equivalent_columns_] == [[], [200, 250]]
    save(model, tmp_path / "m.json")
    assert load(tmp_path / "m.json").describe() == model.describe()
    record = json.loads((tmp_path / "m.json").read_text())
    record["learner"]["facts"]["equivalent_columns"][1][0] = 7
    (tmp_path / "m.json").write_text(json.dumps(record))
    with pytest.raises(ValueError, match="equivalent_columns"):
        load(tmp_path / "m.json", X=X, y=y)


@pytest.mark.parametrize("order", [[0, 2, 3, 1], [3, 2, 0, 1], [2, 3, 0, 1]])
def test_the_row_that_stands_for_tied_cells_does_not_depend_on_the_sort(order):
    marked = np.array([order], np.int32)
    assert mark_order(np.array([[1.0, 2.0, 1.0, 1.0]]), marked, 3).all()
    assert sorted(marked[0, :2]) == [0, 2]
    assert marked[0, 2:].tolist() == [3 + LAST, 1 + LAST]


def test_a_fit_sorts_once_and_keeps_no_sorted_table(monkeypatch):
    made, make = [], Scanner.__init__

    def noted(self, X):
        made.append(weakref.ref(self))
        make(self, X)

    monkeypatch.setattr(Scanner, "__init__", noted)
    X = np.random.default_rng(0).normal(size=(60, 5))
    X[:, 4] = X[:, 1]
    model = ThresholdSCM().fit(X, X[:, 1] > 0)
    assert [columns.tolist() for columns in model.equivalent_columns_] == [[4]]
    assert [scanner() for scanner in made] == [None]
