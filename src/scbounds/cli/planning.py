"""How many rows a target needs. These are estimates for planning, and no certificate reads them."""

import math
from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.stats import binom

from scbounds.bounds.checks import is_number
from scbounds.bounds.targets import fewest_rows

MOST_ROWS = 10**9
# The share of the rows that `fit` tests on, with a target on one class and without.
TESTED_WITH_TARGET, TESTED = 0.62, 0.63
# The default learner keeps the voter with the least bound. At any size, one of its blends has at
# least this prior and is tested on at least that share, so it does no worse than that blend.
PRIOR = 0.13
UNITS = {
    "max_error_rate": "rows",
    "max_miss_rate": "positives",
    "max_false_alarm_rate": "negatives",
}
# A random count is summed over at most this many of its values.
VALUES = 500
# The power can dip again after it is reached, so this many further teeth must have it too.
TEETH = 20


def rows_needed(
    expected_error: float,
    *,
    max_error_rate: float | None = None,
    max_miss_rate: float | None = None,
    max_false_alarm_rate: float | None = None,
    prevalence: float | None = None,
    power: float = 0.8,
    delta: float = 0.05,
) -> dict[str, Any]:
    """How many rows it takes to certify a target, as ``scbounds plan`` says.

    Parameters
    ----------
    expected_error : float
        The true rate that you expect the model to have. It must be below the target.
    max_error_rate, max_miss_rate, max_false_alarm_rate : float in (0, 1), default=None
        The target. Give exactly one. The error is that on all cases, without abstaining.
    prevalence : float in (0, 1), default=None
        The share of the rows that are positive.
    power : float in (0, 1), default=0.8
        The wanted chance of success.
    delta : float in (0, 1), default=0.05
        The chance that the guarantee fails.

    Returns
    -------
    dict
        Counts of the `unit` (rows, positives or negatives): `to_check` for `certify_holdout` with
        that one metric, `to_fit` for the default learner, and the `fewest` to test on with which a
        flawless model succeeds. With a prevalence, `rows_to_check` and `rows_to_fit` count rows.

    Examples
    --------
    >>> from scbounds import rows_needed
    >>> rows_needed(0.02, max_miss_rate=0.1)["to_check"]
    61
    """
    targets = zip(UNITS, (max_error_rate, max_miss_rate, max_false_alarm_rate), strict=True)
    given = {name: rate for name, rate in targets if rate is not None}
    if len(given) != 1:
        raise ValueError(f"Give exactly one of {', '.join(UNITS)}.")
    ((name, target),) = given.items()
    shares = {name: target, "power": power, "delta": delta, "prevalence": prevalence}
    for argument, share in (shares | {"expected_error": expected_error or None}).items():
        if share is not None and not (is_number(share) and 1e-9 <= share < 1):
            raise ValueError(f"{argument} must be a number between 0 and 1, got {share!r}.")
    found = {"unit": UNITS[name], "target": target, "expected": expected_error}
    found |= {"power": power, "delta": delta, "fewest": fewest_rows(target, delta)}
    terms = (target, expected_error, delta, power)
    found["to_check"] = rows_to_test(*terms)
    if name == "max_error_rate":
        tested = rows_to_test(target, expected_error, delta * PRIOR, power)
        return found | {"to_fit": math.ceil(tested / TESTED)}
    found["to_fit"] = rows_to_draw(TESTED_WITH_TARGET, *terms)
    if prevalence is not None:
        rows = rows_to_draw(prevalence if name == "max_miss_rate" else 1 - prevalence, *terms)
        found |= {"rows_to_check": rows, "rows_to_fit": math.ceil(rows / TESTED_WITH_TARGET)}
    return found


def rows_to_test(target: float, expected: float, level: float, power: float) -> int:
    """From this many rows on, the tail bound at this level meets the target with that power.

    The power rises in a sawtooth: it falls with each further row, until one more error is allowed.
    So some smaller counts have it too, but a study that overshoots one of those may not.
    """
    if not expected < target:
        raise ValueError(
            f"No number of rows shows an error of {expected:g} to be at most {target:g}. The "
            "expected error must be below the target."
        )

    def first_allowing(errors: int) -> int:
        return bisect_left(
            range(MOST_ROWS), True, key=lambda n: binom.cdf(errors, n, target) <= level
        )

    def has_power(errors: int) -> bool:
        return bool(binom.cdf(errors, first_allowing(errors + 1) - 1, expected) >= power)

    most = 1
    while not has_power(most):
        most *= 2
    errors = bisect_left(range(most), True, key=has_power)
    while dips := [more for more in range(errors, errors + TEETH) if not has_power(more)]:
        errors = dips[-1] + 1
    rows = first_allowing(errors)
    if rows >= MOST_ROWS:
        raise ValueError(
            f"That takes over {MOST_ROWS:,} rows. Leave more room between the two rates."
        )
    return max(rows, fewest_rows(target, level))


def rows_to_draw(share: float, target: float, expected: float, level: float, power: float) -> int:
    """The same, if each row is one of those that count with this probability."""
    rows = math.ceil(rows_to_test(target, expected, level, power) / share)
    tail = (1 - power) / 1000
    while rows < MOST_ROWS:
        ends = binom.ppf(tail, rows, share), binom.isf(tail, rows, share)
        counted = np.unique(np.linspace(*ends, VALUES).round())
        # Each value stands for the counts up to the next. Those below the first are failures.
        chances = np.diff(binom.cdf(counted - 1, rows, share), append=1)
        errors = binom.ppf(level, counted, target)
        errors -= binom.cdf(errors, counted, target) > level
        if binom.cdf(errors, counted, expected) @ chances >= power:
            return rows
        rows += 1 + rows // 100
    raise ValueError(f"That takes over {MOST_ROWS:,} rows. Raise the target.")
