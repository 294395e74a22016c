"""`scbounds reproduce`, the other ways in, and a run that stops early.

tools/check_install.py does the same from a wheel and from a git URL.
"""

import subprocess
import sys

import pytest
from checkout import ROOT

from scbounds import load_run

pytestmark = pytest.mark.slow
SMALL = ["datasets=[glass,sonar]", "learners=[scm]", "splits=2", "claims=[]", "published=none"]


def python(folder, *arguments, status=0):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def reproduce(folder, *options, status=0):
    return python(folder, "scbounds", "reproduce", *options, status=status)


@pytest.mark.parametrize(
    ("options", "message"),
    [(["run", "--directory=other"], "Leave out --directory"), (["--cores", "2"], "--cores")],
)
def test_the_folder_is_named_once_and_first(tmp_path, options, message):
    assert message in reproduce(tmp_path, *options, status=2)
    assert not any(tmp_path.iterdir())


def test_a_users_config_comes_before_the_packages_of_that_name(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/quick.yaml").write_text("splitz: 2")
    assert "splitz" in reproduce(tmp_path, "run", "-n", "--configfile=config/quick.yaml", status=1)


def test_a_workflow_from_elsewhere_must_be_that_of_the_package(tmp_path):
    (tmp_path / "workflow").symlink_to(ROOT / "workflow")
    (tmp_path / "Snakefile").write_text((ROOT / "Snakefile").read_text() + "\nedited = True\n")
    assert "Snakefile differs" in python(tmp_path, "snakemake", "-n", status=1)


@pytest.mark.long
def test_the_catalogues_snakefile_plans_the_whole_run(tmp_path):
    options = ["-n", "--snakefile", ROOT / "workflow/Snakefile", "--config", *SMALL]
    assert "results/report.html" in python(tmp_path, "snakemake", *options)


def test_a_stopped_run_opens_with_the_fits_that_it_got_to(tmp_path):
    reproduce(tmp_path, "run", "results/fits/glass.json", "--cores", 2, "--config", *SMALL)
    run = load_run(tmp_path / "run")
    assert (run.finished, run.config["splits"], run.tables) == (False, 2, {})
    assert run.fit("glass", 1, "scm").evidence.m == 107
    with pytest.raises(ValueError, match="stopped before it had fitted sonar"):
        run.fit("sonar", 0, "scm")
    with pytest.raises(ValueError, match="stopped before it had made its tables"):
        run.compare({"SCM": ("scm", "binomial_tail")})
    # Only the splits' key changes here, so the list of fits is out of date through its input.
    again = ["results/data/glass.csv", "--cores", 2, "--config", *SMALL, "train_share=0.6"]
    reproduce(tmp_path, "run", *again)
    with pytest.raises(ValueError, match="stopped before it had fitted glass"):
        load_run(tmp_path / "run").fit("glass", 0, "scm")


@pytest.mark.long
def test_a_stopped_run_is_not_mixed_with_the_finished_one_before_it(tmp_path):
    def after(target, delta):
        reproduce(tmp_path, ".", target, "--cores", 2, "--config", *SMALL, f"delta={delta}")
        return load_run(tmp_path)

    first = after("all", 0.05)
    untouched = after("data", 0.01)
    assert (untouched.finished, untouched.config) == (True, first.config)
    stopped = after("results/tables/bounds.csv", 0.01)
    assert (stopped.finished, stopped.config["delta"]) == (False, 0.01)
    assert stopped.tables["bounds"].upper.mean() > first.tables["bounds"].upper.mean()
    assert stopped.fit("sonar", 0, "scm").evidence.m == 104
