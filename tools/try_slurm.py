"""Run the quick config on several Slurm nodes, kill one midway, and compare with a local run.

It fails unless the run finishes on the other nodes, its results equal the local run's byte for
byte, every stored fit opens, and the killed job's finished fits are kept. Times, logs, keys, the
manifest, the report and PDFs are not compared. Slurm queues the lost job again, or Snakemake does
if the site has JobRequeue=0.

It needs Debian's slurm-wlm and munge, and starts the nodes on this machine. Further arguments go
to Snakemake.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from pathlib import Path

import cluster_checks as checks
import psutil
from local_slurm import (
    NODES,
    Cluster,
    cluster,
    listening_addresses,
    missing_programs,
    tie_to_parent,
)

ROOT = Path(__file__).resolve().parents[1]
# `make test` keeps the Slurm plugin there, since once installed it slows each start of Snakemake.
PLUGIN = str(Path(sys.prefix) / "slurm")
ON_SLURM = [
    "--profile",
    str(ROOT / "profiles/slurm"),
    "--slurm-init-seconds-before-status-checks=2",
]
# A run that has not ended after this many minutes counts as hung.
PATIENCE = 40


@dataclass
class Outage:
    """Watch a run, and kill the first node whose training job has stored a part of its fits."""

    slurm: Cluster
    folder: Path
    # A finished run, which says what each job is going to store.
    local: Path
    addresses: set[str] = field(default_factory=set)
    # The number of the job that was killed, and the fits that it had stored by then.
    job: str = ""
    stored: dict[str, tuple[int, int]] = field(default_factory=dict)

    def watch(self) -> None:
        self.addresses |= listening_addresses()
        if self.job:
            return
        for node, job, keys in self._training():
            if 0.2 <= len(keys & {*checks.entries(self.folder / "results")}) / len(keys) <= 0.8:
                self.slurm.kill(node)
                self.job, fits = job, checks.written(self.folder / "results")
                self.stored = {key: fits[key] for key in keys & {*fits}}
                self._leave_half_of(min(keys - {*fits}))
                return

    def _training(self) -> Iterator[tuple[str, str, set[str]]]:
        """For each running training job: its node, its number and the keys of its fits."""
        for node, slurmd in self.slurm.nodes.items():
            for process in slurmd.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if "training.train" in (command := process.cmdline()):
                        listing = self.local / command[command.index("--out") + 1]
                        keys = json.loads(listing.read_text())["keys"].values()
                        yield node, process.environ()["SLURM_JOB_ID"], set().union(*keys)

    def _leave_half_of(self, key: str) -> None:
        """A kill seldom falls within a write, so leave the worst that one cut short could."""
        whole = checks.entries(self.local / "results")[key]
        half = self.folder / whole.relative_to(self.local)
        half.parent.mkdir(exist_ok=True)
        half.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])


def snakemake(
    folder: Path,
    options: list[str],
    environment: dict[str, str] | None = None,
    watch: Callable[[], None] = lambda: None,
) -> None:
    workflow = ["--snakefile", ROOT / "Snakefile", "--configfile", ROOT / "config/quick.yaml"]
    command = [sys.executable, "-m", "snakemake", *workflow, "--directory", folder, *options]
    log, deadline = folder.with_suffix(".log"), time.monotonic() + 60 * PATIENCE
    with log.open("w") as file:
        run = subprocess.Popen(
            [*command, *sys.argv[1:]],
            env=environment,
            stdout=file,
            stderr=file,
            preexec_fn=tie_to_parent,
        )
    while run.poll() is None and time.monotonic() < deadline:
        watch()
        time.sleep(0.5)
    if run.returncode != 0:
        ending = "hung" if run.returncode is None else "failed"
        sys.exit(f"{log.read_text()[-10_000:]}\nThe {folder.name} run {ending}.")


def trial(slurm: Cluster) -> str:
    folder, local = slurm.folder / "cluster", slurm.folder / "local"
    results, expected = folder / "results", local / "results"
    snakemake(local, ["--cores", "all"])
    outage = Outage(slurm, folder, local)
    snakemake(folder, ON_SLURM, slurm.environment, outage.watch)
    if not outage.job:
        sys.exit("No node was killed, since no training job was seen with a part of its fits done.")
    jobs, fits = slurm.ended_jobs(), checks.written(results)
    faults = [
        *checks.check_addresses(outage.addresses),
        *checks.check_jobs(jobs, outage.job),
        *checks.check_results(results, expected),
        *checks.check_store(results, expected),
        *checks.check_kept(outage.stored, fits),
    ]
    snakemake(folder, ["--cores", "all", "--forcerun", "train", "--until", "train"])
    if faults := faults + checks.check_kept(fits, checks.written(results)):
        sys.exit("\n".join(faults))
    compared = sum(name.suffix != ".pdf" for name in checks.result_files(results))
    finished = sum(job["JobState"] == "COMPLETED" for job in jobs)
    return (
        f"Slurm finished {finished} jobs on {len(checks.nodes_used(jobs))} of {len(NODES)} nodes "
        f"(target: {checks.LEAST_NODES}), with one node killed while it trained. "
        f"All {compared} compared files equal a local run's, "
        f"all {len(fits)} stored fits open, and a rerun did no fit."
    )


def main() -> None:
    if missing := missing_programs():
        print(
            f"The cluster trial was skipped: {missing[0]} is missing. Install slurm-wlm and munge."
        )
        return
    if not PathFinder.find_spec("snakemake_executor_plugin_slurm", [PLUGIN, *sys.path]):
        print("The cluster trial was skipped: `make try-slurm` installs Snakemake's Slurm plugin.")
        return
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), PLUGIN]))
    # By default, these signals would end the process before it has stopped the cluster.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit("The trial was stopped."))
    with tempfile.TemporaryDirectory() as name, cluster(Path(name)) as slurm:
        print(trial(slurm))


if __name__ == "__main__":
    main()
