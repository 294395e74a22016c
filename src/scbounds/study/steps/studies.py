"""Test the paper's claims. Each output file is named after its claim."""

import importlib
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import pandas as pd

from scbounds.study.claims import CLAIMS
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import verdict_table
from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.results import write_results
from scbounds.study.runner.spread import spread


class Part(NamedTuple):
    claim: str
    # The data set and the number of one split, or None for the whole run.
    split: tuple[str, int] | None = None


def study(
    bounds: list[Path], fits: list[Path], seed: int, measurements: list[Path], verdicts: list[Path]
) -> None:
    """Write the measurements of claims about the run, and their rows of claims.csv."""
    sets = {each.dataset: each for each in map(Fits.read, fits)}
    _test(Outputs(seed, bounds_files=bounds, sets=sets), measurements, verdicts)


def simulate(samples: int, seed: int, measurements: list[Path], verdicts: list[Path]) -> None:
    """The same for claims that draw their own samples."""
    _test(Outputs(seed, samples), measurements, verdicts)


def _test(run: Outputs, measurements: list[Path], verdicts: list[Path]) -> None:
    names = [path.stem for path in measurements]
    # A claim that is measured at once is the longer piece of work, and so starts first.
    parts = [Part(name) for name in names if not CLAIMS[name].by_split]
    parts += [Part(name, one) for name in names if CLAIMS[name].by_split for one in run.splits()]
    measured = list(zip(parts, spread(partial(_measure, run), parts), strict=True))
    for name, *paths in zip(names, measurements, verdicts, strict=True):
        tables = [table for part, table in measured if part.claim == name and len(table)]
        # A table without rows still needs a header to be read.
        table = pd.concat(tables or [pd.DataFrame(columns=["dataset"])], ignore_index=True)
        judged = verdict_table(CLAIMS[name], _module(name).findings(table) if tables else [])
        for frame, path in zip((table, judged), paths, strict=True):
            write_results(frame, path)


def _measure(run: Outputs, part: Part) -> pd.DataFrame:
    run.only = part.split
    with trusting_inputs():
        return _module(part.claim).study(run)


def _module(claim: str) -> ModuleType:
    return importlib.import_module(f"scbounds.study.claims.{claim}")
