"""`plan` promises a power for the commands that it prints."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from patient_tables import write
from scipy.stats import beta, binom

from scbounds import rows_needed
from scbounds.bounds.targets import most_errors
from scbounds.cli import planning
from scbounds.learners.menu.scheme import BLEND, Menu

FLAGS = ("--max-miss-rate", 0.1, "--expected-error", 0.02)


def power(rows, target, expected, level):
    errors = np.arange(rows)
    return binom.pmf(errors, rows, expected) @ (
        beta.isf(level, errors + 1, rows - errors) <= target
    )


@pytest.mark.parametrize(
    ("target", "expected"), [(0.1, 0.02), (0.1, 0.04), (0.3, 0.2), (0.2, 0), (0.3, 0.27)]
)
def test_the_count_to_check_is_the_first_from_which_the_power_stays(target, expected):
    rows = rows_needed(expected, max_error_rate=target)["to_check"]
    assert power(rows - 1, target, expected, 0.05) < 0.8
    assert min(power(n, target, expected, 0.05) for n in range(rows, rows + 100)) >= 0.8


@pytest.mark.parametrize("wanted", [0.8, 0.99, 0.9999])
def test_a_high_power_allows_for_samples_with_few_positives(wanted):
    needs = rows_needed(0, max_miss_rate=0.1, prevalence=0.1, power=wanted)
    # A flawless model succeeds from 29 positives on.
    assert binom.sf(28, needs["rows_to_check"], 0.1) >= wanted
    assert binom.sf(28, int(0.98 * needs["rows_to_check"]), 0.1) < wanted


def test_the_printed_check_succeeds_on_just_the_samples_that_the_power_counts(scbounds):
    said = scbounds("plan", *FLAGS, "--json").json
    rows, command = said["to_check"], said["check_command"]
    assert command in scbounds("plan", *FLAGS).out
    command = command.replace("TABLE", "t.csv").replace("COLUMN", "y").replace("CLASS", "ill")

    def succeeds(misses):
        table = [["y", "prediction"], ["well", "well"], *[["ill", "well"]] * misses]
        write(Path("t.csv"), table + [["ill", "ill"]] * (rows - misses))
        found = scbounds(*shlex.split(command)[1:], "--json").json["metrics"]["table"]
        return found[0]["bound"] >= 0.9

    draws = np.random.default_rng(0).binomial(rows, 0.02, 5000)
    outcomes = {misses: succeeds(misses) for misses in np.unique(draws).tolist()}
    assert 0.8 <= np.mean([outcomes[misses] for misses in draws]) < 0.9


@pytest.mark.parametrize(("expected", "prevalence"), [(0.02, 0.3), (0.04, 0.05), (0, 0.5)])
def test_random_numbers_of_positives_leave_the_power(expected, prevalence):
    """The threshold is no worse than the expected one if its rank allows for that one's misses."""
    needs, rng = (
        rows_needed(expected, max_miss_rate=0.1, prevalence=prevalence),
        np.random.default_rng(0),
    )
    rows, positives = needs["rows_to_fit"], needs["to_fit"]
    for counted in (
        rng.binomial(needs["rows_to_check"], prevalence, 20_000),
        rng.binomial(rows - int(0.38 * rows), prevalence, 20_000),
        rng.hypergeometric(positives, rows - positives, rows - int(0.38 * rows), 20_000),
    ):
        allowed = {n: most_errors(n, 0.1, 0.05) for n in np.unique(counted).tolist()}
        met = rng.binomial(counted, expected) <= [allowed[n] for n in counted.tolist()]
        assert 0.79 < met.mean() < 0.92


@pytest.mark.parametrize("rows", [100, 999, 1000, 9999, 10_000, 1_000_000])
def test_the_default_learner_has_the_voter_that_the_plan_counts_on(rows):
    assert any(
        model == BLEND
        and rows - size >= planning.TESTED * rows
        and np.exp(log_prior) >= planning.PRIOR
        for model, size, log_prior in Menu().subsets(rows)
    )
    tested = int(planning.TESTED * rows_needed(0.05, max_error_rate=0.1)["to_fit"])
    assert power(tested, 0.1, 0.05, 0.05 * planning.PRIOR) >= 0.8


def test_mistakes_are_named(scbounds):
    assert scbounds("plan", "--max-error-rate", 0.1, "--expected-error", 0.1).is_mistake(
        "below the"
    )
    assert scbounds("plan", "--expected-error", 0.1).is_mistake("exactly one")
    assert scbounds("plan", *FLAGS, "--prevalence", 20).is_mistake("--prevalence takes a share")
    with pytest.raises(ValueError, match="over 1,000,000,000 rows"):
        rows_needed(0.0999999, max_error_rate=0.1)
