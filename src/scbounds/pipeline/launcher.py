"""Start the process that a local run's jobs are forked from. See `steps/fork/server.py`."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def start(local: bool) -> None:
    """Where there is no server, each job loads the libraries for itself."""
    os.environ.pop("SCBOUNDS_FORK_SOCKET", None)
    # macOS's system libraries are not safe to use after a fork.
    if not local or sys.platform != "linux" or os.getenv("SCBOUNDS_FORK") == "0":
        return
    # Only its owner can enter this folder, and so reach the socket.
    address = Path(tempfile.mkdtemp(prefix="scbounds-")) / "socket"
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(str(address))
        except OSError:  # The path is too long, or the file system has no sockets.
            shutil.rmtree(address.parent)
            return
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, "-m", "scbounds.pipeline.steps.fork.server", str(listener.fileno())],
            # The server ends when this pipe closes, and so also after a hard kill.
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
        )
    atexit.register(server.communicate)
    os.environ["SCBOUNDS_FORK_SOCKET"] = str(address)
