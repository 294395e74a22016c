"""Install scbounds as a user would, outside the checkout, and run the tutorial and the workflow.

Run it with the development environment's Python: python tools/check_install.py
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FILES = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "Snakefile")
FOLDERS = ("src", "workflow", "config", "profiles", "results/reference")
SMALL = ("datasets=[glass]", "learners=[scm]", "splits=2", "claims=[]", "published=none")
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
sets = sorted(file.stem for file in source.glob("study/datasets/bundled/*.csv"))
assert sets and all(len(read_bundled(name).y) for name in sets)
"""
PROVENANCE = """
import sys
from scbounds.study.report.provenance import commit

assert commit() == sys.argv[1], commit()
"""


def run(*command: str | Path, folder: Path, status: int = 0, **variables: str) -> str:
    """What the command printed. It must end with this status."""
    # Nothing of the checkout, or of a git hook that started this, may reach the new environment.
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "GIT_"))}
    done = subprocess.run(command, cwd=folder, env=kept | variables, capture_output=True, text=True)
    printed = done.stdout + done.stderr
    if done.returncode != status:
        sys.exit(f"{printed}\n{command} ended with status {done.returncode}, not {status}.")
    return printed


def commit_copy(repository: Path) -> str:
    """A repository of the working tree, so that edits count before they are committed."""
    ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, repository / name, ignore=ignored)
    for name in FILES:
        shutil.copy(ROOT / name, repository)
    settings = ("-c", "user.name=check", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Copy the working tree"]):
        run("git", *settings, *step, folder=repository)
    return run("git", "rev-parse", "HEAD", folder=repository).strip()


@contextmanager
def with_snakemake(environment: Path) -> Iterator[None]:
    """Lend our Snakemake, which takes long to install. The new scbounds still comes first."""
    (packages,) = environment.glob("lib/*/site-packages")
    lent = packages / "lent.pth"
    lent.write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    yield
    lent.unlink()


def check_module(repository: Path, commit: str, python: Path) -> None:
    """Another workflow takes ours from a commit, as the catalogue's instructions have it do."""
    folder = repository.with_name("importer")
    folder.mkdir()
    source = f"gitfile({str(repository)!r}, path='workflow/Snakefile', commit={commit!r})"
    (folder / "Snakefile").write_text(
        f"module ours:\n    snakefile: {source}\n    config: config\n\nuse rule * from ours\n"
    )
    planned = run(python, "-m", "snakemake", "--dry-run", "--config", *SMALL, folder=folder)
    assert "results/report.html" in planned, planned


def check_run(scbounds: Path, folder: Path) -> None:
    """The smallest whole run, which must find the reference and name the version."""
    printed = run(
        scbounds, "reproduce", "my run", "--cores", "2", "--config", *SMALL, folder=folder
    )
    assert "its config differs in claims, datasets" in printed, printed
    assert (folder / "my run/results/report.html").exists()
    manifest = json.loads((folder / "my run/results/manifest.json").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (manifest["version"], manifest["commit"]) == (project["version"], None), manifest


def check(folder: Path) -> None:
    repository, scripts = folder / "repository", folder / "env" / "bin"
    commit = commit_copy(repository)
    venv.create(scripts.parent, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", scripts / "python", "--quiet")
    install = (*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt")
    tutorial = (sys.executable, "-m", "pytest", "-q", "tests/cli/test_tutorial.py")

    def use(source: str | Path) -> None:
        print(f"Installing {source}", flush=True)
        run(*install, source, folder=folder)
        run(scripts / "python", "-c", CHECK, repository / "src" / "scbounds", folder=folder)
        run(scripts / "scbounds", "--version", folder=folder)
        refusal = run(scripts / "scbounds", "reproduce", "run", folder=folder, status=2)
        assert 'pip install "scbounds[workflow]"' in refusal, refusal

    use(f"git+{repository.as_uri()}")
    run(scripts / "python", "-c", PROVENANCE, commit, folder=folder)
    with with_snakemake(scripts.parent):
        quick = ("--dry-run", "--configfile", "config/quick.yaml")
        run(scripts / "scbounds", "reproduce", "run", *quick, folder=folder)
        check_module(repository, commit, scripts / "python")
    # The dependencies stay: both routes declare the same ones.
    run(*pip, "uninstall", "--yes", "scbounds", folder=folder)
    run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", repository, folder=folder)
    (wheel,) = folder.glob("dist/*.whl")
    use(wheel)
    # Once is enough, since both routes were seen to install the same files.
    run(*tutorial, folder=ROOT, TUTORIAL_SCRIPTS=str(scripts))
    with with_snakemake(scripts.parent):
        check_run(scripts / "scbounds", folder)
    print("Both ways of installing work.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="scbounds-install-") as name:
        check(Path(name).resolve())
