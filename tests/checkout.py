"""A copy of the checkout, for tests that edit it or run the workflow in it."""

import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]


def copy_checkout(folder, *others):
    for name in ("config", "profiles", "src", "workflow", "Snakefile", "pyproject.toml", *others):
        if (ROOT / name).is_dir():
            ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
            shutil.copytree(ROOT / name, folder / name, ignore=ignored)
        else:
            shutil.copy(ROOT / name, folder)
    # All copies share the checkout's caches, so that each loop is compiled once.
    for package in (ROOT / "src").rglob("__init__.py"):
        cache = package.with_name("__pycache__")
        cache.mkdir(exist_ok=True)
        (folder / cache.relative_to(ROOT)).symlink_to(cache)
    return folder
