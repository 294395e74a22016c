"""Time the default learner, as JSON: time_default.py tall ROWS JOBS | wide COLUMNS"""

import json
import os
import sys
import time
from tempfile import TemporaryDirectory

import time_files
from problem import SEED, sample
from time_commands import FIT, spent

from scbounds import CertifiedClassifier, certify


def tall(rows: int, jobs: int) -> dict[str, float]:
    """Fit and certify. A small table goes first, and loads the compiled loops."""
    model = CertifiedClassifier(n_jobs=jobs, random_state=SEED)
    for X, y in (sample(100, 20), sample(rows, 20)):
        cpu, start = time.process_time(), time.perf_counter()
        upper = certify(model.fit(X, y), X, y).upper
    return {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - start, "upper": upper}


def wide(columns: int) -> dict[str, float]:
    """The whole command on 200 rows, with Python's start. A small table goes first here too."""
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for width in (20, columns):
            time_files.sample(200, width).to_csv(f"{width}.csv", index=False)
            times = spent(FIT.format(width, f"{width}.json"))
    return times


if __name__ == "__main__":
    task, *sizes = sys.argv[1:]
    print(json.dumps({"tall": tall, "wide": wide}[task](*map(int, sizes))))
