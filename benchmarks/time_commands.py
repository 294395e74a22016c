"""Time whole commands, Python's start included, as JSON: time_commands.py FOLDER ROWS OLD_SRC"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from time_files import sample

FIT = "fit {}.csv --label outcome --seed 1 --out {}"


def spent(arguments: str, status: int = 0, **variables: str) -> dict[str, float]:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "scbounds", *arguments.split()]
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, env=os.environ | variables
    )
    if done.returncode != status:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"cpu": cpu, "wall": time.perf_counter() - start}


def starts(old_source: str) -> dict[str, dict[str, float]]:
    """The best of three runs, each on its own model. Old and new source take turns."""
    sources, best = {"now": {}, "before": {"PYTHONPATH": old_source}}, {}
    for when, variables in sources.items():
        spent(FIT.format(1_000, f"{when}.json"), **variables)
    for name, table, status in (("predict", "100.csv", 0), ("missing", "absent.csv", 2)):
        turns = [
            [spent(f"predict {when}.json {table}", status, **own) for when, own in sources.items()]
            for _ in range(3)
        ]
        now, before = (min(runs, key=lambda run: run["cpu"]) for runs in zip(*turns, strict=True))
        best[name] = now | {"before": before["cpu"]}
    return best


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for rows in (100, 1_000, int(sys.argv[2])):
        sample(rows, 20).to_csv(f"{rows}.csv", index=False)
    times = starts(sys.argv[3]) | {
        "one core": spent(FIT.format(sys.argv[2], "one.json --cores 1")),
        "all cores": spent(FIT.format(sys.argv[2], "all.json")),
    }
    if Path("one.json").read_bytes() != Path("all.json").read_bytes():
        sys.exit("All cores gave another model than one.")
    print(json.dumps(times))
