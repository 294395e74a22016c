"""Fit the two models of the figure that shows compression sets."""

from pathlib import Path

from scbounds.study.fits.plane import tables
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.results import write_results


def fit(seed: int, rows: Path, grid: Path) -> None:
    """Fit an SCM and an RCE network on points in the plane, and write what drawing needs."""
    with trusting_inputs():
        fitted = tables(seed)
    for table, path in zip(fitted, (rows, grid), strict=True):
        write_results(table, path)
