"""`scbounds plan`."""

from typing import Any

from scbounds.cli import terminal
from scbounds.cli.planning import rows_needed
from scbounds.utils.percent import confidence_level

# For each target, its name in a sentence and the metric that `check` bounds it by.
RATES = {
    "max_error_rate": ("an error rate", "error"),
    "max_miss_rate": ("a miss rate", "sensitivity"),
    "max_false_alarm_rate": ("a false-alarm rate", "specificity"),
}


def run(
    targets: dict[str, float | None],
    expected: float,
    prevalence: float | None,
    power: float,
    delta: float,
    as_json: bool,
) -> None:
    """Print how many rows it takes. `targets` has a rate, or None, for each key of RATES."""
    given = {name: rate for name, rate in targets.items() if rate is not None}
    if len(given) != 1:
        raise ValueError(f"Give exactly one of {', '.join(map(terminal.flag, RATES))}.")
    options = {"power": power, "delta": delta, "prevalence": prevalence}
    for name, share in (given | options | {"expected_error": expected or None}).items():
        if share is not None:
            terminal.check_share(name, share)
    needs = rows_needed(expected, **given, prevalence=prevalence, power=power, delta=delta)
    (name,) = given
    needs |= _commands(name, given[name], delta)
    if as_json:
        terminal.print_json(needs)
    else:
        _show(name, needs)


def _commands(name: str, target: float, delta: float) -> dict[str, str]:
    """Write the commands that the counts are for."""
    shared = (
        "TABLE --label COLUMN"
        if name == "max_error_rate"
        else "TABLE --label COLUMN --positive CLASS"
    )
    if delta != 0.05:
        shared += f" --delta {delta}"
    # With --max-error-rate, fit would abstain.
    aim = "" if name == "max_error_rate" else f" {terminal.flag(name)} {target}"
    return {
        "fit_command": f"scbounds fit {shared}{aim} --out model.json",
        "check_command": f"scbounds check {shared} --metrics {RATES[name][1]}",
    }


def _show(name: str, needs: dict[str, Any]) -> None:
    unit, expected = needs["unit"], f"{100 * needs['expected']:g}%"
    terminal.say(
        f"To certify {RATES[name][0]} of at most {100 * needs['target']:g}% with "
        f"{confidence_level(needs['delta'])} confidence, for a model whose true rate is "
        f"{expected}:",
        "bold",
    )
    for step, purpose in (("fit", "fit and certify a model"), ("check", "test one that you have")):
        count = f"about {needs[f'to_{step}']:,} {unit}"
        if rows := needs.get(f"rows_to_{step}"):
            count += f", or {rows:,} rows in all,"
        terminal.say(f"{count} to {purpose}:", indent=2)
        terminal.say(needs[f"{step}_command"], indent=4)
    sentences = [f"Each of these commands succeeds at least {100 * needs['power']:g}% of the time."]
    if name != "max_error_rate":
        sentences.append(
            "For fit, success is a threshold that meets the target, and costs no more on the other "
            f"class than the one whose true rate is {expected}."
        )
    sentences.append(
        f"With fewer than {needs['fewest']:,} {unit} to test on, not even a flawless model can. "
        "Whether so many rows can teach a model that rate depends on the data."
    )
    terminal.say(" ".join(sentences))
