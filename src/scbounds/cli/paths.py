"""Checks on an output path, made before the work and not after it."""

import os
from pathlib import Path

from scbounds.utils.atomic import Kind, Output


def checked_output(
    out: Path, kind: Kind, overwrite: bool, *inputs: Path, flag: str = "--out"
) -> Output:
    if out.is_dir():
        raise ValueError(f"{flag} {out} is a folder. Name a file.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise ValueError(f"{flag} {out} would overwrite an input. Name another file.")
    output = Output(out, kind, overwrite, "--overwrite")
    if output.is_stream:
        return output
    if not out.resolve().parent.is_dir():
        raise ValueError(f"{flag} {out} is in a folder that does not exist.")
    if not all(os.access(path, os.W_OK) for path in (out.resolve().parent, out) if path.exists()):
        raise ValueError(f"{flag} {out} may not be written. Name another file.")
    output.check()
    return output


def checked_page(page: Path, overwrite: bool, *others: Path) -> Output:
    """Check the path of --report against the command's other files, which need not exist yet."""
    from scbounds.cli.page.fit_page import PAGE  # Only now, since predict has no use for it.

    is_another = page.resolve() in (path.resolve() for path in others)
    if is_another or page.suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".pdf"):
        raise ValueError(
            f"--report {page} is an HTML page. Give it a name of its own, such as report.html."
        )
    return checked_output(page, PAGE, overwrite, *others, flag="--report")
