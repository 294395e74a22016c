import subprocess
import sys

import pytest

from scbounds.learners.registry import RECIPES
from scbounds.pipeline import fingerprint
from scbounds.pipeline.fingerprint import imported, step_code

TRAIN = """
import sys, numpy as np, scbounds.pipeline.steps.train
from scbounds.learners.registry import RECIPES
from scbounds.experiments.training import train
X, y = np.random.default_rng(0).random((40, 2)), np.resize(np.int8([-1, 1]), 40)
for name in {names}:
    assert train(RECIPES[name], X, y, members=2, seed=0, pilot_size=5)["status"] == "ok"
print(*(n for n, m in sys.modules.items() if n[:9] == "scbounds." and not hasattr(m, "__path__")))
"""
# Each line of input is a program, run in a fork that has the libraries but none of this package.
FORKS = """
import ast, os, sys, numba, pandas, sklearn.preprocessing, sklearn.svm
for line in sys.stdin:
    if not os.fork():
        exec(ast.literal_eval(line))
        sys.stdout.flush()
        os._exit(0)
    assert not os.wait()[1]
"""
FAMILIES = {
    family: [name for name, recipe in RECIPES.items() if recipe.family == family]
    for family in sorted({recipe.family for recipe in RECIPES.values()})
}


@pytest.fixture(scope="module")
def loaded_by():
    programs = "\n".join(repr(TRAIN.format(names=names)) for names in FAMILIES.values())
    output = subprocess.check_output([sys.executable, "-c", FORKS], input=programs, text=True)
    return dict(zip(FAMILIES, output.splitlines(), strict=True))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_hash_of_a_training_job_covers_the_modules_that_it_loads(family, loaded_by):
    names, loaded = FAMILIES[family], set(loaded_by[family].split())
    assert "scbounds.experiments.training" in loaded
    modules = [module for name in names for module in RECIPES[name].modules]
    hashed = imported("scbounds.pipeline.steps.train", "scbounds.learners.pilot", *modules)
    # Importing one module of scbounds.bounds loads the rest, which training then does not call.
    assert {name for name in loaded - hashed if not name.startswith("scbounds.bounds.")} == set()
    assert "scbounds.bounds.evidence" in hashed


def test_evaluation_reruns_for_a_scheme_that_it_loads_by_name_or_a_new_version(monkeypatch):
    before, digest = step_code("evaluate"), fingerprint._digest
    monkeypatch.setattr(fingerprint, "_digest", lambda p: b"" if p.stem == "svc" else digest(p))
    edited = step_code("evaluate")
    monkeypatch.setattr(fingerprint, "_versions", lambda: b"newer")
    assert len({before, edited, step_code("evaluate")}) == 3
