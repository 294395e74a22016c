"""`scbounds reproduce`: hand over to Snakemake, with the workflow that came with this package."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from scbounds.utils.workflow_folder import ROOT

# The modules that the extra `workflow` installs.
EXTRA = ("snakemake", "matplotlib", "yaml")
SET_HERE = ("--directory", "-d", "--snakefile", "-s")


def run(folder: Path, options: list[str]) -> NoReturn:
    """Become Snakemake, so that its output, its exit status and Ctrl-C work as they always do."""
    if missing := [name for name in EXTRA if find_spec(name) is None]:
        raise ValueError(
            f"The workflow needs {', '.join(missing)}. Install scbounds with its workflow extra, "
            'as in: pip install "scbounds[workflow]"'
        )
    for option in options:
        if (flag := option.partition("=")[0]) in SET_HERE:
            raise ValueError(f"reproduce runs its own Snakefile in {folder}. Leave out {flag}.")
    folder.mkdir(parents=True, exist_ok=True)
    ours = [
        f"--snakefile={ROOT / 'Snakefile'}",
        f"--workflow-profile={ROOT / 'profiles/default'}",
        f"--directory={folder.absolute()}",
    ]
    # With -P, a file of the user's cannot take the place of a module that Snakemake imports.
    snakemake = [sys.executable, "-P", "-m", "snakemake"]
    os.execv(sys.executable, [*snakemake, *ours, *map(_with_packaged_path, options)])


def _with_packaged_path(option: str) -> str:
    """A name such as config/full.yaml means the package's file, unless the user has one."""
    flag, equals, name = option.rpartition("=")
    packaged = [*ROOT.glob("config/*.yaml"), *ROOT.glob("profiles/*")]
    if not Path(name).is_absolute() and ROOT / name in packaged and not Path(name).exists():
        return f"{flag}{equals}{ROOT / name}"
    return option
