"""The auditor's page names all that a certificate trusts, and nothing gets around the kernel."""

import ast
import re

import grimp
import pytest
from checkout import ROOT

SOURCE = ROOT / "src/scbounds"
KERNEL = ("bounds", "core", "guarantees")
NAMED = set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", (ROOT / "docs/audit.md").read_text("utf-8")))
NAMED.remove("src/scbounds/")


@pytest.fixture(scope="module")
def graph():
    # Unlike the layers of `make lint`, this counts imports that are only for type checking.
    return grimp.build_graph("scbounds", cache_dir=None)


def is_named(path):
    name = path.relative_to(SOURCE).as_posix()
    return name in NAMED or (name.count("/") > 1 and f"{name.rpartition('/')[0]}/" in NAMED)


def test_the_page_names_every_file_that_the_kernel_is_or_imports(graph):
    modules = set()
    for package in KERNEL:
        modules |= graph.find_descendants(f"scbounds.{package}")
        modules |= graph.find_upstream_modules(f"scbounds.{package}", as_package=True)
    assert {module.split(".")[1] for module in modules} == {*KERNEL, "tables", "utils"}
    paths = (SOURCE.parent / f"{module.replace('.', '/')}.py" for module in sorted(modules))
    assert [path for path in paths if path.exists() and not is_named(path)] == []


def test_the_page_names_every_scheme_and_what_it_takes_from_other_learners(graph):
    paths = [
        path
        for path in SOURCE.glob("learners/*/*.py")
        if re.search(r"^class \w+\((Random)?Scheme\)", path.read_text("utf-8"), re.MULTILINE)
    ]
    assert len(paths) >= 10
    for path in paths:
        module = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
        imported = graph.find_modules_directly_imported_by(module) - {"scbounds.plugin"}
        used = [SOURCE.parent / f"{name.replace('.', '/')}.py" for name in imported]
        assert [each for each in (path, *used) if not is_named(each)] == []


def test_every_file_that_the_page_names_exists():
    assert [name for name in NAMED if not (SOURCE / name).exists()] == []


def test_only_the_kernel_gives_a_model_its_counter():
    def sets_a_counter(node):
        is_setter = isinstance(node, ast.Call) and "setattr" in ast.unparse(node.func)
        return is_setter and re.search("'(counter|is_fitted_here)'", ast.unparse(node))

    found = {
        path.relative_to(SOURCE).as_posix()
        for path in SOURCE.rglob("*.py")
        if any(map(sets_a_counter, ast.walk(ast.parse(path.read_text("utf-8")))))
    }
    assert found == {"core/model.py", "core/pilot.py"}
