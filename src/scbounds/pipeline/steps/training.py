"""Train."""

from functools import partial
from pathlib import Path

from scbounds.datasets.splits import read_splits
from scbounds.datasets.table import Table
from scbounds.experiments import posterior_file, training
from scbounds.experiments.trusting import trusting_inputs
from scbounds.learners.registry import RECIPES
from scbounds.support.randomness import split_seed
from scbounds.support.sharing import sharing_voters


def train(
    table: Path,
    splits: Path,
    learners: list[str],
    members: int,
    seed: int,
    pilot_size: int,
    out: list[Path],
) -> None:
    """Fit each learner on each training half, and write the posteriors, one file for each batch."""
    data = Table.read(table)
    trained: posterior_file.Trained = {name: [] for name in learners}
    for number, split in enumerate(read_splits(splits)):
        X, y = data.X[split.train], data.y[split.train]
        fit = partial(
            training.train, members=members, seed=split_seed(seed, number), pilot_size=pilot_size
        )
        with sharing_voters(), trusting_inputs():
            for name in learners:
                trained[name].append(fit(RECIPES[name], X, y))
    for path in out:
        names = [name for name in learners if len(out) == 1 or RECIPES[name].batch == path.stem]
        posterior_file.write(path, {name: trained[name] for name in names})
