"""The version and the commit of the package that is running."""

import json
import subprocess
import tomllib
from importlib import metadata

from scbounds.utils.workflow_folder import IS_CHECKOUT, PACKAGE, ROOT


def version() -> str:
    if IS_CHECKOUT:
        return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    return _installed().version


def commit() -> str | None:
    """That of a checkout, with -dirty for uncommitted changes, or of an install from a git URL."""
    if not IS_CHECKOUT:
        # The installer writes this file, as PEP 610 asks.
        origin = json.loads(_installed().read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    if not (ROOT / ".git").exists():
        return None
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--match="]
    try:
        done = subprocess.run(describe, cwd=ROOT, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.strip()


def _installed() -> metadata.Distribution:
    """The record beside this copy of the package, whatever other copy is on the path."""
    return next(iter(metadata.distributions(name="scbounds", path=[str(PACKAGE.parent)])))
