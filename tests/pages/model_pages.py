"""Pages of one model, from every command that writes one, with plain and with awkward tables."""

import contextlib
from pathlib import Path

import pandas as pd
from patient_tables import patients, with_column, write
from sklearn.datasets import load_breast_cancer

from scbounds import ThresholdSCM, write_report
from scbounds.cli.main import run

LONG = {
    "yes": "Malignant_neoplasm_of_upper_outer_quadrant_confirmed_by_biopsy",
    "no": '<b>no</b> finding & "nothing" </td><script>alert(1)</script> at follow-up',
}
LABEL = "diagnosis_at_discharge_as_coded_by_the_attending_physician_<i>final</i>"
WARDS = ["intensive_care_and_high_dependency_unit_north_wing", "<img src=x> day ward", "الجناح"]


def _wards(rows, names):
    return with_column(rows, "ward", lambda t: names[t % len(names)])


def _classes(rows, names):
    """Deal the classes by age, so that a model can learn them."""
    dealt = (names[(int(row[0]) + t % 3) // 4 % len(names)] for t, row in enumerate(rows[1:]))
    return [rows[0], *([*row[:-1], name] for row, name in zip(rows[1:], dealt, strict=True))]


def _awkward(rows):
    header = ["W" * 60, "glucose </style> {{ mmol/l }} in the first sample of the day", "smoker"]
    return _wards([[*header, LABEL], *([*row[:-1], LONG[row[-1]]] for row in rows[1:])], WARDS)


def _tables():
    rows, fresh = patients(600), patients(300, seed=1)
    wide = load_breast_cancer(as_frame=True).frame
    return {
        "plain": rows,
        "fresh": fresh,
        "wide": [list(wide.columns), *wide.astype(str).to_numpy().tolist()],
        "wards": _wards(rows, ["north", "south", "east"]),
        "three": _classes(rows, ["low", "middle", "high"]),
        "eight": _classes(rows, [f"{n} {LONG['yes']}" for n in range(8)]),
        "twelve": _classes(rows, [f"stage {n}" for n in range(12)]),
        "awkward": _awkward(rows),
        "awkward_fresh": _awkward(fresh),
        "scored": with_column(
            with_column(
                fresh, "prediction", lambda t: "yes" if int(fresh[t + 1][0]) > 57 else "no"
            ),
            "old_model",
            lambda t: "yes" if t % 3 else "no",
        ),
    }


_OUTCOME = ["--label", "outcome"]
_RULES = ["--learner", "rules"]
FITS = {
    "default": ["plain.csv", *_OUTCOME],
    "rules": ["plain.csv", *_OUTCOME, *_RULES],
    "target": ["plain.csv", *_OUTCOME, *_RULES, "--max-miss-rate", "0.1", "--positive", "yes"],
    "thirty_columns": ["wide.csv", "--label", "target", *_RULES, "--max-rules", "4"],
    "abstains": ["plain.csv", *_OUTCOME, "--max-error-rate", "0.05"],
    "vote": ["plain.csv", *_OUTCOME, "--learner", "bagged_threshold_scm"],
    "subgroups": ["wards.csv", *_OUTCOME, *_RULES, "--by", "ward", "--metrics", "error,auc"],
    "three_classes": ["three.csv", *_OUTCOME, "--independent"],
    "eight_long_classes": ["eight.csv", *_OUTCOME, *_RULES, "--independent"],
    "twelve_classes": ["twelve.csv", *_OUTCOME, *_RULES, "--independent"],
    "awkward": ["awkward.csv", "--label", LABEL, *_RULES, "--by", "ward"],
}
CHECKS = {
    "check": ["rules.json", "fresh.csv"],
    "check_awkward": ["awkward.json", "awkward_fresh.csv"],
    "check_against": ["scored.csv", *_OUTCOME, "--against", "old_model"],
}
NAMES = [*FITS, *CHECKS, "python"]


def write_pages(folder: Path) -> None:
    """Write NAME.html into the folder, for each of NAMES."""
    with contextlib.chdir(folder):
        for name, rows in _tables().items():
            write(Path(f"{name}.csv"), rows)
        for name, flags in FITS.items():
            outputs = ["--out", f"{name}.json", "--report", f"{name}.html"]
            assert run(["fit", *flags, "--seed", "1", *outputs]) == 0, name
        for name, flags in CHECKS.items():
            assert run(["check", *flags, "--report", f"{name}.html"]) == 0, name
        table = pd.read_csv("plain.csv")
        X, y = table.drop(columns="outcome"), table.outcome
        write_report(ThresholdSCM().fit(X, y), "python.html", X, y)
