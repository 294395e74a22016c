"""Hold a workflow that was read from elsewhere, such as a git commit, to the installed package.

Its jobs run the installed code, so without this check a pinned commit would pin only the rules.
"""

import sys
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.sourcecache import LocalGitFile

from scbounds.study.keys import SUFFIXES
from scbounds.utils.workflow_folder import PACKAGE, ROOT


def check_same_source(source: Any, cache: Any) -> None:
    """Stop unless `source`, Snakemake's name for the Snakefile's folder, has this package."""
    if isinstance(source, LocalGitFile):
        # Snakemake names the top of a repository "", and git refuses the paths that it joins to it.
        source = LocalGitFile(source.repo_path, source.path or ".", ref=source.ref)
    rules = [ROOT / "Snakefile", ROOT / "config/config.yaml", *ROOT.glob("workflow/rules/*.smk")]
    files = {path.relative_to(ROOT).as_posix(): path for path in rules}
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        generated = {"__pycache__", "packaged"} & {*inside.parts} or path.name.startswith(".")
        if path.suffix in SUFFIXES and not generated:
            files[f"src/scbounds/{inside.as_posix()}"] = path
    for name, path in files.items():
        try:
            with cache.open(source.join(name), "rb") as file:
                same = file.read().strip() == path.read_bytes().strip()
        except WorkflowError:
            same = False
        if not same:
            sys.exit(
                f"The workflow that was read is not that of the scbounds in {PACKAGE}: {name} "
                "differs or cannot be read. Install the commit that the module names, as in: "
                'pip install --force-reinstall "scbounds[workflow] @ git+URL@COMMIT"'
            )
