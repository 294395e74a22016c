"""Where the workflow's files are: the Snakefile, its rules, configs, profiles and reference run."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the checkout's files here, as pyproject.toml says.
_PACKAGED = PACKAGE / "study" / "packaged"
IS_CHECKOUT = not _PACKAGED.is_dir()
ROOT = PACKAGE.parents[1] if IS_CHECKOUT else _PACKAGED
