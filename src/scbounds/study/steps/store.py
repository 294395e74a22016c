"""Empty the store of fits."""

from pathlib import Path

from scbounds.study.fits.store import Store
from scbounds.study.runner.written_files import WrittenFiles


def forget(results: Path) -> None:
    """Delete the stored fits and the lists of them, and no other file."""
    WrittenFiles(results.parent).remove_fits()
    Store(results / "store").empty()
