"""Test the paper's claims. Each output file is named after its claim."""

import importlib
from pathlib import Path

import pandas as pd

from scbounds.study.claims import CLAIMS
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import verdict_table
from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.results import write_results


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
    for paths in zip(measurements, verdicts, strict=True):
        name = paths[0].stem
        module = importlib.import_module(f"scbounds.study.claims.{name}")
        with trusting_inputs():
            table = module.study(run)
        judged = verdict_table(CLAIMS[name], module.findings(table) if len(table) else [])
        # A table without rows still needs a header to be read.
        table = table if len(table) else pd.DataFrame(columns=["dataset"])
        for frame, path in zip((table, judged), paths, strict=True):
            write_results(frame, path)
