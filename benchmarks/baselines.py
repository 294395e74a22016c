"""Bounds on a forest's vote, each with weights fitted to it, beside a hold-out of the same vote.

It takes the first splits of the default run, with its sets and seeds. Arguments name other tables
instead: CSV files of numbers with a column `label`.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scbounds import GuaranteeWarning, Subsampling, certify
from scbounds.bounds import binomial_tail_inverse
from scbounds.learners.registry import LEARNERS, MEMBERS
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.prepare import read_bundled
from scbounds.study.datasets.splits import random_splits
from scbounds.utils.randomness import split_seed
from scbounds.utils.sharing import sharing_voters

SPLITS, SEED, DELTA = 3, 2007, 0.05
OUT_OF_BAG = ("factor_two_catoni", "tandem", "c_bound", "chebyshev_cantelli", "split_kl")


def rivals(seed: int) -> dict[str, Any]:
    votes = {bound: Subsampling(bound=bound, random_state=seed) for bound in OUT_OF_BAG}
    votes["dirichlet_margin"] = LEARNERS["dirichlet_forest"].build(MEMBERS, seed)
    return votes


def held_out(seed: int, X: Any, y: Any) -> tuple[Subsampling, float]:
    """The very trees of the pooled forest, and the binomial tail on the rows outside the pool.

    Its weights are equal, since fitted weights would have read those rows.
    """
    vote = Subsampling(pool=0.5, weights="uniform", random_state=seed).fit(X, y)
    tested = np.setdiff1d(np.arange(len(y)), vote.compression_indices_[0])
    errors = int((vote.predict(X[tested]) != y[tested]).sum())
    return vote, binomial_tail_inverse(len(tested), errors, np.log(DELTA))


def tables(paths: list[str]) -> Iterator[tuple[str, Any, Any]]:
    for path in map(Path, paths):
        frame = pd.read_csv(path)
        yield path.stem, frame.drop(columns="label").to_numpy(), frame.label.to_numpy()
    for name in (name for name in CATALOGUE if CATALOGUE[name].bundled and not paths):
        table = read_bundled(name)
        yield name, table.X, table.y


def measurements(paths: list[str]) -> Iterator[dict[str, Any]]:
    for name, X, y in tables(paths):
        for number, split in enumerate(random_splits(len(y), SPLITS, SEED)):
            train, seed = (X[split.train], y[split.train]), split_seed(SEED, number)
            with sharing_voters():
                found = {
                    way: (model.fit(*train), certify(model, *train, independent=True).upper)
                    for way, model in rivals(seed).items()
                }
                found["hold-out"] = held_out(seed, *train)
            for way, (model, upper) in found.items():
                error = 1 - model.score(X[split.test], y[split.test])
                yield {"set": name, "way": way, "upper": upper, "error": error}


if __name__ == "__main__":
    warnings.simplefilter("ignore", GuaranteeWarning)
    found = pd.DataFrame(measurements(sys.argv[1:]))
    for column, title in {"upper": "Certificate", "error": "Test error"}.items():
        means = found.pivot_table(column, "set", "way", sort=False)
        print(f"\n| {title} | {' | '.join(means.columns)} |\n|---|{'--:|' * len(means.columns)}")
        for name, row in means.iterrows():
            print(f"| {name} | {' | '.join(f'{value:.3f}' for value in row)} |")
