"""A lock on the working folder that ends with its process.

Snakemake's own lock survives a hard kill, and the next run then stops until it is removed.
"""

import fcntl
import os
from pathlib import Path


def hold(path: Path) -> None:
    """Lock `path` until this process exits, or exit if another run holds it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise SystemExit("Another run is using this folder. Wait for it, or stop it.") from None
    except OSError as error:  # Some cluster file systems have no locks.
        print(f"Cannot lock {path} ({error.strerror}). Start no other run in this folder.")
