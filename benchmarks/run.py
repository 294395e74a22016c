"""`make bench`: print the tables of docs/performance.md, and two of docs/results.md."""

import os
import platform
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import command_tables
import learner_tables
import workflow_tables
from measuring import HERE

TRY_SLURM = HERE.parent / "tools/try_slurm.py"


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
        "speed": learner_tables.speed_table,
        "scaling": learner_tables.scaling_table,
        "release": learner_tables.release_table,
        "default": learner_tables.default_table,
        "pairs": learner_tables.pairs_table,
        "wide": learner_tables.wide_table,
        "check": command_tables.check_table,
        "monitor": command_tables.monitor_table,
        "files": command_tables.files_table,
        "limits": command_tables.limits_table,
        "commands": command_tables.commands_table,
        "run": workflow_tables.run_table,
        "cores": partial(workflow_tables.cores_table, "config", 8, "7×"),
        "cores-full": partial(workflow_tables.cores_table, "full", 64, "40×"),
        "workflow": workflow_tables.workflow_table,
        "cluster": partial(subprocess.run, [sys.executable, TRY_SLURM], check=True),
    }
    tables |= {name: partial(quality_table, name) for name in ("rules", "thresholds")}
    for name in ("picks", "baselines"):
        tables[name] = partial(subprocess.run, [sys.executable, HERE / f"{name}.py"], check=True)
    if unknown := set(sys.argv[1:]) - set(tables):
        sys.exit(f"There is no table {unknown.pop()!r}. Choose from: {', '.join(tables)}.")
    for name in sys.argv[1:] or tables:
        tables[name]()
