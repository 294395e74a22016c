import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scbounds.bounds.binomial import binomial_inverse, binomial_tail_inverse
from scbounds.bounds.kl import kl_lower, kl_upper
from scbounds.bounds.trinomial import trinomial_upper

mp.mp.dps = 60
fractions = st.floats(0, 1)
budgets = st.floats(0, 20)


@st.composite
def counts(draw):
    n = draw(st.integers(1, 300))
    return n, draw(st.integers(0, n - 1)), draw(st.floats(-2000, -0.01))


def exact_kl(q, p):
    q, p = mp.mpf(q), mp.mpf(p)
    return sum(a * mp.log(a / b) for a, b in [(q, p), (1 - q, 1 - p)] if a > 0)


def exact_mass(n, errors, r):
    r = mp.mpf(r)
    return sum(mp.binomial(n, j) * r**j * (1 - r) ** (n - j) for j in errors)


@given(fractions, budgets)
def test_kl_inverses_lie_just_outside_the_exact_set(q, budget):
    upper, lower = kl_upper(q, budget), kl_lower(q, budget)
    assert upper == 1 or exact_kl(q, upper) > budget
    assert lower == 0 or exact_kl(q, lower) > budget
    assert exact_kl(q, max(q, upper - 1e-9)) <= budget
    assert exact_kl(q, min(q, lower + 1e-9)) <= budget


@given(counts())
def test_tail_inverse_lies_just_outside_the_exact_set(case):
    n, k, log_delta = case
    r = binomial_tail_inverse(n, k, log_delta)
    assert exact_mass(n, range(k + 1), r) < mp.exp(log_delta)
    assert exact_mass(n, range(k + 1), r - 1e-9) >= mp.exp(log_delta)


@given(counts())
def test_binomial_inverse_lies_just_outside_the_exact_set(case):
    n, k, log_delta = case
    log_delta -= math.log(n + 1)
    r = binomial_inverse(n, k, log_delta)
    assert exact_mass(n, [k], r) < mp.exp(log_delta) <= exact_mass(n, [k], r - 1e-9)


@given(fractions, budgets)
def test_trinomial_without_a_cost_of_abstaining_is_the_binary_inverse(q, budget):
    assert trinomial_upper(q, (1 - q) / 2, budget, 1, 0) == pytest.approx(
        kl_upper(q, budget), abs=1e-9
    )


@pytest.mark.parametrize(("e", "a"), [(0, 0), (0, 0.7), (0.2, 0), (0.1, 0.5), (0.3, 0.7)])
@pytest.mark.parametrize("costs", [(1, 0.5), (2, 1), (0, 1), (-1, -0.5)])
def test_trinomial_agrees_with_a_grid_search(e, a, costs):
    E, A = np.meshgrid(*[np.linspace(1e-9, 1 - 1e-9, 801)] * 2)
    rest = np.maximum(1 - E - A, 1e-12)
    kl = sum(q * np.log(q / p) for q, p in [(e, E), (a, A), (1 - e - a, rest)] if q > 1e-9)
    best = (costs[0] * E + costs[1] * A)[(kl <= 0.2) & (E + A <= 1)].max()
    assert -1e-8 <= trinomial_upper(e, a, 0.2, *costs) - best < 0.004


def test_single_precision_arguments_do_not_cost_precision():
    assert kl_upper(np.float32(0.25), np.float32(0.125)) == kl_upper(0.25, 0.125)


def test_an_infinite_budget_allows_everything():
    assert (kl_lower(0.3, math.inf), kl_upper(0.3, math.inf)) == (0, 1)
    assert trinomial_upper(0.1, 0.2, math.inf, 2, 1) == 2
    assert binomial_tail_inverse(10, 1, -math.inf) == 1


@pytest.mark.parametrize(
    ("function", "args", "cause"),
    [
        (kl_upper, (1.1, 1), "q must"),
        (kl_upper, (math.nan, 1), "q must"),
        (kl_lower, (0.5, -1), "budget"),
        (kl_upper, (0.5, math.nan), "budget"),
        (binomial_inverse, (5, 6, -1), "at most n"),
        (binomial_tail_inverse, (5, 1.5, -1), "k must be an integer"),
        (binomial_tail_inverse, (5, 1, 0.05), "logarithm"),
        (trinomial_upper, (0.6, 0.6, 1, 1, 1), "at most 1"),
        (trinomial_upper, (0.1, 0.1, 1, math.nan, 1), "costs"),
    ],
)
def test_bad_arguments_are_named(function, args, cause):
    with pytest.raises(ValueError, match=cause):
        function(*args)
