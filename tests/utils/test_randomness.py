"""Seeded draws against the published generator. Model files name their rows by these."""

import hashlib
from itertools import islice

import numpy as np
import pytest
from plain_trees import splitmix64

from scbounds.learners.trees.grower import draw, stream_of
from scbounds.utils import randomness


def numbers(seed, purpose, count):
    key = int(hashlib.sha256(f"{seed} {purpose}".encode()).hexdigest()[:16], 16) // 2
    return list(islice(splitmix64(key), count))


def test_the_plain_generator_gives_the_published_numbers():
    assert list(islice(splitmix64(1234567), 3)) == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_lasting_numbers_are_splitmix64_from_a_hash_of_the_seed_and_the_purpose():
    expected = numbers(7, "any", 9)
    assert randomness.lasting_numbers(7, "any", 9).tolist() == expected
    assert randomness.lasting_shuffle(7, "any", 9).tolist() == sorted(
        range(9), key=expected.__getitem__
    )


@pytest.mark.parametrize("below", [1, 10, 2**32])
def test_the_growers_draws_scale_the_upper_half_of_each_number(below):
    state = stream_of(3)
    expected = [(z >> 32) * below >> 32 for z in islice(splitmix64(3), 30)]
    assert [draw(state, below) for _ in expected] == expected


def test_each_subject_gives_the_row_with_its_least_number():
    groups, drawn = np.arange(40) % 7, numbers(5, "one row of each subject", 40)
    expected = [min(range(subject, 40, 7), key=drawn.__getitem__) for subject in range(7)]
    assert randomness.one_row_each(groups, 5).tolist() == expected


def test_each_purpose_has_a_stream_of_its_own():
    def stream(purpose):
        return np.random.default_rng([5, *map(ord, purpose)])

    assert randomness.split_seed(5, 2) == stream("split 2").integers(2**31)
    order = stream("pilot").permutation(11).tolist()
    for size, drawn in ((3, 3), (9, 5)):
        pilot, rest = randomness.draw_pilot(11, size, 5)
        assert (pilot.tolist(), rest.tolist()) == (sorted(order[:drawn]), sorted(order[drawn:]))
    order = stream("group").permutation(12).tolist()
    last = [max(range(subject, 12, 3), key=order.index) for subject in range(3)]
    assert randomness.kept_rows("abc" * 4, 5) == sorted(last)


def test_a_seed_is_given_drawn_from_a_generator_or_fresh():
    resolve, old, new = randomness.resolve_seed, np.random.RandomState, np.random.default_rng
    assert resolve(0) == 0
    assert resolve(old(1)) == old(1).randint(2**31)
    assert resolve(new(1)) == new(1).integers(2**31)
    assert 2**31 <= max(resolve(None) for _ in range(60)) < 2**32
    with pytest.raises(ValueError, match=r"^random_state "):
        resolve(-1)


@pytest.mark.parametrize("pilot", [[], [0], [0, 1, 5], [3, 4, 7]])
def test_positions_skip_the_pilot_rows(pilot):
    rest = [row for row in range(8) if row not in pilot]
    found = randomness.skipping(pilot, range(len(rest)))
    assert (found.tolist(), found.dtype) == (rest, np.int64)
    assert randomness.skipping(pilot, ()).dtype == np.int64
