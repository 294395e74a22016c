import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scbounds import bounds
from scbounds.bounds.evidence import Evidence

NO_ABSTENTION = ["theorem3", "corollary8", "theorem9", "theorem7", "binomial_tail", "factor_two"]
ALL = [*NO_ABSTENTION, "corollary11", "corollary12"]


def one_voter(**changes):
    fields = {"m": 200, "weights": [1], "sizes": [3], "log_priors": [-17.0], "errors": [0]}
    return Evidence(**fields | changes)


def two_voters(**changes):
    fields = {"weights": [1, 3], "sizes": [0, 100], "log_priors": [-2, -140], "errors": [20, 0]}
    return one_voter(**fields | changes)


def test_rows_left_are_the_harmonic_mean_under_q():
    assert 200 - two_voters().mean_size == pytest.approx(1 / (0.25 / 200 + 0.75 / 100))


def test_errors_are_averaged_under_q_and_kl_under_q_bar():
    evidence = two_voters()
    assert evidence.empirical_error == pytest.approx(0.25 * 0.1)
    assert evidence.kl == pytest.approx((math.log(1 / 7) + 2) / 7 + (math.log(6 / 7) + 140) * 6 / 7)


def test_theorem1_is_seegers_bound():
    bound = bounds.theorem1(two_voters(sizes=[0, 0]), 0.1)
    kl = 0.25 * (math.log(0.25) + 2) + 0.75 * (math.log(0.75) + 140)
    assert bound.upper == pytest.approx(bounds.kl_upper(0.025, (kl + math.log(2010)) / 200))


def test_corollary8_pays_for_the_index_set_once():
    evidence = two_voters(weights=[1, 1], sizes=[3, 3], log_priors=[-15 - math.log(2)] * 2)
    expected = bounds.kl_upper(10 / 197, (15 + math.log(201 / 0.05)) / 197)
    assert bounds.corollary8(evidence, 0.05).upper == pytest.approx(expected)


def test_factor_two_doubles_the_gibbs_bound_up_to_one():
    assert bounds.factor_two(one_voter()).upper == 2 * bounds.theorem3(one_voter()).upper
    assert bounds.factor_two(one_voter(errors=[90])).upper == 1
    assert bounds.factor_two(one_voter(errors=[90])).lower == 0


@given(st.integers(0, 197), st.floats(1e-6, 1))
def test_theorem7_lies_between_two_tail_bounds(k, delta):
    evidence = one_voter(errors=[k])
    assert (
        bounds.binomial_tail(evidence, delta).upper
        <= bounds.theorem7(evidence, delta).upper
        <= bounds.binomial_tail(evidence, delta / 201).upper + 1e-12
    )


@pytest.mark.parametrize("k", [0, 5])
def test_compressed_errors_are_named_and_paid_for(k):
    lossy = one_voter(errors=[k]).compress_errors()
    cost = 17 + math.log(math.comb(197, k) * math.pi**2 * (k + 1) ** 2 / 6) + math.log(20)
    assert bounds.theorem9(lossy).upper == pytest.approx(1 - math.exp(-cost / (197 - k)))


def test_compressing_errors_rescales_the_posterior_again():
    assert 200 - two_voters().compress_errors().mean_size == pytest.approx(
        1 / (0.25 / 180 + 0.75 / 100)
    )


@pytest.mark.parametrize("name", ALL)
def test_a_voter_that_uses_every_row_gives_one(name):
    bound = getattr(bounds, name)(one_voter(sizes=[200]))
    assert (bound.lower, bound.upper) == (0, 1)


def test_any_positive_weight_on_a_full_compression_set_gives_one():
    assert bounds.theorem3(two_voters(sizes=[0, 200], weights=[1, 1e-300])).upper == 1
    assert bounds.theorem3(two_voters(sizes=[0, 200], weights=[1, 0])).upper < 0.3


def test_the_corollaries_touch_the_edge_of_the_region():
    evidence = one_voter(errors=[6], abstentions=[70])
    region = bounds.theorem10(evidence)
    for costs, bound in [((1, 0.5), bounds.corollary11), ((2, 1), bounds.corollary12)]:
        e, a = region.extreme_point(*costs)
        assert costs[0] * e + costs[1] * a == pytest.approx(bound(evidence).upper)
        assert region.contains(e - 1e-7, a)
        assert not region.contains(e + 1e-5, a)


def test_the_extreme_point_may_use_an_outcome_that_was_not_seen():
    region = bounds.theorem10(one_voter(abstentions=[197]))
    assert region.extreme_point(2, 1)[0] == pytest.approx(1 - math.exp(-region.budget))
    assert not region.contains(0.6, 0.6)


def test_copies_are_merged_whatever_the_order_of_their_indices():
    copies = Evidence.from_voters(
        m=200,
        indices=[[1, 2, 3], [3, 2, 1]] * 50,
        messages=[(0, 1)] * 100,
        weights=[1] * 100,
        log_priors=[-17] * 100,
        errors=[0] * 100,
    )
    assert bounds.binomial_tail(copies) == bounds.binomial_tail(one_voter())


def test_different_messages_are_different_voters():
    fields = {"m": 9, "indices": [[1], [1]], "weights": [1, 1], "log_priors": [-5, -5]}
    evidence = Evidence.from_voters(messages="ab", errors=[0, 1], **fields)
    assert evidence.kl == pytest.approx(5 - math.log(2))
    with pytest.raises(ValueError, match="differ in their errors"):
        Evidence.from_voters(messages="aa", errors=[0, 1], **fields)


@pytest.mark.parametrize("name", [*ALL, "theorem1", "theorem10"])
@pytest.mark.parametrize("delta", [0, -0.1, 1.01, math.nan, "0.05", None])
def test_delta_must_be_a_probability(name, delta):
    with pytest.raises(ValueError, match=r"delta must be a number in \(0, 1\]"):
        getattr(bounds, name)(one_voter(sizes=[0]), delta)


@pytest.mark.parametrize(
    ("name", "evidence", "cause"),
    [
        ("theorem1", one_voter(), "empty compression sets"),
        ("corollary8", two_voters(), "one index set"),
        ("theorem9", one_voter(errors=[1]), "compress_errors"),
        ("theorem7", two_voters(), "one voter"),
        ("binomial_tail", two_voters(), "one voter"),
        *[(name, one_voter(abstentions=[1]), "abstain") for name in NO_ABSTENTION],
    ],
)
def test_a_bound_refuses_evidence_outside_its_theorem(name, evidence, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(bounds, name)(evidence)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"m": 0}, "m must"),
        ({"weights": [1, -1]}, "non-negative"),
        ({"weights": [0, 0]}, "not all zero"),
        ({"weights": [1, math.nan]}, "finite"),
        ({"sizes": [1]}, "one entry per voter"),
        ({"sizes": [0, 201]}, "more than"),
        ({"errors": [0.1, 0]}, "not rates"),
        ({"errors": [0, 101]}, "outside a compression"),
        ({"errors": [0, 60], "abstentions": [0, 60]}, "outside a compression"),
        ({"log_priors": [0.1, -1]}, "logarithms"),
        ({"log_priors": [math.nan, -1]}, "logarithms"),
        ({"log_priors": [-0.5, -0.5]}, "sum to at most 1"),
    ],
)
def test_impossible_evidence_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        two_voters(**changes)


def test_bounds_load_without_the_learners_libraries():
    code = "import sys, scbounds.bounds; print({'sklearn', 'numba', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def expected(**changes):
    fields = {"m": 200, "weights": [1], "sizes": [4], "log_priors": [-9], "errors": [49.5]}
    return bounds.ExpectedEvidence(**fields | changes)


def test_each_side_of_a_closed_form_uses_its_own_count():
    both = bounds.theorem3(expected(least_errors=[45]))
    assert both.upper == bounds.theorem3(expected()).upper
    assert both.lower == bounds.theorem3(expected(errors=[45])).lower > 0


def test_closed_forms_are_refused_where_exact_counts_are_needed():
    for bound in (bounds.theorem7, bounds.binomial_tail):
        with pytest.raises(ValueError, match="one voter"):
            bound(expected(errors=[4]))
    with pytest.raises(ValueError, match="name no rows"):
        expected().compress_errors()
    with pytest.raises(ValueError, match="exact empirical error"):
        bounds.theorem10(expected(least_errors=[45]))
