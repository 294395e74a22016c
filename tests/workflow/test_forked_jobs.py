"""A job behaves the same whether it is forked from the server or loads its own libraries."""

import csv
import json
import os
import select
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import scbounds

STEPS = {
    "probe": """
import json, os
def run(word: str) -> None:
    print(json.dumps([word, os.getcwd(), os.environ["MARK"], os.getppid()]))
""",
    "threads_seen": """
import joblib, numba, scipy.linalg, threadpoolctl
def run() -> None:
    pools = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
    print(numba.config.NUMBA_NUM_THREADS, joblib.cpu_count(), *pools)
""",
    "fail": """
import os
from scbounds.support.errors import DataError
def run(how: str) -> None:
    if how == "killed":
        os.kill(os.getpid(), 9)
    raise {"data": DataError("no such rows"), "bug": KeyError("oops")}[how]
""",
    "unloadable": "import no_such_library",
    "hold": """
import time
def run(megabytes: int, seconds: float) -> None:
    held = b"x" * megabytes * 2**20
    print("holding", len(held), flush=True)
    time.sleep(seconds)
""",
}
RUN = """
import os, sys
from scbounds.pipeline import launcher
if sys.argv[1:]:
    os.sched_setaffinity(0, [int(sys.argv[1])])
launcher.start(local=True)
print(os.environ["SCBOUNDS_FORK_SOCKET"], flush=True)
sys.stdin.read()
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked on Linux only")


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    """An environment in which the steps above are steps of the package."""
    folder = tmp_path_factory.mktemp("steps")
    for name, source in STEPS.items():
        (folder / f"{name}.py").write_text(source)
    (folder / "sitecustomize.py").write_text(
        f"import scbounds.pipeline.steps; scbounds.pipeline.steps.__path__.append({str(folder)!r})"
    )
    path = os.pathsep.join([str(folder), str(Path(scbounds.__file__).parents[1])])
    return os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1", "SCBOUNDS_FORK": "1"}


@contextmanager
def workflow(variables, *processor):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    main = [sys.executable, "-c", RUN, *map(str, processor)]
    with subprocess.Popen(main, env=variables, text=True, **pipes) as run:
        yield run, variables | {"SCBOUNDS_FORK_SOCKET": run.stdout.readline().strip()}


@pytest.fixture(scope="module")
def forked(variables):
    with workflow(variables) as (_, served):
        yield served


@pytest.fixture(params=["forked", "variables"], ids=["forked", "alone"])
def either(request):
    return request.getfixturevalue(request.param)


def command(*arguments):
    return [sys.executable, "-m", "scbounds.pipeline.steps", *map(str, arguments)]


def job(variables, *arguments, folder=None):
    return subprocess.run(
        command(*arguments), env=variables, cwd=folder, capture_output=True, text=True, timeout=200
    )


def was_forked(variables):
    done = job(variables | {"MARK": ""}, "probe", "--word", "a")
    return json.loads(done.stdout)[3] != os.getpid()


def test_a_job_has_its_own_arguments_folder_and_variables(either, tmp_path):
    done = job(either | {"MARK": "mine"}, "probe", "--word", "δ 'a\n", folder=tmp_path)
    assert json.loads(done.stdout)[:3] == ["δ 'a\n", str(tmp_path.resolve()), "mine"]
    assert (done.returncode, done.stderr) == (0, "")


def test_a_job_runs_alone_with_more_threads_or_when_the_server_is_gone(forked, tmp_path):
    assert was_forked(forked)
    assert not was_forked(forked | {"OMP_NUM_THREADS": "2"})
    assert not was_forked(forked | {"SCBOUNDS_FORK_SOCKET": str(tmp_path / "gone")})


def test_numba_joblib_and_blas_stay_within_the_rules_threads(either):
    wide = {"NUMBA_NUM_THREADS": "8", "OPENBLAS_NUM_THREADS": "8"}
    assert job(either | wide, "threads_seen").stdout == "1 1 1\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["fail", "--how", "data"], 1, "no such rows"),
        (["fail", "--how", "bug"], 1, "KeyError: 'oops'"),
        (["fail"], 2, "required: --how"),
        (["unloadable"], 1, "No module named 'no_such_library'"),
    ],
)
def test_a_failure_reaches_the_job(either, arguments, status, message):
    done = job(either, *arguments)
    assert done.returncode == status
    assert message in done.stderr


def test_a_killed_step_fails_its_job_and_no_other(forked):
    done = job(forked, "fail", "--how", "killed")
    assert (done.returncode, "was killed" in done.stderr) == (1, True)
    assert was_forked(forked)


def test_a_cancelled_job_takes_its_step_with_it(forked):
    waiting = command("hold", "--megabytes", 0, "--seconds", 3600)
    with subprocess.Popen(waiting, env=forked, stdout=subprocess.PIPE) as client:
        assert client.stdout.readline().startswith(b"holding")
        client.kill()
        # The pipe closes only when the step's process has gone too.
        assert client.communicate(timeout=100)[0] == b""


def test_on_one_processor_a_third_job_waits_for_one_of_two_to_end(variables):
    waiting = command("hold", "--megabytes", 0, "--seconds", 3600)
    with workflow(variables, min(os.sched_getaffinity(0))) as (_, served), ExitStack() as stack:
        jobs = []
        for _ in range(3):
            jobs.append(subprocess.Popen(waiting, env=served, stdout=subprocess.PIPE))
            stack.enter_context(jobs[-1])
            stack.callback(jobs[-1].kill)
            assert len(jobs) == 3 or jobs[-1].stdout.readline()
        assert select.select([jobs[2].stdout], [], [], 1)[0] == []
        jobs[0].kill()
        assert jobs[2].stdout.readline().startswith(b"holding")


def test_the_timing_has_the_steps_own_memory(forked, tmp_path):
    peaks = []
    for megabytes in (0, 200):
        job(forked, "hold", "--megabytes", megabytes, "--seconds", 0, "--timing", tmp_path / "t")
        (row,) = csv.DictReader((tmp_path / "t").read_text().splitlines(), delimiter="\t")
        peaks.append(float(row["max_rss"]))
    assert peaks[1] - peaks[0] == pytest.approx(200, abs=20)


def test_the_server_ends_and_tidies_up_when_the_run_is_killed(variables):
    with workflow(variables) as (run, served):
        assert was_forked(served)
        run.send_signal(signal.SIGKILL)
        run.communicate(timeout=100)  # The server holds the same pipe.
    assert not Path(served["SCBOUNDS_FORK_SOCKET"]).parent.exists()
