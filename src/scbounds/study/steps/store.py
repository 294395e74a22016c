"""Empty the store of fits."""

from pathlib import Path

from scbounds.study.fits.store import Store
from scbounds.study.runner.ledger import Ledger


def forget(results: Path) -> None:
    """Delete the stored fits and the lists of them, and no other file."""
    Ledger(results.parent).remove_fits()
    Store(results / "store").empty()
