"""Campi and Garatti's bound, against their own equation in 50-digit arithmetic."""

import mpmath
import pytest
from scipy.stats import beta

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.preferent import campi_garatti, preferent_bound


def psi(k, n, delta, risk):
    """δ/n · Σ C(m, k) / C(n, k) · (1 − risk)^(m − n) over m from k to n − 1. The root gives 1."""
    with mpmath.workdps(50):
        term, total = mpmath.mpf(1), 0
        for m in range(n, k, -1):
            term *= mpmath.mpf(m - k) / m / (1 - mpmath.mpf(risk))
            total += term
        return delta * total / n


@pytest.mark.parametrize("delta", [1e-100, 1e-6, 0.05, 0.9])
@pytest.mark.parametrize(
    ("k", "n"), [(0, 1), (1, 2), (0, 100), (5, 100), (99, 100), (0, 5000), (2500, 5000)]
)
def test_it_is_the_root_rounded_up(k, n, delta):
    found = campi_garatti(k, n, delta)
    assert found == 1 or psi(k, n, delta, found) >= 1
    assert psi(k, n, delta, found - 1e-9) < 1


def test_known_values():
    found = [campi_garatti(*case) for case in [(0, 100), (5, 100), (10, 300), (100, 1000)]]
    assert found == pytest.approx([0.04386478, 0.13424497, 0.07120324, 0.13159528], abs=1e-8)
    assert campi_garatti(7, 7) == campi_garatti(0, 0) == 1


@pytest.mark.parametrize(("k", "n"), [(0, 50), (30, 200), (10**5, 10**9), (10**8, 10**9)])
def test_it_is_a_little_above_the_hold_out_bound_on_as_many_errors(k, n):
    holdout = beta.isf(0.05, k + 1, n - k)
    assert holdout < campi_garatti(k, n) < holdout + 2 * (holdout - k / n)


@pytest.mark.parametrize(
    "arguments", [(-1, 5), (6, 5), (1.5, 5), (1, 5, 0), (1, 5, 1.5), (1, 5, float("nan"))]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        campi_garatti(*arguments)


def test_on_evidence_it_counts_errors_with_the_picks_and_takes_one_voter():
    one = Evidence(m=100, weights=[1], sizes=[2], log_priors=[-30], errors=[3])
    assert preferent_bound(one, 0.1).upper == campi_garatti(5, 100, 0.1)
    two = Evidence(m=100, weights=[1, 1], sizes=[2, 2], log_priors=[-9, -9], errors=[3, 3])
    with pytest.raises(ValueError, match="one voter"):
        preferent_bound(two)
