"""A job's side: hand the step to the server, and wait. It imports little, to start quickly."""

import json
import os
import socket
import sys

DECLINED = b"declined"


def delegate(arguments: list[str]) -> int | None:
    """The step's exit status, or None if this process has to run it."""
    address = os.getenv("SCBOUNDS_FORK_SOCKET")
    # The server's libraries were loaded for one thread.
    if not address or os.getenv("OMP_NUM_THREADS") != "1":
        return None
    request = {
        "arguments": arguments,
        "folder": os.getcwd(),  # noqa: PTH109 (pathlib is slow to import)
        "variables": dict(os.environ),
        "prefix": sys.prefix,
    }
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(address)
            socket.send_fds(connection, [b"\0"], [sys.stdout.fileno(), sys.stderr.fileno()])
            connection.sendall(json.dumps(request).encode() + b"\n")
            answer = connection.recv(len(DECLINED))
        except OSError:  # The server ended before it read the request.
            return None
    if not answer:
        sys.exit(f"The process of step {arguments[0]} was killed, perhaps for lack of memory.")
    return None if answer == DECLINED else int(answer)
