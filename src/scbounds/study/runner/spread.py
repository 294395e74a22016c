"""Spread the parts of one job over the cores that Snakemake gave it.

Each part runs on one thread and has its own seed, so no result depends on the number of cores.
"""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

# Snakemake sets the first six to a job's `threads`. Numba and joblib would take every core.
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "GOTO_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)
_processes = 1
_work: Callable[[Any], Any]


def take_cores() -> None:
    """Keep the job's cores for `spread`. This must come before any numerical library is loaded."""
    global _processes
    _processes = int((os.getenv("OMP_NUM_THREADS") or "1").split(",")[0])
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))


def spread(work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """The result of `work` on each part. The parts start in order, and the log gets their times."""
    if len(parts) < 2:
        return [work(part) for part in parts]
    if _processes == 1:
        return [_timed(work, part) for part in parts]
    # The work is handed over once for each process, so that it keeps what it has read.
    with ProcessPoolExecutor(min(_processes, len(parts)), None, _begin, (work,)) as pool:
        return list(pool.map(_do, parts))


def _timed(work: Callable[[Part], Result], part: Part) -> Result:
    started = time.process_time()
    result = work(part)
    sys.stderr.write(f"{time.process_time() - started:.2f} processor seconds for {part}\n")
    return result


def _begin(work: Callable[[Any], Any]) -> None:
    import joblib

    global _processes, _work
    _processes, _work = 1, work
    # A user's estimator may ask for processes, and this one would wait minutes for them at its end.
    joblib.parallel_config(backend="sequential")
    threading.Thread(target=_end_with_the_job, daemon=True).start()


def _do(part: Any) -> Any:
    return _timed(_work, part)


def _end_with_the_job() -> None:
    """A process that outlived its killed job would wait for ever, and keep the folder locked."""
    if job := multiprocessing.parent_process():
        job.join()
        os._exit(1)
