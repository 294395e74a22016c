"""Train."""

import json
import sys
from pathlib import Path

from scbounds.study.fits.dataset_fits import Fits


def train(
    dataset: str,
    table: Path,
    splits: Path,
    learners: str,
    own: str,
    members: int,
    seed: int,
    pilot_size: int,
    out: Path,
) -> None:
    """Do the fits that the store lacks, and list the keys of all. `learners` and `own` are JSON."""
    fits = Fits(dataset, table, splits, members, seed, pilot_size, json.loads(own))
    done, total = fits.complete(json.loads(learners)), sum(map(len, fits.keys.values()))
    fits.write(out)
    print(f"Fitted {done} of {total}. The store had the others.", file=sys.stderr)
    for learner, keys in fits.keys.items():
        if reasons := [fits.failures[key] for key in keys if key in fits.failures]:
            splits_failed = f"{len(reasons)} of {len(keys)} splits"
            print(f"Your learner {learner} failed on {splits_failed} of {dataset}. {reasons[0]}")
