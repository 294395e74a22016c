"""What each kind of change costs after a finished default run, in a copy of the checkout."""

import re
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml
from sklearn.datasets import make_classification

ROOT = Path(__file__).parents[1]
BOUND = """
from math import log, sqrt

def pinsker(evidence, delta):
    budget = (evidence.kl + log((evidence.m + 1) / delta)) / max(1, evidence.m - evidence.mean_size)
    return evidence.empirical_error + sqrt(budget / 2)
"""


class Cost(NamedTuple):
    fits: int
    # Processor seconds, in all and in those fits.
    seconds: float
    fitting: float
    wall: float


@dataclass
class Copy:
    folder: Path
    config: dict[str, Any] = field(default_factory=dict)

    def fill(self) -> None:
        """The compiled loops come along, so that no run pays for them."""
        for name in ("config", "profiles", "src", "workflow", "results/reference"):
            shutil.copytree(ROOT / name, self.folder / name)
        for name in ("Snakefile", "pyproject.toml"):
            shutil.copy(ROOT / name, self.folder)

    def edit(self, file: str, old: str, new: str) -> None:
        path = self.folder / "src/scbounds" / file
        if old not in path.read_text():
            sys.exit(f"{file} no longer holds {old!r}.")
        path.write_text(path.read_text().replace(old, new, 1))

    def run(self, **changes: Any) -> Cost:
        """The changes add to the earlier ones."""
        self.config |= changes
        (self.folder / "changes.yaml").write_text(yaml.safe_dump(self.config))
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "--cores",
            "2",
            "--configfile",
            "changes.yaml",
        ]
        started, before = time.time(), processor_seconds()
        with (self.folder / "run.log").open("a") as log:
            subprocess.run(command, cwd=self.folder, stdout=log, stderr=log, check=True)
        logs = self.folder.glob("results/logs/train/*.log")
        text = "".join(log.read_text() for log in logs if log.stat().st_mtime > started)
        fits = sum(map(int, re.findall(r"Fitted (\d+) of", text)))
        fitting = sum(map(float, re.findall(r"([\d.]+) processor seconds for", text)))
        return Cost(fits, processor_seconds() - before, fitting, time.time() - started)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def changes(copy: Copy) -> Iterator[tuple[str, Cost]]:
    copy.edit("learners/scm/estimator.py", '"""', '"""Reworded. ')
    (copy.folder / "src/scbounds/core/stray.py").write_text("print(1)\n")
    yield "A docstring and a stray file", copy.run()
    copy.edit("learners/registry.toml", 'label = "SCM"', 'label = "One SCM"')
    yield "A label in the figures", copy.run()
    yield "δ", copy.run(delta=0.01)
    deep = {"like": "scm", "options": {"max_rules": 20}}
    yield "One more learner", copy.run(own_learners={"deep": deep})
    X, y = make_classification(300, 8, random_state=0)
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(copy.folder / "more.csv", index=False)
    yield "One more data set", copy.run(tables={"more": {"path": "more.csv", "label": "y"}})
    yield "One more split", copy.run(splits=11)
    (copy.folder / "bound.py").write_text(BOUND)
    own = {"pinsker": {"function": "bound.py:pinsker", "like": "theorem3"}}
    yield "A bound of one's own", copy.run(own_bounds=own)
    copy.edit("learners/perceptron/estimator.py", "\nclass ", "\nEDITED = True\n\nclass ")
    yield "The perceptron's code", copy.run()
