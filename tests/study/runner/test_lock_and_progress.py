import subprocess
import sys

import pytest

from scbounds.study.runner.progress import shortened

RUN = "from pathlib import Path; from scbounds.study.runner import lock; "
RUN += "print(lock.begin_run(Path.cwd()), flush=True); input()"
JOB = "import sys; from pathlib import Path; from scbounds.study.runner import lock; "
JOB += "lock.join_run(Path.cwd(), sys.argv[1]); print('joined', flush=True); input()"


@pytest.fixture
def start(tmp_path):
    started = []

    def process(code, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        command = [sys.executable, "-c", code, *arguments]
        started.append(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
        return started[-1], started[-1].stdout.readline().strip()

    yield process
    for each in started:
        each.kill()
        each.communicate()


def test_a_job_ends_with_its_run_and_cannot_start_under_the_next(start):
    run, name = start(RUN)
    job, said = start(JOB, name)
    assert (said, job.poll(), start(RUN)[1]) == ("joined", None, "")
    run.kill()
    assert job.wait(timeout=60) == 1
    assert start(RUN)[1] not in ("", name)
    assert start(JOB, name)[1] == ""


def test_progress_drops_job_descriptions_and_keeps_errors():
    job = [
        "[Fri Dec 25 14:11:41 2026]",
        "localrule split:",
        "    input: a",
        "",
        "Finished jobid: 3",
    ]
    steps = [line for n in range(1, 101) for line in (*job, f"{n} of 100 steps ({n}%) done")]
    error = ["Error in rule train:", "    jobid: 4"]
    counts = ["Job stats:", "split  9", ""]
    shown = list(shortened([*counts, *steps, *error]))
    assert (len(shown), shown[-3:]) == (12, ["100 of 100 steps (100%) done", *error])
    assert list(shortened([*counts, *job])) == counts[:2]
