"""The processor time of the default run, beside that of an earlier commit on the same work."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from time_workflow import Copy


def seconds_of_run(source: Path, directory: Path, config: Path) -> float:
    """One run on one core. The time is that of Snakemake and all of its jobs."""
    command = [sys.executable, "-m", "snakemake", "-c1", "-d", directory, "--configfile", config]
    with (source / "run.log").open("a") as log:
        run = subprocess.Popen(command, cwd=source, stdout=log, stderr=log)
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit((source / "run.log").read_text()[-2000:])
    return usage.ru_utime + usage.ru_stime


def side_by_side(before: Path, now: Path) -> tuple[float, float]:
    """Both run at once, since a machine's speed drifts. `before` holds the earlier commit."""
    Copy(now).fill()
    learners = yaml.safe_load((before / "config/config.yaml").read_text())["learners"]
    (same := now / "same.yaml").write_text(yaml.safe_dump({"learners": learners}))

    def timed(source: Path) -> float:
        # A first, small run compiles the loops.
        with TemporaryDirectory() as folder:
            seconds_of_run(source, Path(folder), source / "config/quick.yaml")
        return seconds_of_run(source, source / "timed", same)

    with ThreadPoolExecutor(2) as both:
        old, new = both.map(timed, (before, now))
    return old, new


def check_against_reference(source: Path) -> None:
    """Stop if the run in this copy differs from the committed one in any row that they share."""
    options = ["--results", "timed/results", "--reference", "results/reference"]
    command = [sys.executable, "-m", "scbounds.study", "reference.compare", *options]
    compared = subprocess.run(command, cwd=source, capture_output=True, text=True, check=False)
    if compared.returncode:
        sys.exit(compared.stdout + compared.stderr)
