"""How the workflow would spread over more cores than this machine has.

One real run measures each job and its parts. Snakemake then schedules the same graph on more cores,
while each job only waits for as long as it would take. So the figure is a replay: it leaves out
whatever real cores would lose by sharing memory and disks.
"""

import json
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

CLOCK = Path(__file__).with_name("step_clock.py")


@dataclass
class TimedRun:
    """A copy of the checkout in `folder`, with a run of these options in its folder `timed`."""

    folder: Path
    options: list[str]

    @property
    def timed(self) -> Path:
        return self.folder / "timed"

    def set_up(self) -> None:
        """Compile the loops, and put the clock in the place of `step`."""
        with TemporaryDirectory() as folder:
            self._run(Path(folder), 2, ["--configfile", "config/quick.yaml"])
        (self.timed / "jobs").mkdir(parents=True)
        step = self.folder / "workflow/scripts/step"
        step.rename(step.with_name("real-step"))
        command = shlex.join(map(str, [sys.executable, "-I", "-S", CLOCK, self.timed]))
        step.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        step.chmod(0o755)

    def measure(self) -> float:
        """Do the real run. On two cores, each job does its parts one after another."""
        return self._run(self.timed, 2, self.options)

    def replay(self, cores: int) -> float:
        with TemporaryDirectory() as folder:
            return self._run(Path(folder), cores, self.options)

    def seconds_by_step(self) -> dict[str, float]:
        seconds: dict[str, float] = {}
        for path in (self.timed / "jobs").iterdir():
            job = json.loads(path.read_text())
            seconds[job["step"]] = seconds.get(job["step"], 0) + job["seconds"]
        return seconds

    def _run(self, directory: Path, cores: int, options: list[str]) -> float:
        """Returns the seconds by the clock."""
        command = [sys.executable, "-m", "snakemake", "-d", str(directory), "-c", str(cores)]
        started = time.monotonic()
        with (self.folder / "run.log").open("a") as log:
            subprocess.run(
                [*command, *options], cwd=self.folder, stdout=log, stderr=log, check=True
            )
        return time.monotonic() - started
