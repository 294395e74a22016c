import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from scbounds.study.datasets.splits import random_splits, read_splits, write_splits


def as_lists(splits):
    return [(split.train.tolist(), split.test.tolist()) for split in splits]


@given(st.integers(2, 200), st.integers(0, 2**32), st.none() | st.integers(2, 300))
def test_halves_are_disjoint_and_use_every_kept_row(n_rows, seed, max_rows):
    kept = min(n_rows, max_rows or n_rows)
    for train, test in as_lists(random_splits(n_rows, 2, seed, max_rows)):
        assert (len(train), len(test)) == (kept // 2, kept - kept // 2)
        assert len(set(train + test) & set(range(n_rows))) == kept


def test_a_split_does_not_depend_on_how_many_are_asked_for():
    assert as_lists(random_splits(50, 3, 7)) == as_lists(random_splits(50, 10, 7))[:3]


def test_no_split_repeats_within_a_seed_or_across_seeds():
    trains = {frozenset(s.train) for seed in range(5) for s in random_splits(100, 5, seed)}
    assert len(trains) == 25


def test_splits_are_not_stratified():
    # With rows sorted by class, a plain shuffle gives a hypergeometric class count.
    counts = [np.sum(split.train < 40) for split in random_splits(100, 2000, 0)]
    assert np.var(counts) == pytest.approx(hypergeom(100, 40, 50).var(), rel=0.15)


@pytest.mark.parametrize(("max_rows", "share"), [(None, 0.5), (8, 0.2)])
def test_every_row_is_as_likely_in_each_half_and_in_first_place(max_rows, share):
    splits = random_splits(20, 2000, 0, max_rows)
    for rows, expected in [
        ([split.train for split in splits], share),
        ([split.test for split in splits], share),
        ([split.train[0] for split in splits], 1 / 20),
    ]:
        shares = np.bincount(np.ravel(rows), minlength=20) / len(splits)
        assert shares == pytest.approx(np.full(20, expected), abs=0.045)


@pytest.mark.parametrize("args", [(1, 1, 0), (10, 0, 0), (10, 1, 0, 1), (10, 1, 0, -4)])
def test_too_few_rows_or_splits_are_an_error(args):
    with pytest.raises(ValueError, match="at least"):
        random_splits(*args)


def test_splits_round_trip_in_order(tmp_path):
    splits = random_splits(11, 3, 0)
    write_splits(tmp_path / "splits.json", splits)
    assert as_lists(read_splits(tmp_path / "splits.json")) == as_lists(splits)


@pytest.mark.parametrize(("share", "rows"), [(0.29, 29), (0.8, 80), (0.001, 1), (0.999, 99)])
def test_another_share_moves_only_the_cut(share, rows):
    ((train, test),) = as_lists(random_splits(100, 1, 0, share=share))
    (halves,) = as_lists(random_splits(100, 1, 0))
    assert (len(train), train + test) == (rows, halves[0] + halves[1])
