"""Keep the numerical libraries within a job's threads."""

import os

# Snakemake sets the first row for each job. Numba and joblib would take every core of the node.
VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"),
    *("NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
)


def limit_threads(threads: str) -> None:
    """To be called before the libraries load."""
    os.environ.update(dict.fromkeys(VARIABLES, threads))
