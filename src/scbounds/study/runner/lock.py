"""One run in a folder at a time, and no job that outlives its run.

Snakemake's own lock survives a hard kill, and so do its jobs. These locks end with their
processes. A run holds `run.lock`, and its jobs share `jobs.lock`.
"""

import fcntl
import os
import secrets
import socket
import sys
import threading
import time
from functools import cache
from pathlib import Path

# How often a job looks whether its run is alive, and how long a restart waits, in seconds.
PULSE, PATIENCE = 0.1, 30


@cache
def begin_run(folder: Path) -> str:
    """Lock the folder until this process ends. Returns the name that the run's jobs get."""
    run, name = _open(folder, "run.lock"), f"{secrets.token_hex(8)}@{socket.gethostname()}"
    if not _lock(run, fcntl.LOCK_EX, 5 * PULSE):
        sys.exit("Another run is using this folder. Wait for it, or stop it.")
    (folder / ".snakemake" / "run.name").write_text(name, encoding="utf-8")
    jobs = _open(folder, "jobs.lock")
    if not _lock(jobs, fcntl.LOCK_EX, PATIENCE):
        sys.exit("A job of an earlier run is still using this folder. Try again when it has ended.")
    os.close(jobs)
    return name


def join_run(folder: Path, name: str) -> None:
    """End this process as soon as the run of this name has died, or another has replaced it."""
    run = _open(folder, "run.lock")
    _lock(_open(folder, "jobs.lock"), fcntl.LOCK_SH, PATIENCE)
    # Some cluster file systems show a lock only on the machine that holds it.
    here = name.partition("@")[2] == socket.gethostname()

    def check() -> None:
        replaced = (folder / ".snakemake" / "run.name").read_text(encoding="utf-8") != name
        if replaced or (here and _lock(run, fcntl.LOCK_SH, 0, unsupported=False)):
            print("The run that started this job has ended.", file=sys.stderr, flush=True)
            os._exit(1)

    def watch() -> None:
        while True:
            time.sleep(PULSE)
            check()

    check()
    threading.Thread(target=watch, daemon=True).start()


def _open(folder: Path, name: str) -> int:
    (folder / ".snakemake").mkdir(exist_ok=True)
    return os.open(folder / ".snakemake" / name, os.O_RDWR | os.O_CREAT, 0o666)


def _lock(descriptor: int, kind: int, seconds: float, unsupported: bool = True) -> bool:
    """Whether the lock was got in time. `unsupported` is the answer where there are no locks."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(PULSE)
        except OSError:
            if kind == fcntl.LOCK_EX:
                print("This file system has no locks. Start no other run here.", file=sys.stderr)
            return unsupported
        else:
            return True
