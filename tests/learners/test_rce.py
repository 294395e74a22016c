import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import disc, tiny_samples

from scbounds import Bagging, RCENetwork, SetCoveringMachine, certify
from scbounds.plugin import fitted_model, search_of


def balls(member):
    """Centre to border, from a member's voters."""
    return {v.rows[v.message[0]]: v.rows[1 - v.message[0]] for v in member}


@given(tiny_samples(), st.sampled_from(["other_class", "own_class"]))
def test_borders_agree_with_brute_force(sample, border):
    X, y = sample
    d = cdist(X, X)
    found = balls(fitted_model(RCENetwork(border=border).fit(X, y)).posterior.voters)
    assert sorted(found) == list(range(len(y)))
    for c, b in found.items():
        enemy = d[c, y != y[c]].min()
        nearer = [d[c, t] for t in range(len(y)) if t != c and d[c, t] < enemy]
        own = border == "own_class" and bool(nearer)
        assert (d[c, b], y[b] == y[c]) == (max(nearer) if own else enemy, own)


@given(tiny_samples())
def test_only_rows_that_their_class_has_not_covered_get_a_ball(sample):
    X, y = sample
    d = cdist(X, X)
    found = balls(fitted_model(RCENetwork(centres="uncovered").fit(X, y)).posterior.voters)
    for t in range(len(y)):
        covered = any(c < t and y[c] == y[t] and d[c, t] <= d[c, b] for c, b in found.items())
        assert (t in found) != covered


def test_balls_are_closed_and_silence_goes_to_the_larger_class():
    model = RCENetwork().fit([[0], [4], [5]], ["a", "b", "b"])
    probes = [[-4], [-4.001], [0], [10], [10.001]]
    assert model.abstains(probes).tolist() == [False, True, False, False, True]
    assert model.predict(probes).tolist() == ["a", "b", "b", "b", "b"]


def test_opposite_balls_of_equal_weight_abstain():
    assert RCENetwork().fit([[0], [4]], [0, 1]).abstains([[2], [5]]).tolist() == [True, False]


def test_the_prior_is_uniform_on_ordered_pairs():
    X, y = disc(50)
    certificate = certify(RCENetwork().fit(X, y), X, y)
    assert certificate.kl == pytest.approx(math.log(50 * 49) - math.log(50))
    assert certificate.mean_size == 2


def test_a_bag_uses_its_own_rows_and_weights_balls_by_count():
    X, y = np.arange(4.0)[:, None], np.array([1, 1, -1, -1], np.int8)
    search = search_of(RCENetwork(), X, y)
    mixed, one_class = search.members(np.array([[3.0, 0, 0, 1], [0, 0, 0, 4]]))
    assert balls(mixed) == {0: 3, 3: 0}
    assert list(mixed.values()) == [3, 1]
    assert balls(one_class) == {3: 0}


def test_only_models_that_can_abstain_say_where():
    assert hasattr(Bagging(RCENetwork()), "abstains")
    assert not hasattr(Bagging(), "abstains")
    assert not hasattr(SetCoveringMachine(), "abstains")


@pytest.mark.parametrize("option", ["border", "centres", "metric"])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=f"{option} must be one of"):
        RCENetwork(**{option: "near"}).fit(*disc(10))
