"""A stand-in for the workflow's `step`. It times the real one, or waits as long as that took.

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

# What each further process of a job pays to import scikit-learn and load the compiled loops.
START = 2.5


def record(arguments: list[str], path: Path) -> int:
    step = subprocess.run(["real-step", *arguments], stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(step.stderr)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    parts = re.findall(r"^([\d.]+) processor seconds for", step.stderr, re.MULTILINE)
    job = {"step": arguments[0], "seconds": usage.ru_utime + usage.ru_stime}
    path.write_text(json.dumps(job | {"parts": list(map(float, parts))}))
    return step.returncode


def length(step: str, seconds: float, parts: list[float], cores: int) -> float:
    """How long a job takes if each part goes, in order, to the process that is free first."""
    # The first part's time holds the first process's start. Drawing imports before it spreads.
    further = 0.0 if step.startswith("figures") else START
    ends = [0.0] + [further] * (cores - 1)
    latest = 0.0
    for part in parts:
        end = ends[0] + part
        heapq.heapreplace(ends, end)
        latest = max(latest, end)
    return seconds - sum(parts) + latest


def replay(arguments: list[str], path: Path, timed: Path) -> None:
    time.sleep(length(**json.loads(path.read_text()), cores=int(os.environ["OMP_NUM_THREADS"])))
    for name in arguments:
        if name.startswith("results/") and not Path(name).exists() and (timed / name).exists():
            copy = shutil.copytree if (timed / name).is_dir() else shutil.copy
            copy(timed / name, name)


if __name__ == "__main__":
    timed, arguments = Path(sys.argv[1]), sys.argv[2:]
    path = timed / "jobs" / hashlib.sha256(json.dumps(arguments).encode()).hexdigest()
    if Path.cwd().samefile(timed):
        sys.exit(record(arguments, path))
    replay(arguments, path, timed)
