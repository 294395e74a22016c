"""The tables on the speed of learners."""

import math
import sys
from functools import partial
from typing import Any

from measuring import HERE, RELEASE, SCALES, header, line, measure, released
from problem import MEMBERS, RULES
from time_scbounds import MODELS

PEER = HERE / ".venv/bin/python"
WORK = {"single": "one SCM", "bagged": f"{MEMBERS} bagged"}
# By rows: how often the peer's single fit is repeated, and how many of its bags are timed.
PEER_EFFORT = {1_000: (3, 20), 4_000: (3, 5)}
# The leads over the peer that are to be kept.
LEADS = {("single", 4_000): "9×", ("bagged", 4_000): "267×"}


def speed_table() -> None:
    header("Work", "Rows", "pyscm-ml", "scbounds", "Ratio", "Target", "Gain from `n_jobs=2`")
    notes = ["Times are processor seconds on one thread, with distances and without compiling."]
    for rows, (repeats, bags) in PEER_EFFORT.items():
        peer = measure(PEER, "time_peer.py", rows, repeats, bags)
        for name, work in WORK.items():
            own = measure(sys.executable, "time_scbounds.py", "speed", name, rows)
            if not own["same"]:
                sys.exit("Two threads gave another model than one.")
            if not own["rules"] == peer["rules"] == RULES:
                sys.exit(f"A machine stopped before {RULES} rules, so the times do not compare.")
            times = f"{peer[name]:.2f} s", f"{own['cpu']:.3f} s"
            lead, target = f"{peer[name] / own['cpu']:.0f}×", LEADS.get((name, rows), "")
            line(work, f"{rows:,}", *times, lead, target, f"{own['gain']:.2f}×")
            if name == "single":
                notes.append(
                    f"At {rows:,} rows pyscm-ml's bagged time is scaled up from {bags} bags. "
                    f"Its one SCM makes {peer['errors']} training errors, and ours {own['errors']}."
                )
    print("", *notes, sep="\n")


def scaling_table() -> None:
    header("Fit and certify", *(f"{rows:,} rows" for rows in SCALES))
    for name in MODELS:
        runs = (measure(sys.executable, "time_scbounds.py", "scale", name, n) for n in SCALES)
        line(name, *map(cost, runs))


def cost(run: dict[str, Any]) -> str:
    if "refused" in run:
        return f"refuses in {run['refused']:.2f} s"
    return f"{run['fit'] + run['certify']:.2f} s, {run['mb']:.0f} MB ({run['upper']:.3f})"


def release_table() -> None:
    """The two take turns, since a shared machine's speed drifts."""
    header("Fit, certify and predict 1,000 rows", RELEASE, "Now", "Ratio")
    with released() as folder:
        run = partial(measure, sys.executable, "time_scbounds.py", "whole", "all", 1_000)
        turns = [(run(PYTHONPATH=f"{folder}/src"), run()) for _ in range(3)]
    for name in MODELS:
        before, now = (min(runs[side][name]["cpu"] for runs in turns) for side in (0, 1))
        if not math.isclose(turns[0][0][name]["upper"], turns[0][1][name]["upper"]):
            sys.exit(f"{name} gives another certificate than {RELEASE} did.")
        line(name, f"{before:.3f} s", f"{now:.3f} s", f"{now / before:.2f}")


def default_table() -> None:
    """By the clock. The old source gets one core, as it did when the targets were set."""
    rows, columns = SCALES[-1], 20_000
    header("The default learner", RELEASE, "Now", "Ratio", "Target", "Ratio of processor time")
    run = partial(measure, sys.executable, "time_default.py")
    with released() as folder:
        run_old = partial(run, PYTHONPATH=f"{folder}/src")
        tall = run_old("tall", rows, 1), run("tall", rows, 2)
        wide = run_old("wide", columns), run("wide", columns)
    if not math.isclose(tall[0]["upper"], tall[1]["upper"]):
        sys.exit(f"The default learner gives another certificate than {RELEASE} did.")
    for work, (before, now), target in (
        (f"Fit and certify {rows:,} × 20, `n_jobs=2`", tall, "6 s"),
        (f"`scbounds fit` on 200 × {columns:,}", wide, "15 s"),
    ):
        times = (f"{each['wall']:.1f} s" for each in (before, now))
        wall, cpu = (f"{now[clock] / before[clock]:.2f}" for clock in ("wall", "cpu"))
        line(work, *times, wall, target, cpu)


def pairs_table() -> None:
    header("1,000 voters on 10,000 rows", "Fit and optimise", "Certify", "Certificate")
    for bound in ("factor_two_catoni", "tandem", "c_bound"):
        run = measure(sys.executable, "time_scbounds.py", "pairs", bound, 10_000)
        line(bound, f"{run['fit']:.1f} s", f"{run['certify']:.1f} s", f"{run['upper']:.3f}")


def wide_table() -> None:
    header("Table", "pyscm-ml", "`ThresholdSCM`", "Ratio", "Target", "Training errors")
    for rows, kind in ((1_000, "binary"), (400, "real"), (400, "noisy")):
        peer = measure(PEER, "time_wide.py", "peer", rows, 20_000, kind)
        own = measure(sys.executable, "time_wide.py", "own", rows, 20_000, kind)
        if own["rules"] != peer["rules"]:
            sys.exit("One machine has fewer rules than the other, so the times do not compare.")
        times = f"{peer['cpu']:.2f} s", f"{own['cpu']:.3f} s", f"{peer['cpu'] / own['cpu']:.1f}×"
        line(f"{rows:,} × 20,000, {kind}", *times, "10×", f"{peer['errors']} and {own['errors']}")
    run = measure(sys.executable, "time_wide.py", "huge", 1_000, 1_000_000, "binary")
    print(
        "\nWith default options, 1,000 × 1,000,000 markers fit and certify in "
        f"{run['seconds']:.1f} s, with {run['mb']:.0f} MB beyond the input. The certificate is "
        f"{run['upper']:.3f}."
    )
