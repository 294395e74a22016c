"""Run one step: python -m scbounds.pipeline.steps MODULE --parameter value ..."""

import os
import sys

from scbounds.pipeline.steps.fork.client import delegate
from scbounds.pipeline.steps.threads import limit_threads


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    # Snakemake puts the rule's threads here.
    if threads := os.getenv("OMP_NUM_THREADS"):
        limit_threads(threads.partition(",")[0])
    status = delegate(arguments)
    if status is None:
        from scbounds.pipeline.steps.job import run_step

        run_step(*arguments)
    return status or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
