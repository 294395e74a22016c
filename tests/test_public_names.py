"""Every public name loads, and its docstring describes each argument."""

import doctest
import inspect
import re
import subprocess
import sys

import pytest
import yaml
from checkout import ROOT

import scbounds
from scbounds import bounds

NAMES = {name: getattr(home, name) for home in (scbounds, bounds) for name in home.__all__}
del NAMES["bounds"]
(HANDLER,) = yaml.safe_load((ROOT / "mkdocs.yml").read_text())["plugins"][1].values()
HIDDEN = "|".join(each[1:] for each in HANDLER["handlers"]["python"]["options"]["filters"])
METHODS = {
    method.__qualname__: method
    for owner in NAMES.values()
    if inspect.isclass(owner)
    for name, method in inspect.getmembers(owner, inspect.isroutine)
    if not re.match(HIDDEN, name)
    and str(getattr(method, "__module__", "")).startswith("scbounds")
    and method.__doc__
}
DOCUMENTED = {n: thing for n, thing in (NAMES | METHODS).items() if n != "GuaranteeWarning"}


@pytest.mark.parametrize("thing", DOCUMENTED.values(), ids=DOCUMENTED)
def test_each_argument_is_described_with_its_default(thing):
    text, signature = inspect.getdoc(thing), inspect.signature(thing)
    entries = re.findall(r"^\**(\w[\w, ]*) : (.*)\n    \S", text, re.MULTILINE)
    described = {name: kind for names, kind in entries for name in names.split(", ")}
    is_result = "Parameters" not in text and inspect.isclass(thing)
    inherited = inspect.getdoc(bounds.Bound) if is_result else ""
    for name, argument in signature.parameters.items():
        assert name == "self" or name in described or name in inherited
        if argument.default is not argument.empty and not is_result:
            default = repr(argument.default).replace("'", '"')
            assert f"default={'1 / 3' if default == repr(1 / 3) else default}" in described[name]
    if inspect.isroutine(thing) and signature.return_annotation is not None:
        assert "Returns\n-------" in text


def test_the_bounds_come_with_a_bare_import_and_without_scikit_learn():
    code = "import sys, scbounds; scbounds.bounds.theorem3; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("name", NAMES)
def test_each_example_runs_as_it_is_pasted(name):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for example in doctest.DocTestFinder().find(NAMES[name], name, globs={}):
        assert runner.run(example).failed == 0
