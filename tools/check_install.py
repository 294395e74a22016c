"""Install scbounds as a user would, outside the checkout, and run the tutorial there.

Run it with the development environment's Python: python tools/check_install.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGED = ("pyproject.toml", "README.md", "LICENSE", ".gitignore")
# Runs in the new environment.
CHECK = """
import importlib.util, pathlib, sys
import scbounds
from scbounds.study.datasets.prepare import read_bundled

package = pathlib.Path(scbounds.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert importlib.util.find_spec("snakemake") is None, "the library brought Snakemake along"
source = pathlib.Path(sys.argv[1])
for file in source.rglob("*"):
    if file.is_file():
        assert (package / file.relative_to(source)).read_bytes() == file.read_bytes(), file
sets = sorted(file.stem for file in source.glob("datasets/bundled/*.csv"))
assert sets and all(len(read_bundled(name).y) for name in sets)
print(f"{len(sets)} bundled sets load")
"""


def run(*command: str | Path, folder: Path, **variables: str) -> None:
    # Nothing of the checkout, or of a git hook that started this, may reach the new environment.
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "GIT_"))}
    subprocess.run(command, cwd=folder, env=kept | variables, check=True)


def commit_copy(repository: Path) -> None:
    """A repository of the working tree, so that edits count before they are committed."""
    ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
    shutil.copytree(ROOT / "src", repository / "src", ignore=ignored)
    for name in PACKAGED:
        shutil.copy(ROOT / name, repository)
    settings = ("-c", "user.name=check", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Copy the working tree"]):
        run("git", *settings, *step, folder=repository)


def check(folder: Path) -> None:
    repository, scripts = folder / "repository", folder / "env" / "bin"
    commit_copy(repository)
    venv.create(scripts.parent, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", scripts / "python", "--quiet")
    install = (*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt")
    tutorial = (sys.executable, "-m", "pytest", "-q", "tests/cli/test_tutorial.py")

    def use(source: str | Path) -> None:
        print(f"Installing {source}", flush=True)
        run(*install, source, folder=folder)
        run(scripts / "python", "-c", CHECK, repository / "src" / "scbounds", folder=folder)
        run(scripts / "scbounds", "--version", folder=folder)

    use(f"git+{repository.as_uri()}")
    # The dependencies stay: both routes declare the same ones.
    run(*pip, "uninstall", "--yes", "scbounds", folder=folder)
    run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", repository, folder=folder)
    (wheel,) = folder.glob("dist/*.whl")
    use(wheel)
    # Once is enough, since both routes were seen to install the same files.
    run(*tutorial, folder=ROOT, TUTORIAL_SCRIPTS=str(scripts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="scbounds-install-") as name:
        check(Path(name).resolve())
