"""The checks of `make try-slurm` notice what they are for, and its cluster leaves no process."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scbounds.study.fits.outcome import Outcome
from scbounds.study.fits.store import Store

TOOLS = Path(__file__).parents[3] / "tools"
KEY, OTHER = "a" * 32, "b" * 32
# It starts a job on each of two nodes, kills one node, prints its descendants, and fails.
FAILING_TRIAL = """
import sys, time, psutil, local_slurm
from pathlib import Path
from tempfile import TemporaryDirectory

def tree(process):
    return [each for each in process.children(recursive=True) if each.status() != "zombie"]

with TemporaryDirectory() as name, local_slurm.cluster(Path(name)) as slurm:
    for node in ("node1", "node2"):
        script = f"srun sh -c 'touch {node}; exec sleep 100'"
        slurm.ask("sbatch", "--chdir", name, "--mem=10", "--nodelist", node, "--wrap", script)
        while not Path(name, node).exists():
            time.sleep(0.1)
    assert local_slurm.listening_addresses() <= {"127.0.0.1", "127.0.1.1"}
    everything = tree(psutil.Process())
    slurm.kill("node1")
    time.sleep(1)
    print([each.name() for each in tree(psutil.Process())].count("sleep"))
    print(*(each.pid for each in everything))
    sys.exit("It failed.")
"""


@pytest.fixture
def checks(monkeypatch):
    monkeypatch.syspath_prepend(TOOLS)
    return importlib.import_module("cluster_checks")


@pytest.fixture
def runs(tmp_path):
    """Two runs that differ only in their times."""
    for name in ("cluster", "local"):
        Store(tmp_path / name / "store").put(KEY, Outcome("ok"))
        for file, text in {"tables/bounds.csv": "0.25", "times/train.tsv": name}.items():
            (tmp_path / name / file).parent.mkdir()
            (tmp_path / name / file).write_text(text)
    return tmp_path / "cluster", tmp_path / "local"


def test_a_changed_or_missing_result_is_a_fault(checks, runs):
    cluster, local = runs
    fault = ["tables/bounds.csv differs from the local run's."]
    assert checks.check_results(cluster, local) == []
    (cluster / "tables/bounds.csv").write_text("0.24")
    assert checks.check_results(cluster, local) == fault
    (cluster / "tables/bounds.csv").unlink()
    assert checks.check_results(cluster, local) == fault
    assert checks.check_results(cluster, cluster) == ["The local run has no results."]


def test_a_half_written_missing_or_further_fit_is_a_fault(checks, runs):
    cluster, local = runs
    assert checks.check_store(cluster, local) == []
    entry = checks.entries(cluster)[KEY]
    entry.write_bytes(entry.read_bytes()[:-1])
    assert checks.check_store(cluster, local) == [f"The fit {KEY} does not open."]
    entry.unlink()
    Store(cluster / "store").put(OTHER, Outcome("ok"))
    faults = [f"The store lacks the fit {KEY}.", f"The local run has no fit {OTHER}."]
    assert checks.check_store(cluster, local) == faults


def test_a_fit_that_is_done_again_is_a_fault_though_its_bytes_are_the_same(checks, runs):
    before = checks.written(runs[0])
    assert checks.check_kept(before, checks.written(runs[0])) == []
    Store(runs[0] / "store").put(KEY, Outcome("ok"))
    assert checks.check_kept(before, checks.written(runs[0])) == [f"The fit {KEY} was done again."]


def test_jobs_must_finish_on_three_nodes_and_the_killed_one_must_lose_its_node(checks):
    jobs = [
        {"JobId": str(number), "JobState": state, "NodeList": f"node{number}"}
        for number, state in enumerate(["NODE_FAIL", "COMPLETED", "COMPLETED", "COMPLETED"])
    ]
    assert checks.check_jobs(jobs, "0") == []
    assert checks.check_jobs(jobs[:3], "0") == ["Jobs finished on 2 nodes, and not on 3 or more."]
    assert checks.check_jobs(jobs, "1") == ["Slurm has no record that job 1 lost its node."]


def test_listening_beyond_the_loopback_address_is_a_fault(checks):
    assert checks.check_addresses({"127.0.0.1"}) == []
    assert checks.check_addresses({"127.0.0.1", "0.0.0.0"}) == ["A process listened on 0.0.0.0."]
    assert checks.check_addresses(set()) == ["No daemon was seen to listen."]


def test_the_trial_says_that_it_was_skipped_without_slurm(tmp_path):
    command, variables = [sys.executable, TOOLS / "try_slurm.py"], {"PATH": str(tmp_path)}
    output = subprocess.check_output(command, env=os.environ | variables, text=True)
    assert output.startswith("The cluster trial was skipped")


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("slurmd", path="/usr/sbin"), reason="Slurm is not installed")
def test_a_killed_node_takes_only_its_own_job_and_a_failed_trial_leaves_no_process():
    command = [sys.executable, "-c", FAILING_TRIAL]
    done = subprocess.run(command, cwd=TOOLS, capture_output=True, text=True, timeout=120)
    assert done.stderr == "It failed.\n"
    jobs_left, *started = done.stdout.split()
    assert jobs_left == "1"
    assert started
    assert [pid for pid in started if Path("/proc", pid).exists()] == []
