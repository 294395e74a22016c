"""What a job cost. Snakemake's `benchmark:` cannot see a forked job, and its polling is slow."""

import resource
import sys
import time
from pathlib import Path


def write_timing(path: Path, started: float) -> None:
    """Wall-clock seconds, peak megabytes and processor seconds, under `benchmark:`'s names."""
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    columns = {
        "s": time.monotonic() - started,
        "max_rss": (own.ru_maxrss + children.ru_maxrss) / megabyte,
        "cpu_time": sum(usage.ru_utime + usage.ru_stime for usage in (own, children)),
    }
    rows = (columns, (f"{value:.2f}" for value in columns.values()))
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
