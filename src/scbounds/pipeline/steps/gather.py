from pathlib import Path


def run(parts: list[Path], out: Path) -> None:
    """Join CSV files that share a header, leaving every cell's text as it is."""
    pieces = [part.read_bytes().partition(b"\n") for part in parts]
    out.write_bytes(pieces[0][0] + b"\n" + b"".join(rows for _, _, rows in pieces))
