"""Time whole commands, Python's start included, as JSON: time_commands.py FOLDER ROWS"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from time_files import sample


def spent(arguments: str, status: int = 0) -> dict[str, float]:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "scbounds", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"cpu": cpu, "wall": time.perf_counter() - start}


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for rows in (100, 1_000, int(sys.argv[2])):
        sample(rows, 20).to_csv(f"{rows}.csv", index=False)
    fit = "fit {}.csv --label outcome --seed 1 --out {}".format
    spent(fit(1_000, "small.json"))
    times = {
        "predict": spent("predict small.json 100.csv"),
        "missing": spent("predict small.json absent.csv", status=2),
        "one core": spent(fit(sys.argv[2], "one.json --cores 1")),
        "all cores": spent(fit(sys.argv[2], "all.json")),
    }
    if Path("one.json").read_bytes() != Path("all.json").read_bytes():
        sys.exit("All cores gave another model than one.")
    print(json.dumps(times))
