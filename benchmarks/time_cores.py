"""How the workflow would spread over more cores than this machine has.

One real run measures each job and its parts. Snakemake then schedules the same graph on more cores,
while each job only waits for as long as it would take. So the figure is a replay: it leaves out
whatever real cores would lose by sharing memory and disks.
"""

import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from step_clock import Job

CLOCK = Path(__file__).with_name("step_clock.py")
# The full run takes hours. So its sets are timed on a fifth of their splits, or on one, and its
# simulation on a tenth of the samples. The other parts are taken to be as long as those.
FEWER_SPLITS, FEWER_SAMPLES = 5, 10
Config = dict[str, Any]


@dataclass
class TimedRun:
    """A copy of the checkout in `folder`, with one real run in its folder `timed`."""

    folder: Path

    @property
    def timed(self) -> Path:
        return self.folder / "timed"

    def set_up(self) -> None:
        """Compile the loops, and put the clock in the place of `step`."""
        with TemporaryDirectory() as folder:
            self._run(Path(folder), 2, self.config("quick"))
        (self.timed / "jobs").mkdir(parents=True)
        step = self.folder / "workflow/scripts/step"
        step.rename(step.with_name("real-step"))
        command = shlex.join(map(str, [sys.executable, "-I", "-S", CLOCK, self.timed]))
        step.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        step.chmod(0o755)

    def config(self, name: str) -> Config:
        default, given = (
            yaml.safe_load((self.folder / f"config/{each}.yaml").read_text())
            for each in ("config", name)
        )
        return default | given

    def measure(self, config: Config) -> None:
        """Do the real run. On two cores, each job does its parts one after another."""
        self._run(self.timed, 2, config)

    def measure_a_share(self, config: Config) -> None:
        """Do a run with fewer splits and samples, and then fill in the jobs' records."""
        splits = {
            name: config["per_dataset"].get(name, {}).get("splits", config["splits"])
            for name in config["datasets"]
        }
        fewer = {name: max(1, count // FEWER_SPLITS) for name, count in splits.items()}
        sets = {n: config["per_dataset"].get(n, {}) | {"splits": fewer[n]} for n in fewer}
        samples = config["coverage_samples"] // FEWER_SAMPLES
        self.measure(config | {"per_dataset": sets, "coverage_samples": samples})
        for path in (self.timed / "jobs").iterdir():
            job = Job.read(path)
            if job.step.startswith(("training", "evaluation")):
                name = next(name for name in splits if f"/{name}" in " ".join(job.arguments))
                _repeated(job, splits[name] // fewer[name]).write(path)
            elif job.step.startswith("studies"):
                times = FEWER_SAMPLES if job.step == "studies.simulate" else FEWER_SPLITS
                _repeated(job, times).write(path)

    def replay(self, config: Config, cores: int) -> float:
        """Returns the seconds by the clock."""
        started = time.monotonic()
        with TemporaryDirectory() as folder:
            self._run(Path(folder), cores, config)
            return time.monotonic() - started

    def seconds_by_step(self) -> dict[str, float]:
        seconds: dict[str, float] = {}
        for job in map(Job.read, (self.timed / "jobs").iterdir()):
            seconds[job.step] = seconds.get(job.step, 0) + job.length(cores=1)
        return seconds

    def _run(self, directory: Path, cores: int, config: Config) -> None:
        (file := self.folder / "run.yaml").write_text(yaml.safe_dump(config))
        options = ["--directory", directory, "--cores", str(cores), "--configfile", file]
        with (self.folder / "run.log").open("a") as log:
            command = [sys.executable, "-m", "snakemake", *options]
            subprocess.run(command, cwd=self.folder, stdout=log, stderr=log, check=True)


def _repeated(job: Job, times: int) -> Job:
    """A part that covers all splits or samples gets longer, and any other is repeated."""
    if not job.parts:
        return job._replace(serial=job.serial * times)
    whole = [(seconds * times, name) for seconds, name in job.parts if "None" in name]
    others = [part for part in job.parts if "None" not in part[1] for _ in range(times)]
    return job._replace(parts=whole + others)
