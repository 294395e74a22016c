"""What `fit` tells: the guarantee, the rules, the columns and the confusion counts."""

from dataclasses import asdict
from typing import Any, cast

import numpy as np

from scbounds.certificate.certificate import Certificate
from scbounds.certificate.issuer import Issuer
from scbounds.certificate.rates import RateCertificate
from scbounds.cli import guarantee, inputs, terminal
from scbounds.compression.menu.family import MODELS
from scbounds.learners.parts import Parts
from scbounds.learners.subset_base import SubsetClassifier
from scbounds.tables.cells import listed, quoted
from scbounds.tables.columns import NUMERIC
from scbounds.tables.user_table import UserTable

# Longer lists are cut in the printout, and whole in the JSON.
MOST_COLUMNS = 60
CELLS = ("true_negatives", "false_positives", "false_negatives", "true_positives")


def summarise(
    model: Any,
    table: UserTable,
    issuer: Issuer,
    certificate: Certificate,
    rates: RateCertificate | None,
) -> dict[str, Any]:
    guessing = float(min(np.mean(table.y > 0), np.mean(table.y < 0)))
    encoded = zip(table.kinds, inputs.encoded_columns(model), strict=True)
    return {
        "negative": table.classes[0],
        "rows": len(table.y),
        "guessing_error": guessing,
        "beats_guessing": certificate.upper < guessing,
        "rates": rates and asdict(rates),
        "voters_from_menu": _menu_voters(model) if isinstance(model, SubsetClassifier) else None,
        "confusion": dict(zip(CELLS, issuer.confusion().ravel().tolist(), strict=True)),
        "rules": _rules(model, table) if hasattr(model, "describe") else None,
        "columns": [_column(name, constants, table) for name, constants in encoded],
    }


def show(
    model: Any,
    table: UserTable,
    certificate: Certificate,
    rates: RateCertificate | None,
    summary: dict[str, Any],
) -> None:
    terminal.say(guarantee.sentence(certificate), "bold")
    larger = quoted(table.classes[int(np.mean(table.y) > 0)])
    error = summary["guessing_error"]
    guess = f"always guessing {larger}, which is wrong on {error:.2%} of these rows."
    if summary["beats_guessing"]:
        terminal.say(f"That beats {guess}")
    else:
        terminal.say(f"This certificate does not beat {guess}", "bold yellow")
    if rates:
        _show_rates(model, table, rates)
    if len(table.y) < len(table.labelled_lines):
        kept, labelled = len(table.y), len(table.labelled_lines)
        terminal.say(f"One row was drawn for each subject: {kept:,} of {labelled:,}.")
    if summary["rules"]:
        _show_rules(model, table, summary["rules"])
    if voters := summary["voters_from_menu"]:
        _show_menu_voters(model, voters)
    terminal.heading("How each column was read")
    rows = [(c["name"], c["kind"], c["missing"], _treatment(c)) for c in summary["columns"]]
    terminal.grid(("column", "read as", "missing", "treatment"), rows[:MOST_COLUMNS])
    if rest := [kind for _, kind, *_ in rows[MOST_COLUMNS:]]:
        terminal.say(
            f"and {len(rest):,} more, {rest.count(NUMERIC):,} numeric",
            indent=2,
        )
    if voters:
        whose = "the first voter's, from its" if len(voters) > 1 else "from the model's"
        terminal.say(f"Treatments are {whose} own {voters[0]['rows']:,} rows.", indent=2)
    else:
        pilot = len(model.pilot_indices_)
        terminal.say(f"Treatments come from {pilot} random rows, left out of the bound.", indent=2)
    _show_confusion(model, table, summary["confusion"])
    guarantee.show_terms(certificate)


def _show_rates(model: Any, table: UserTable, rates: RateCertificate) -> None:
    terminal.say(guarantee.rates_sentence(rates, table.classes))
    missed = rates.misses > rates.positives / 2
    alarmed = rates.false_alarms > rates.negatives / 2
    if (missed or alarmed) and getattr(model, "miss_cost", 1) == 1:
        neglected = quoted(table.classes[missed])
        side = "above" if missed else "below"
        terminal.say(
            f"It is wrong on most rows that are {neglected}. If that matters, use the default "
            f"learner with a --miss-cost {side} 1.",
            "bold yellow",
        )


def _menu_voters(model: Any) -> list[dict[str, Any]]:
    posterior: Any = Parts.of(model).posterior
    draws = (posterior.family.draws[number] for number in posterior.numbers)
    return [
        {
            "model": MODELS[draw.model].name if voter.model else "a constant",
            "rows": draw.size,
            "weight": float(weight),
        }
        for draw, voter, weight in zip(
            draws, Parts.of(model).vote.classifiers, posterior.weights, strict=True
        )
    ]


def _show_menu_voters(model: Any, voters: list[dict[str, Any]]) -> None:
    family = cast(Any, Parts.of(model).posterior).family
    terminal.heading("Model (an extension of the paper)")
    for voter in voters:
        weight = f", with weight {voter['weight']:.3f}" if len(voters) > 1 else ""
        terminal.say(f"{voter['model']}, fitted on {voter['rows']:,} random rows{weight}", indent=2)
    terminal.say(
        f"Chosen among {len(family.draws)} on a fixed menu, and the bound pays "
        "for the choice. For rules that you can read, use --learner scm.",
        indent=2,
    )


def _column(name: str, constants: dict[str, Any], table: UserTable) -> dict[str, Any]:
    cells = table.X[name]
    if constants["kind"] == NUMERIC:
        return {"name": name, **constants, "missing": int(cells.isna().sum())}
    others = sorted(set(cells) - set(constants.get("categories", ())))
    return {"name": name, **constants, "others": others, "missing": int((cells == "").sum())}


def _treatment(column: dict[str, Any]) -> str:
    if not column.keys() & {"scale", "categories"}:
        return "not used"
    if column["kind"] == NUMERIC:
        return f"divided by {column['scale']:.4g}; gaps get {column['fill']:.6g}"
    known, others = ([name or "missing" for name in column[k]] for k in ("categories", "others"))
    return listed(known, 6) + (f"; not told apart: {listed(others, 3)}" if others else "")


def _rule_list(model: Any) -> tuple[Any, list[int]]:
    """The one voter, and where the table has the rows of its compression set."""
    return Parts.of(model).vote.classifiers[0], model.compression_indices_[0].tolist()


def _rules(model: Any, table: UserTable) -> list[str]:
    machine, rows = _rule_list(model)
    label = dict(zip((-1, 1), map(quoted, table.classes), strict=True))
    rules = [
        f"{'else if' if number else 'if'} a case is "
        f"{'nearer to' if rule.inside else 'further from'} "
        f"line {table.lines[rows[rule.centre]]} than line {table.lines[rows[rule.border]]} is "
        f"(distance {rule.radius:.4g}), predict {label[rule.output]}"
        for number, rule in enumerate(machine.rules)
    ]
    return [*rules, f"{'else' if rules else 'always'} predict {label[machine.default]}"]


def _show_rules(model: Any, table: UserTable, rules: list[str]) -> None:
    machine, rows = _rule_list(model)
    terminal.heading("Rules")
    for rule in rules:
        terminal.say(rule, indent=2)
    if not rows:
        return
    terminal.say(f"Distances are {machine.metric}, after scaling. These are the lines:", indent=2)
    for row in rows:
        cells = [
            f"{name}={_cell(value)}" for name, value in table.X.iloc[row, :MOST_COLUMNS].items()
        ]
        more = ", ..." if table.X.shape[1] > MOST_COLUMNS else ""
        label = quoted(table.classes[int(table.y[row] > 0)])
        terminal.say(f"line {table.lines[row]} ({label}): {', '.join(cells)}{more}", indent=2)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value) if value else "missing"
    return "missing" if np.isnan(value) else f"{value:.6g}"


def _show_confusion(model: Any, table: UserTable, counts: dict[str, int]) -> None:
    if not hasattr(model, "voter_weights_"):
        terminal.heading("Training rows, those that voters are drawn from included")
    elif len(model.voter_weights_) == 1:
        terminal.heading("Training rows outside the compression set")
    else:
        terminal.heading(
            "Training rows, each outside the compression sets of those that vote on it"
        )
    negative, positive = map(quoted, table.classes)
    terminal.grid(
        ("", f"predicted {positive}", f"predicted {negative}"),
        [
            (f"truly {positive} (positive)", counts["true_positives"], counts["false_negatives"]),
            (f"truly {negative}", counts["false_positives"], counts["true_negatives"]),
        ],
    )
