"""`make bench`: print the tables of docs/performance.md, and two of docs/results.md."""

import json
import math
import os
import platform
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from problem import MEMBERS, RULES
from time_cores import TimedRun
from time_run import check_against_reference, side_by_side
from time_scbounds import MODELS
from time_workflow import Copy, changes

HERE = Path(__file__).parent
TRY_SLURM = HERE.parent / "tools/try_slurm.py"
PEER = HERE / ".venv/bin/python"
WORK = {"single": "one SCM", "bagged": f"{MEMBERS} bagged"}
# By rows: how often the peer's single fit is repeated, and how many of its bags are timed.
PEER_EFFORT = {1_000: (3, 20), 4_000: (3, 5)}
RELEASE = "de2ee59"
SCALES = (1_000, 10_000, 100_000)


def measure(python: Path | str, script: str, *arguments: object, **variables: str) -> Any:
    # Idle BLAS threads would count as processor time.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | variables
    command = [str(part) for part in (python, HERE / script, *arguments)]
    return json.loads(subprocess.check_output(command, env=environment))


def line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    line(*names)
    line(":--", *["--:"] * (len(names) - 1))


def speed_table() -> None:
    header("Work", "Rows", "pyscm-ml", "scbounds", "Ratio", "Gain from `n_jobs=2`")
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
            ratios = f"{peer[name] / own['cpu']:.0f}×", f"{own['gain']:.2f}×"
            line(work, f"{rows:,}", *times, *ratios)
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
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        run = partial(measure, sys.executable, "time_scbounds.py", "whole", "all", 1_000)
        turns = [(run(PYTHONPATH=f"{folder}/src"), run()) for _ in range(3)]
    for name in MODELS:
        before, now = (min(runs[side][name]["cpu"] for runs in turns) for side in (0, 1))
        if not math.isclose(turns[0][0][name]["upper"], turns[0][1][name]["upper"]):
            sys.exit(f"{name} gives another certificate than {RELEASE} did.")
        line(name, f"{before:.3f} s", f"{now:.3f} s", f"{now / before:.2f}")


def default_table() -> None:
    """By the clock. The old source gets one core, as it did when the targets were set."""
    old, rows, columns = "ec63773", SCALES[-1], 20_000
    header("The default learner", old, "Now", "Ratio", "Target", "Ratio of processor time")
    run = partial(measure, sys.executable, "time_default.py")
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", old, "src"], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        run_old = partial(run, PYTHONPATH=f"{folder}/src")
        tall = run_old("tall", rows, 1), run("tall", rows, 2)
        wide = run_old("wide", columns), run("wide", columns)
    if not math.isclose(tall[0]["upper"], tall[1]["upper"]):
        sys.exit(f"The default learner gives another certificate than {old} did.")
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


def files_table() -> None:
    """Each time is the least of three turns, since a shared machine's speed drifts."""
    run = partial(measure, sys.executable, "time_files.py")
    header("Table", "`pyarrow.csv`", "Reading", "Ratio", "Target", "Guards and checksums", "Memory")
    for rows, columns in ((1_000_000, 20), (200, 20_000)):
        with TemporaryDirectory() as folder:
            text, parquet = run("write", folder, rows, columns)
            turns = [(run("peer", text), run("read", text), run("read", parquet)) for _ in range(3)]
        peer = min(turn[0] for turn in turns)
        if turns[0][1]["digest"] != turns[0][2]["digest"]:
            sys.exit("The same table was read otherwise from CSV than from Parquet.")
        for side, name in ((1, "CSV"), (2, "Parquet")):
            read, checks, mb = (
                min(t[side][part] for t in turns) for part in ("read", "checks", "mb")
            )
            times = (
                f"{peer:.2f} s",
                f"{read:.2f} s",
                f"{read / peer:.1f}×",
                "3×" if name == "CSV" else "",
            )
            line(f"{rows:,} × {columns:,}, {name}", *times, f"{checks:.2f} s", f"{mb:.0f} MB")
    spent = run("frame", 100, 20_000)
    print(
        f"\nIn Python, `ThresholdSCM` fits and certifies 100 × 20,000 in {spent['whole']:.2f} s, "
        f"of which the search for hazards takes {spent['hazards']:.2f} s."
    )


def limits_table() -> None:
    run = partial(measure, sys.executable, "time_files.py")
    header("Past a limit, with 1 GB of memory", "Refused after", "Target", "Memory")
    with TemporaryDirectory() as folder:
        for path in run("oversized", folder):
            spent = run("refuse", path)
            line(Path(path).name, f"{spent['cpu']:.1f} s", "5 s", f"{spent['mb']:.0f} MB")


def commands_table() -> None:
    old = "ec63773"
    header("Whole command", "Processor time", f"Ratio to {old}", "By the clock", "Target")
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", old, "src"], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        times = measure(sys.executable, "time_commands.py", folder, SCALES[-1], f"{folder}/src")
    for name, work, target in (
        ("predict", "`predict` on 100 rows", "1 s"),
        ("missing", "`predict` on a missing file", "0.3 s"),
        ("one core", f"`fit --cores 1` on {SCALES[-1]:,} × 20", ""),
        ("all cores", f"`fit` on {SCALES[-1]:,} × 20", "6 s, for the learner alone"),
    ):
        run = times[name]
        ratio = f"{run['cpu'] / run['before']:.2f}" if "before" in run else ""
        line(work, f"{run['cpu']:.2f} s", ratio, f"{run['wall']:.2f} s", target)


def run_table() -> None:
    header("The default run's earlier learners", "ec63773", "Now", "Ratio", "Target")
    with TemporaryDirectory() as before, TemporaryDirectory() as now:
        archive = subprocess.check_output(["git", "archive", "ec63773"], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", before], input=archive, check=True)
        old, new = side_by_side(Path(before), Path(now))
        check_against_reference(Path(now))
    line("Processor time", f"{old:.0f} s", f"{new:.0f} s", f"{new / old:.2f}", "0.5")


def cores_table(config: str, cores: int, target: str) -> None:
    """The full run downloads its data sets, unless the variable MIRROR names a copy of them."""
    options = ["--configfile", f"config/{config}.yaml"]
    if config == "full" and (mirror := os.getenv("MIRROR")):
        options += ["--config", f"mirror={mirror}"]
    header("Config", "Its jobs", "Cores", "Replay", "Gain", "Target")
    with TemporaryDirectory() as folder:
        Copy(Path(folder)).fill()
        run = TimedRun(Path(folder), options)
        run.set_up()
        wall = run.measure()
        check_against_reference(run.folder)
        steps, replay = run.seconds_by_step(), run.replay(cores)
    total = sum(steps.values())
    line(config, f"{total:,.0f} s", cores, f"{replay:.0f} s", f"{total / replay:.1f}×", target)
    longest = sorted(steps, key=steps.__getitem__, reverse=True)[:5]
    shares = ", ".join(f"{step} {steps[step] / total:.0%}" for step in longest)
    print(f"\nOn two real cores it took {wall:,.0f} s. The longest steps are {shares}.")


def workflow_table() -> None:
    with TemporaryDirectory() as folder:
        copy = Copy(Path(folder))
        copy.fill()
        whole = copy.run()
        store = sum(path.stat().st_size for path in copy.folder.glob("results/store/*/*"))
        print(
            f"\nThe default run takes {whole.seconds:.0f} processor seconds, and {whole.wall:.0f} "
            f"on the clock. Its {whole.fits:,} fits take {store / 1e6:.0f} MB in the store."
        )
        header("Change", "Fits done", "Share of a whole run", "Apart from those fits")
        for name, spent in changes(copy):
            shares = (
                each / whole.seconds for each in (spent.seconds, spent.seconds - spent.fitting)
            )
            line(name, spent.fits, *(f"{share:.0%}" for share in shares))


def check_table() -> None:
    header("`check` on a million rows", "Time", "Memory")
    with TemporaryDirectory() as folder:
        for name, arguments in measure(sys.executable, "time_check.py", "write", folder).items():
            run = measure(sys.executable, "time_check.py", "run", folder, arguments)
            if run["status"]:
                sys.exit(f"check {arguments} ended with status {run['status']}.")
            line(name, f"{run['cpu']:.1f} s", f"{run['mb']:.0f} MB")


def monitor_table() -> None:
    header("Guarantee", "True error", "One look", "`--monitor`", "Its median")
    for bound, factor, *rows in measure(sys.executable, "time_check.py", "power"):
        line(f"{bound:.0%}", f"{factor * bound:.1%}", *(f"{count:,.0f}" for count in rows))


def quality_table(name: str) -> None:
    subprocess.run([sys.executable, HERE / "quality.py", name], check=True)


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    entries = listing.read_text().splitlines() if listing.exists() else []
    names = (entry.partition(": ")[2] for entry in entries if entry.startswith("model name"))
    return next(names, platform.machine())


if __name__ == "__main__":
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba"))
    print(f"{processor()}, {os.cpu_count()} cores; Python {platform.python_version()}, {versions}.")
    tables = {
        "speed": speed_table,
        "scaling": scaling_table,
        "release": release_table,
        "default": default_table,
        "pairs": pairs_table,
        "wide": wide_table,
        "check": check_table,
        "monitor": monitor_table,
        "files": files_table,
        "limits": limits_table,
        "commands": commands_table,
        "run": run_table,
        "cores": partial(cores_table, "config", 8, "7×"),
        "cores-full": partial(cores_table, "full", 64, "40×"),
        "workflow": workflow_table,
        "cluster": partial(subprocess.run, [sys.executable, TRY_SLURM], check=True),
    }
    tables |= {name: partial(quality_table, name) for name in ("rules", "thresholds")}
    for name in ("picks", "baselines"):
        tables[name] = partial(subprocess.run, [sys.executable, HERE / f"{name}.py"], check=True)
    if unknown := set(sys.argv[1:]) - set(tables):
        sys.exit(f"There is no table {unknown.pop()!r}. Choose from: {', '.join(tables)}.")
    for name in sys.argv[1:] or tables:
        tables[name]()
