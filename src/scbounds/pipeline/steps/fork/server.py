"""Load each step's libraries once, and fork a process for each job.

A job still has a process of its own, which writes to the job's output streams and ends with it.
The server runs no step, so nothing passes from one job to another.
"""

import contextlib
import gc
import importlib
import json
import os
import select
import shutil
import socket
import sys
import threading
import traceback
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from scbounds.pipeline.steps.fork.client import DECLINED
from scbounds.pipeline.steps.job import run_step
from scbounds.pipeline.steps.threads import limit_threads


def serve(listener: socket.socket) -> None:
    """Until standard input closes.

    Jobs beyond the processors wait their turn, or the longest job would get a fraction of one and
    finish alone. The spare place covers a job that waits for a download or for a kernel.
    """
    limit_threads("1")
    places, running = len(os.sched_getaffinity(0)) + 1, set[int]()
    while True:
        running = {pid for pid in running if not os.waitpid(pid, os.WNOHANG)[0]}
        watched: list[Any] = [sys.stdin, listener] if len(running) < places else [sys.stdin]
        ready, _, _ = select.select(watched, [], [], 0.05)
        if sys.stdin in ready:
            return
        if ready:
            connection, _ = listener.accept()
            # A job that is cancelled while it asks must not end the server.
            with connection, contextlib.suppress(OSError, ValueError):
                if pid := _answer(connection, listener):
                    running.add(pid)


def _answer(connection: socket.socket, listener: socket.socket) -> int | None:
    """The id of the process that runs the job, if there is one."""
    _, streams, _, _ = socket.recv_fds(connection, 1, 2)
    try:
        with connection.makefile("rb") as lines:
            request = json.loads(lines.readline())
        if request["prefix"] != sys.prefix:  # As under conda.
            connection.sendall(DECLINED)
            return None
        _load(request["arguments"][0])
        if (pid := os.fork()) == 0:
            listener.close()
            _work(connection, streams, request)
        return pid
    finally:
        for stream in streams:
            os.close(stream)


@cache
def _load(step: str) -> None:
    gc.disable()
    # The job meets the same error, and reports it in its own log.
    with contextlib.suppress(Exception):
        importlib.import_module(f"scbounds.pipeline.steps.{step}")
        if "numba" in sys.modules:
            _load_for_learners()
    # The collector would otherwise walk, and so copy, these objects in every job.
    gc.freeze()
    gc.enable()


@cache
def _load_for_learners() -> None:
    """What steps import only once they know their learner."""
    for name in ("scbounds.learners.base", "sklearn.preprocessing", "sklearn.svm"):
        importlib.import_module(name)
    # Numba loads most of itself at the first call of any kernel.
    importlib.import_module("numba").njit(lambda: 0)()


def _work(connection: socket.socket, streams: list[int], request: dict[str, Any]) -> NoReturn:
    status = 1
    try:
        for number, stream in enumerate(streams, start=1):
            os.dup2(stream, number)
        os.chdir(request["folder"])
        os.environ.clear()
        os.environ.update(request["variables"])
        threading.Thread(target=_end_with, args=[connection], daemon=True).start()
        run_step(*request["arguments"])
        status = 0
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            status = stop.code or 0
        else:
            print(stop.code, file=sys.stderr)
    except Exception:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
            connection.sendall(str(status).encode())
        finally:
            os._exit(status)


def _end_with(connection: socket.socket) -> NoReturn:
    """A cancelled job must not go on to write its outputs."""
    with contextlib.suppress(OSError):
        connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    inherited = socket.socket(fileno=int(sys.argv[1]))
    try:
        with contextlib.suppress(KeyboardInterrupt):
            serve(inherited)
    finally:
        shutil.rmtree(Path(inherited.getsockname()).parent, ignore_errors=True)
        inherited.close()
    # Tools such as `time` count only the processes that were waited for.
    with contextlib.suppress(ChildProcessError, KeyboardInterrupt):
        while True:
            os.wait()
    os._exit(0)  # Unloading the libraries would keep the run waiting.
