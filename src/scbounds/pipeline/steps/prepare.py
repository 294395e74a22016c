from pathlib import Path

from scbounds.datasets.prepare import read_bundled, read_original


def run(dataset: str, originals: list[Path], out: Path) -> None:
    """Write a set's table from its folder of originals or, given none, from the bundled copy."""
    table = read_original(dataset, originals[0]) if originals else read_bundled(dataset)
    table.write(out)
