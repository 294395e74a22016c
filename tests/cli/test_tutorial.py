"""Runs docs/tutorial.md. tools/check_install.py also points it at a fresh installation."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"


def steps():
    """Each command with the output that the page shows, in which ... stands for anything."""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        if language == "python":
            yield f"python - <<'END'\n{block}END", "..."
        elif language == "console":
            for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                yield tuple(step.split("\n", 1))


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(tmp_path):
    scripts = os.environ.get("TUTORIAL_SCRIPTS", str(Path(sys.executable).parent))
    variables = os.environ | {"PATH": scripts + os.pathsep + os.environ["PATH"]}
    listed = list(steps())
    assert any(command.startswith("scbounds verify") for command, _ in listed)
    for command, shown in listed:
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=variables, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, done.stdout, flags), done.stdout
        fails = shown.startswith(("...Not verified", "These rows contradict"))
        assert done.returncode == (2 if shown.startswith("scbounds: ") else fails), done.stdout
