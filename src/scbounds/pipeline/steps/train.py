from functools import partial
from pathlib import Path

from scbounds.compression.family import sharing_voters
from scbounds.datasets.splits import read_splits
from scbounds.datasets.table import Table
from scbounds.experiments import posterior_file
from scbounds.experiments.training import train
from scbounds.learners.registry import RECIPES
from scbounds.support.randomness import split_seed


def run(
    table: Path,
    splits: Path,
    learners: list[str],
    members: int,
    seed: int,
    pilot_size: int,
    out: Path,
) -> None:
    """Fit each learner on each training half, and write the posteriors."""
    data = Table.read(table)
    trained: posterior_file.Trained = {name: [] for name in learners}
    for number, split in enumerate(read_splits(splits)):
        X, y = data.X[split.train], data.y[split.train]
        fit = partial(train, members=members, seed=split_seed(seed, number), pilot_size=pilot_size)
        with sharing_voters():
            for name in learners:
                trained[name].append(fit(RECIPES[name], X, y))
    posterior_file.write(out, trained)
