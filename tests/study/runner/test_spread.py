"""The parts of a job give the same results on any number of cores, and end with their job."""

import os
import subprocess
import sys

import pytest

from scbounds.learners.registry import LEARNERS

JOB = """
import os, sys, time
from scbounds.study.runner.spread import spread, take_cores

def work(part):
    if sys.argv[1] == "wait":
        os.write(1, b"started\\n")
        time.sleep(60)
    if sys.argv[1] == "fail" and part == 2:
        raise ValueError("The third part is wrong.")
    if sys.argv[1] == "nest":
        import joblib
        joblib.Parallel(2)(joblib.delayed(abs)(n) for n in range(2))
    return part**2, os.getpid(), os.environ["OPENBLAS_NUM_THREADS"]

if __name__ == "__main__":
    take_cores()
    squares, processes, threads = zip(*spread(work, range(5)))
    print(squares, os.getpid() in processes, set(threads))
"""


def start(folder, cores, task):
    (folder / "job.py").write_text(JOB)
    limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(cores))
    return subprocess.Popen(
        [sys.executable, "job.py", task],
        cwd=folder,
        env=os.environ | limits,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize("cores", [1, 3])
def test_parts_come_back_in_order_and_each_has_one_thread(tmp_path, cores):
    out, log = start(tmp_path, cores, "finish").communicate()
    assert out == f"(0, 1, 4, 9, 16) {cores == 1} {{'1'}}\n"
    assert log.count("processor seconds for") == 5


def test_a_part_that_fails_fails_the_job(tmp_path):
    job = start(tmp_path, 2, "fail")
    assert "The third part is wrong." in job.communicate()[1]
    assert job.returncode


def test_a_part_that_asks_for_processes_does_not_hold_up_the_job(tmp_path):
    out, _ = start(tmp_path, 2, "nest").communicate(timeout=60)
    assert out.startswith("(0, 1, 4, 9, 16)")


def test_no_process_outlives_a_killed_job(tmp_path):
    job = start(tmp_path, 2, "wait")
    assert [job.stdout.readline() for _ in range(2)] == ["started\n"] * 2
    job.kill()
    # The pipes close only when every process that has them has ended.
    assert job.communicate(timeout=30)[0] == ""


def test_a_learner_shares_with_one_that_leads_its_group():
    leaders = {entry.shares for entry in LEARNERS.values() if entry.shares}
    assert leaders
    assert all(LEARNERS[name].shares is None for name in leaders)
