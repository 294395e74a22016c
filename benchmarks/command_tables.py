"""The tables on reading files, and on whole commands."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import RELEASE, SCALES, header, line, measure, released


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
    header("Whole command", "Processor time", f"Ratio to {RELEASE}", "By the clock", "Target")
    with released() as folder:
        times = measure(sys.executable, "time_commands.py", folder, SCALES[-1], f"{folder}/src")
    for name, work, target in (
        ("predict", "`predict` on 100 rows", "1 s"),
        ("missing", "`predict` on a missing file", "0.3 s"),
        ("one core", f"`fit --cores 1` on {SCALES[-1]:,} × 20", ""),
        ("all cores", f"`fit` on {SCALES[-1]:,} × 20", ""),
    ):
        run = times[name]
        ratio = f"{run['cpu'] / run['before']:.2f}" if "before" in run else ""
        line(work, f"{run['cpu']:.2f} s", ratio, f"{run['wall']:.2f} s", target)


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
