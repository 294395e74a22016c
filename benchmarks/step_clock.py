"""A stand-in for the workflow's `step`. It times the real one, or waits as long as that would take.

Usage: step_clock.py FOLDER STEP... The FOLDER holds the timed run, and a record of each job.
"""

import hashlib
import heapq
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# What each process of a job pays to import scikit-learn and load the compiled loops.
START = 2.5


class Job(NamedTuple):
    arguments: list[str]
    # Processor seconds outside its parts, and in each of them.
    serial: float
    parts: list[tuple[float, str]]

    @property
    def step(self) -> str:
        return self.arguments[0]

    @classmethod
    def read(cls, path: Path) -> "Job":
        return cls(*json.loads(path.read_text()))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self))

    def length(self, cores: int) -> float:
        """How long it takes if each part goes, in order, to the process that is free first."""
        # Only a study's further processes have a start that the job's serial time does not cover.
        free = [0.0] + [START if self.step.startswith("studies") else 0.0] * (cores - 1)
        latest = 0.0
        for seconds, _ in self.parts:
            end = free[0] + seconds
            heapq.heapreplace(free, end)
            latest = max(latest, end)
        return self.serial + latest


def record(arguments: list[str], path: Path) -> int:
    step = subprocess.run(["real-step", *arguments], stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(step.stderr)
    logged = re.findall(r"^([\d.]+) processor seconds for (.*)", step.stderr, re.MULTILINE)
    parts = [(float(seconds), name) for seconds, name in logged]
    if parts and arguments[0].startswith("training"):
        # Its processes start side by side, and that time was logged with the first part.
        parts[0] = (max(0.0, parts[0][0] - START), parts[0][1])
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    serial = usage.ru_utime + usage.ru_stime - sum(seconds for seconds, _ in parts)
    Job(arguments, serial, parts).write(path)
    return step.returncode


def replay(job: Job, files: list[str], timed: Path) -> None:
    time.sleep(job.length(int(os.environ["OMP_NUM_THREADS"])))
    for name in files:
        if Path(name).exists():
            continue
        if (timed / name).is_dir():
            shutil.copytree(timed / name, name)
        elif (timed / name).exists():
            shutil.copy(timed / name, name)
        else:  # Snakemake has deleted this temporary output.
            Path(name).touch()


if __name__ == "__main__":
    timed, arguments = Path(sys.argv[1]), sys.argv[2:]
    # A job is known by its step and its files.
    files = [name for name in arguments if re.match(r"results/(?!keys/)", name)]
    path = timed / "jobs" / hashlib.sha256(repr([arguments[0], files]).encode()).hexdigest()
    if Path.cwd().samefile(timed):
        sys.exit(record(arguments, path))
    replay(Job.read(path), files, timed)
