"""A Slurm cluster of several nodes on this machine, which runs Linux.

It listens on the loopback address alone, and keeps all its files in one folder. Only descendants
of this process are ever sent a signal, so another Slurm on the machine is left alone.
"""

import ctypes
import getpass
import ipaddress
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

NODES = ("node1", "node2", "node3", "node4")
DAEMONS = ("munged", "slurmctld", "slurmd")
CLIENTS = ("sacct", "sacctmgr", "sbatch", "scancel", "scontrol", "sinfo", "squeue", "srun")
# Debian keeps the daemons outside an ordinary user's path.
PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
# Options of prctl(2).
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
CONFIG = """\
ClusterName=trial
SlurmctldHost={host}({address})
SlurmctldPort={port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
# Each job goes to the least loaded node.
SelectTypeParameters=CR_CPU_Memory,CR_LLN
SlurmdParameters=config_overrides
# By default, Slurm gives up on a node after 300 seconds, and holds its jobs back for 120 more.
SlurmdTimeout=20
AuthInfo=socket={folder}/munge.socket,cred_expire=20
# The smallest nodes that hold every job of the profile, even at its last attempt.
NodeName=DEFAULT CPUs=8 RealMemory=64000
{nodes}
PartitionName=trial Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


@dataclass(frozen=True)
class Cluster:
    folder: Path
    # The environment in which Slurm's commands find this cluster.
    environment: dict[str, str]
    nodes: dict[str, psutil.Process]

    def ask(self, *command: str) -> str:
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def kill(self, node: str) -> None:
        """End a node's daemon, step daemons and jobs at one stroke, as a power cut would."""
        slurmd = self.nodes[node]
        slurmd.suspend()
        kill_descendants(slurmd)
        slurmd.kill()

    def ended_jobs(self) -> list[dict[str, str]]:
        """Slurm's record of each attempt at a job, with its JobId, JobState and NodeList."""
        lines = (self.folder / "jobs.log").read_text().splitlines()
        return [dict(word.partition("=")[::2] for word in line.split()) for line in lines]


def missing_programs() -> list[str]:
    return [name for name in DAEMONS + CLIENTS if not shutil.which(name, path=PATH)]


@contextmanager
def cluster(folder: Path) -> Iterator[Cluster]:
    """Start the cluster. At the end, every descendant of this process is killed."""
    environment, log = configure(folder), folder / "daemons.log"

    def start(*command: str) -> psutil.Process:
        with log.open("a") as file:
            options = {"env": environment, "cwd": folder, "stdout": file, "stderr": file}
            return psutil.Popen(command, preexec_fn=tie_to_parent, **options)

    def wait_for(what: str, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not is_ready():
            if time.monotonic() > deadline:
                sys.exit(f"{what} did not start:\n{log.read_text()}")
            time.sleep(0.2)

    adopt_orphans()
    try:
        munge = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", f"--socket={folder}/munge.socket", *munge)
        wait_for("Munge", (folder / "munge.pid").exists)
        start("slurmctld", "-D")
        nodes = {name: start("slurmd", "-D", "-N", name) for name in NODES}
        slurm, idle = Cluster(folder, environment, nodes), ["idle"] * len(NODES)
        wait_for("Slurm", lambda: slurm.ask("sinfo", "-Nho", "%T").split() == idle)
        yield slurm
    finally:
        psutil.wait_procs(kill_descendants(psutil.Process()), timeout=10)


def configure(folder: Path) -> dict[str, str]:
    host = socket.gethostname().partition(".")[0]
    # Slurm binds to whatever this machine's name resolves to.
    address = socket.gethostbyname(socket.gethostname())
    if not ipaddress.ip_address(address).is_loopback:
        sys.exit(f"{host} resolves to {address}, so the nodes would be open to the network.")
    port, *ports = free_ports(address, 1 + len(NODES))
    nodes = "\n".join(
        f"NodeName={name} NodeHostname={host} NodeAddr={address} Port={number}"
        for name, number in zip(NODES, ports, strict=True)
    )
    values = {"host": host, "address": address, "port": port, "user": getpass.getuser()}
    config = folder / "slurm.conf"
    config.write_text(CONFIG.format(folder=folder, nodes=nodes, **values))
    folder.chmod(0o711)  # Munge refuses a socket that other users cannot reach.
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    for name in ("bin", "state", "spool"):
        (folder / name).mkdir()
    # Snakemake's plugin clears SLURM_CONF, so each command sets it again.
    for name in CLIENTS:
        command = f"SLURM_CONF={shlex.quote(str(config))} exec {shutil.which(name, path=PATH)}"
        (folder / "bin" / name).write_text(f'#!/bin/sh\n{command} "$@"\n')
        (folder / "bin" / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{PATH}", "SLURM_CONF": str(config)}


def free_ports(address: str, count: int) -> list[int]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((address, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def adopt_orphans() -> None:
    """A step daemon detaches itself. This keeps it among the descendants of the caller."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)


def tie_to_parent() -> None:
    """A daemon keeps its descendants, and ends even if its parent is killed outright."""
    adopt_orphans()
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def kill_descendants(parent: psutil.Process) -> set[psutil.Process]:
    """All are suspended first, so that none can start another or report another's death."""
    found: set[psutil.Process] = set()
    while new := set(parent.children(recursive=True)) - found:
        found |= new
        for process in new:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
    for process in found:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    return found


def listening_addresses() -> set[str]:
    """Where the descendants of this process accept connections."""
    ours = {process.pid for process in psutil.Process().children(recursive=True)}
    sockets = (each for each in psutil.net_connections() if each.pid in ours)
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
