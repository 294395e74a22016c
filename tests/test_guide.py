"""Follows docs/adding_a_learner.md to the end, in a copy of the package."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from checkout import ROOT, copy_checkout
from patient_tables import patients, write

PAGE = (ROOT / "docs/adding_a_learner.md").read_text("utf-8")


@pytest.mark.slow
def test_the_guides_learner_and_bound_work_everywhere(tmp_path):
    folder = copy_checkout(tmp_path, "tests", "docs")
    for name, code in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', PAGE, re.DOTALL):
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(code)
    write(folder / "table.csv", patients())
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))
    variables = os.environ | {"PATH": path, "PYTHONPATH": str(folder / "src")}
    variables["PYTEST_ADDOPTS"] = "--verbose"
    done = subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(
        r"theorem7.*learner pair.*Verified.* [2-9]\d passed.*square_root", done.stdout, re.DOTALL
    )
    assert done.stdout.count("[centroids] PASSED") >= 4
