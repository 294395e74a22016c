"""What must hold after a run that lost a node. Each check returns its faults, as sentences."""

import ipaddress
from pathlib import Path

from scbounds.study.fits.store import Store

# These hold times and dates, or the store, which is compared by its keys.
NOT_COMPARED = {"keys", "logs", "manifest.json", "report.html", "store", "times"}
LEAST_NODES = 3


def result_files(results: Path) -> dict[Path, bytes]:
    names = (path.relative_to(results) for path in results.rglob("*") if path.is_file())
    # Matplotlib's layout varies in the tenth decimal from run to run, which a PDF records. So a
    # figure's PDF only has to be there, and its PNG is compared.
    return {
        name: b"" if name.suffix == ".pdf" else (results / name).read_bytes()
        for name in names
        if name.parts[0] not in NOT_COMPARED
    }


def entries(results: Path) -> dict[str, Path]:
    return {path.stem: path for path in results.glob("store/*/*.gz")}


def written(results: Path) -> dict[str, tuple[int, int]]:
    """For each stored fit, what changes when it is written again."""
    return {k: (p.stat().st_ino, p.stat().st_mtime_ns) for k, p in entries(results).items()}


def nodes_used(jobs: list[dict[str, str]]) -> set[str]:
    return {job["NodeList"] for job in jobs if job["JobState"] == "COMPLETED"}


def check_jobs(jobs: list[dict[str, str]], killed: str) -> list[str]:
    """`jobs` are Slurm's records, and `killed` is the number of the job that lost its node."""
    faults = []
    if (count := len(nodes_used(jobs))) < LEAST_NODES:
        faults.append(f"Jobs finished on {count} nodes, and not on {LEAST_NODES} or more.")
    if not any(job["JobId"] == killed and job["JobState"] == "NODE_FAIL" for job in jobs):
        faults.append(f"Slurm has no record that job {killed} lost its node.")
    return faults


def check_addresses(addresses: set[str]) -> list[str]:
    if not addresses:
        return ["No daemon was seen to listen."]
    exposed = (each for each in sorted(addresses) if not ipaddress.ip_address(each).is_loopback)
    return [f"A process listened on {each}." for each in exposed]


def check_results(results: Path, local: Path) -> list[str]:
    ours, theirs = result_files(results), result_files(local)
    if not theirs:
        return ["The local run has no results."]
    differing = (name for name in sorted(ours | theirs) if ours.get(name) != theirs.get(name))
    return [f"{name} differs from the local run's." for name in differing]


def check_store(results: Path, local: Path) -> list[str]:
    store, ours, theirs = Store(results / "store"), {*entries(results)}, {*entries(local)}
    return [
        *(f"The store lacks the fit {key}." for key in sorted(theirs - ours)),
        *(f"The local run has no fit {key}." for key in sorted(ours - theirs)),
        *(f"The fit {key} does not open." for key in sorted(ours) if store.get(key) is None),
    ]


def check_kept(before: dict[str, tuple[int, int]], after: dict[str, tuple[int, int]]) -> list[str]:
    """Both are what `written` gave."""
    return [f"The fit {key} was done again." for key in before if before[key] != after.get(key)]
