"""What a certificate trusts imports nothing that it does not, in any way."""

import ast

import grimp
import pytest
from checkout import ROOT

TRUSTED = ("bounds", "utils", "tables", "compression", "model", "guarantees")


@pytest.fixture(scope="module")
def graph():
    # Unlike the layers of `make lint`, this counts imports that are only for type checking.
    return grimp.build_graph("scbounds", cache_dir=None)


@pytest.mark.parametrize("package", TRUSTED)
def test_a_trusted_package_imports_only_trusted_ones(graph, package):
    reached = graph.find_upstream_modules(f"scbounds.{package}", as_package=True)
    assert {module.partition(".")[2].partition(".")[0] for module in reached} <= set(TRUSTED)


def test_nothing_outside_the_model_package_vouches_for_a_model():
    vouching = {
        path.relative_to(ROOT / "src/scbounds").parts[0]
        for path in (ROOT / "src/scbounds").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "_vouched"
    }
    assert vouching == {"model"}


def test_the_auditors_page_names_every_trusted_file():
    page, source = (ROOT / "docs/audit.md").read_text("utf-8"), ROOT / "src/scbounds"
    paths = (path for package in TRUSTED for path in (source / package).iterdir())
    names = {path.name for path in paths if path.name not in ("__init__.py", "__pycache__")}
    assert [name for name in sorted(names) if name not in page] == []
