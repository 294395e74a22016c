from pathlib import Path

from scbounds.datasets.download import download


def run(dataset: str, mirror: str, out: Path) -> None:
    """Fetch a set's original files into a folder. An empty mirror means the UCI repository."""
    download(dataset, out, mirror or None)
