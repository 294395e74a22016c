"""`scbounds plan`."""

import math

from scbounds.bounds.checks import check_delta
from scbounds.bounds.planning import rows_to_test
from scbounds.bounds.targets import fewest_rows
from scbounds.cli import terminal
from scbounds.support.percent import confidence_level

# The share of the rows that `fit` tests on, with a target on one class and without.
TESTED_WITH_TARGET, TESTED = 0.62, 0.63
# The default learner chooses among voters, and a typical one gets this share of δ.
PRIOR = 0.13
UNITS = {"error": "rows", "miss": "positives", "false-alarm": "negatives"}


def run(
    targets: dict[str, float | None],
    expected: float,
    prevalence: float | None,
    power: float,
    delta: float,
    as_json: bool,
) -> None:
    """`targets` has a rate, or None, for each key of UNITS."""
    given = {name: rate for name, rate in targets.items() if rate is not None}
    if len(given) != 1:
        raise ValueError(
            f"Give exactly one of {', '.join(f'--max-{name}-rate' for name in UNITS)}."
        )
    ((kind, target),) = given.items()
    check_delta(delta)
    shares = {
        f"--max-{kind}-rate": target,
        "--power": power,
        "--prevalence": 0.5 if prevalence is None else prevalence,
    }
    for flag, share in (shares | {"--expected-error": expected or 0.5, "--delta": delta}).items():
        if not 1e-9 <= share < 1:
            raise ValueError(
                f"{flag} takes a share between 0 and 1, such as 0.1, and got {share:g}."
            )
    level, share = (delta * PRIOR, TESTED) if kind == "error" else (delta, TESTED_WITH_TARGET)
    needs = {
        "fewest": fewest_rows(target, delta),
        "to_check": rows_to_test(target, expected, delta, power),
        "to_fit": math.ceil(rows_to_test(target, expected, level, power) / share),
    }
    if prevalence is not None and kind != "error":
        needs["rows_to_fit"] = math.ceil(
            needs["to_fit"] / (prevalence if kind == "miss" else 1 - prevalence)
        )
    if as_json:
        terminal.print_json(
            {
                "unit": UNITS[kind],
                "target": target,
                "expected": expected,
                "power": power,
                "delta": delta,
            }
            | needs
        )
        return
    unit, among = (
        UNITS[kind],
        f", which is about {needs.get('rows_to_fit', 0):,} rows" * ("rows_to_fit" in needs),
    )
    terminal.say(
        f"To certify a{'n' * (kind == 'error')} {kind} rate of at most {100 * target:g}% with "
        f"{confidence_level(delta)} confidence, for a model whose true rate is "
        f"{100 * expected:g}%:",
        "bold",
    )
    terminal.say(
        f"about {needs['to_fit']:,} {unit} to fit and certify with scbounds fit{among};", indent=2
    )
    terminal.say(
        f"about {needs['to_check']:,} fresh {unit} to test a model that you already have, on this "
        "rate alone.",
        indent=2,
    )
    terminal.say(
        f"Each succeeds about {100 * power:g}% of the time. With fewer than {needs['fewest']:,} "
        f"{unit} to test on, not even a flawless model can. Whether so many rows can teach a "
        "model that rate depends on the data."
    )
