import csv
import math
from dataclasses import replace

import numpy as np
import pytest

from scbounds import DecisionListMachine, SetCoveringMachine
from scbounds.learners.base.on_schemes import search_of
from scbounds.study.datasets.catalogue import lookup
from scbounds.study.datasets.prepare import read_bundled
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.published import cells as published
from scbounds.study.published import protocols as published_protocols
from scbounds.study.published import selection as published_selection
from scbounds.study.published.cells import (
    CELLS,
    COLUMNS,
    DATASETS,
    UNEXPLAINED,
    Cell,
    cells,
    compare,
)
from scbounds.study.published.protocols import CHOOSERS, count_errors, splits
from scbounds.study.published.selection import folds, prefix_errors
from scbounds.study.steps.published import reproduce

ONE_SPLIT = Cell("a paper", "toy", "scm", "cv", errors=20, tested=100, train=50)
TEN_FOLDS = Cell("a paper", "toy", "dlm balls", "bound", errors=20, tested=100, sd=3.0)


def disc(rows, noise=0.0):
    """Positive within a disc, on a grid so that many distances tie."""
    rng = np.random.default_rng(0)
    X = rng.integers(-6, 7, (rows, 2))
    positive = ((X**2).sum(axis=1) < 20) ^ (rng.random(rows) < noise)
    return PreparedData(X, np.where(positive, 1, -1), ("a", "b"))


def test_the_standard_error_is_binomial_on_both_sides():
    record = compare(ONE_SPLIT, 10, 100)
    assert (record["standard_error"], record["difference"]) == (5, -2)  # √(16 + 9)


def test_a_published_deviation_replaces_the_binomial_one_on_its_side():
    assert compare(replace(TEN_FOLDS, errors=10, sd=12.0), 50, 100)["standard_error"] == 13


def test_unequal_numbers_of_rows_are_compared_as_rates():
    assert compare(ONE_SPLIT, 10, 50)["difference"] == 0
    expected = (0.4 - 0.2) / math.sqrt(0.4 * 0.6 / 50 + 0.2 * 0.8 / 100)
    assert compare(ONE_SPLIT, 20, 50)["difference"] == pytest.approx(expected, abs=0.005)


def test_only_a_far_cell_carries_a_note_which_names_the_variants_that_come_close():
    notes = [compare(ONE_SPLIT, errors, 100, scaled=20)["note"] for errors in (9, 10)]
    assert notes == ["The difference is +0.0 with each column scaled to [0, 1].", ""]
    assert compare(ONE_SPLIT, 50, 100, scaled=49, constant=20)["note"] == UNEXPLAINED


def test_each_variant_changes_what_it_says():
    plain = disc(200)
    noise = np.random.default_rng(1).normal(0, 1000, (200, 1))
    table = PreparedData(np.hstack([plain.X, noise]), plain.y, ("a", "b", "loud"))
    errors = {
        name: count_errors(TEN_FOLDS, table, 1, name)[0] for name in ("", *published.VARIANTS)
    }
    assert errors["constant"] == min((table.y > 0).sum(), (table.y < 0).sum())
    assert errors["scaled"] < errors[""] - 10
    assert count_errors(TEN_FOLDS, plain, 1, "counting")[0] < errors["constant"] / 2


def test_every_cell_is_distinct_and_has_a_protocol():
    assert len({(cell.dataset, cell.learner, cell.selection) for cell in CELLS}) == len(CELLS)
    assert {(cell.learner, cell.selection) for cell in CELLS} == set(CHOOSERS)


def test_the_default_scope_needs_no_download_and_the_full_one_has_every_cell():
    assert all(lookup(name).bundled for name in DATASETS["default"])
    assert set(DATASETS["full"]) - set(DATASETS["default"]) == {"credit", "heart"}
    assert {cell for name in DATASETS["full"] for cell in cells(name, "full")} == set(CELLS)
    left_out = set(cells("glass", "full")) - set(cells("glass", "default"))
    assert {(cell.learner, cell.selection) for cell in left_out} == {
        ("dlm balls", "cv"),
        ("dlm balls and holes", "cv"),
    }
    with pytest.raises(ValueError, match="scope must be one of"):
        cells("glass", "quick")


def test_ten_folds_test_each_row_once_and_train_on_the_rest():
    parts = splits(TEN_FOLDS, 103, seed=1)
    assert sorted(len(part.test) for part in parts) == [10] * 7 + [11] * 3
    assert sorted(np.concatenate([part.test for part in parts])) == list(range(103))
    assert all(sorted([*part.train, *part.test]) == list(range(103)) for part in parts)
    assert set(parts[0].test) != set(splits(TEN_FOLDS, 103, seed=2)[0].test)


@pytest.mark.parametrize(("rows", "tested"), [(150, 100), (170, 100), (120, 70)])
def test_one_split_has_the_published_sizes_as_far_as_the_rows_go(rows, tested):
    (split,) = splits(ONE_SPLIT, rows, seed=1)
    assert (len(split.train), len(split.test)) == (50, tested)
    assert not set(split.train) & set(split.test)


def test_a_table_with_nothing_left_to_test_is_refused():
    with pytest.raises(ValueError, match="needs more than 50 rows"):
        splits(ONE_SPLIT, 50, seed=1)


@pytest.mark.parametrize("cell", [ONE_SPLIT, TEN_FOLDS], ids=lambda cell: cell.protocol)
def test_selection_and_fitting_see_the_training_rows_only(cell, monkeypatch):
    seen = []

    class Spy:
        def __init__(self, X, y, seed):
            self.chosen_on = set(X[:, 0])

        def fit(self, X, y):
            self.fitted_on = set(X[:, 0])
            return self

        def predict(self, X):
            seen.append((self.chosen_on, self.fitted_on, set(X[:, 0])))
            return np.ones(len(X))

    monkeypatch.setitem(published_protocols.CHOOSERS, (cell.learner, cell.selection), Spy)
    numbers = np.arange(150)
    table = PreparedData(numbers[:, None], np.where(numbers < 40, -1, 1), ("number",))
    counted = count_errors(cell, table, seed=1)
    assert all(chosen == fitted and not chosen & tested for chosen, fitted, tested in seen)
    tested = [row for *_, rows in seen for row in rows]
    assert counted == (sum(row < 40 for row in tested), 100 if cell.train else 150)


@pytest.mark.parametrize(
    "model",
    [
        SetCoveringMachine(model_type="conjunction", penalty=1.0),
        SetCoveringMachine(model_type="disjunction", penalty=2.0),
        DecisionListMachine(penalty=(0.5, 2.0)),
        DecisionListMachine(features="balls_and_holes", penalty=(np.inf, 1.0)),
    ],
    ids=repr,
)
def test_prefixes_of_one_run_score_as_refitting_without_the_held_out_rows(model):
    table, held_out = disc(90, noise=0.2), folds(90, 5, np.random.default_rng(1))
    X, y = table.X, table.y
    search = search_of(model.set_params(max_rules=12, prune=False), X, y)
    refitted = [
        sum(
            (
                model.set_params(max_rules=rules).fit(X[~out], y[~out]).predict(X[out]) != y[out]
            ).sum()
            for out in held_out
        )
        for rules in range(13)
    ]
    assert len(set(refitted)) > 2
    assert prefix_errors(search, held_out)[1].tolist() == [refitted]


@pytest.mark.parametrize("key", [key for key in CHOOSERS if key[0] != "svm" and key[1] == "cv"])
def test_the_chosen_options_are_those_with_the_fewest_held_out_errors(key, monkeypatch):
    scored = []

    def recording(search, held_out):
        scored.append((held_out, *prefix_errors(search, held_out)))
        return scored[-1][1:]

    monkeypatch.setattr(published_selection, "prefix_errors", recording)
    glass = read_bundled("glass")
    X, y = glass.X, glass.y
    model = CHOOSERS[key](X, y, 1)
    ((held_out, runs, errors),) = scored
    wrong = sum((model.fit(X[~out], y[~out]).predict(X[out]) != y[out]).sum() for out in held_out)
    assert len(runs) >= 24
    assert wrong == errors.min() < errors[:, : model.max_rules].min()


@pytest.mark.parametrize("key", CHOOSERS)
def test_every_protocol_learns_a_disc(key):
    cell = replace(ONE_SPLIT, learner=key[0], selection=key[1], train=120)
    errors, tested = count_errors(cell, disc(220), seed=1)
    assert errors <= 0.1 * tested


@pytest.mark.slow
def test_the_step_writes_the_same_bytes_and_the_full_scope_extends_the_default(tmp_path):
    read_bundled("glass").write(tmp_path / "glass.csv")

    def lines(dataset, seed, scope):
        reproduce(dataset, tmp_path / "glass.csv", seed, scope, tmp_path / "out.csv")
        return (tmp_path / "out.csv").read_bytes().decode().splitlines(keepends=True)

    default, full = lines("glass", 1, "default"), lines("glass", 1, "full")
    assert default == [line for line in full if ",full," not in line]
    assert default != lines("glass", 2, "default")
    assert [row["our_tested"] for row in csv.DictReader(full)] == ["107"] * 2 + ["214"] * 4
    assert lines("sonar", 1, "full") == full[:1] == [",".join(COLUMNS) + "\n"]
