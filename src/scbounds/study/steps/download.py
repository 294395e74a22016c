"""Download."""

import sys
from pathlib import Path

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.download import NotMirroredError, download, download_table


def originals(dataset: str, mirror: str, out: Path) -> None:
    """Fetch a set's original files into a folder. An empty mirror means the UCI repository."""
    try:
        download(dataset, out, mirror or None)
    except NotMirroredError:
        if not CATALOGUE[dataset].bundled:
            raise
        print(f"The mirror has no {dataset}, so its bundled copy is used.", file=sys.stderr)
        out.mkdir(parents=True)


def own_table(name: str, url: str, sha256: str, out: Path) -> None:
    """Fetch the table that the config calls `name`."""
    download_table(name, url, sha256, out)
