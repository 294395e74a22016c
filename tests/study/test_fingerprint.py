import re

import pytest
from checkout import copy_checkout

from scbounds.learners.registry import RECIPES
from scbounds.study import fingerprint
from scbounds.study.fingerprint import BY_NAME, PACKAGE, Code

ADDED = "\nEDITED = True\n"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("copy")) / "src/scbounds"


@pytest.fixture
def edit(copy, monkeypatch):
    """Replace the first match of a pattern in a copy of the package, until the test ends."""
    monkeypatch.setattr(fingerprint, "PACKAGE", copy)
    before = {}

    def replace(file, pattern, text):
        path = copy / file
        before[path] = path.read_text() if path.exists() else ""
        edited, count = re.subn(pattern, text, before[path], count=1)
        assert count
        path.write_text(edited)

    yield replace
    for path, text in before.items():
        path.write_text(text)


def hashes():
    code = Code()
    found = {name: code.of_modules(RECIPES[name].modules) for name in ("scm", "rce")}
    return found | {step: code.of_step(step) for step in ("training", "studies", "figures")}


@pytest.mark.parametrize(
    ("file", "pattern", "text", "changed"),
    [
        ("learners/scm.py", '"""', '"""Reworded. ', ""),
        ("learners/scm.py", r"\Z", "\n# A comment.\n", ""),
        ("search/stray.py", r"\Z", ADDED, ""),
        ("study/claims/notes.txt", r"\Z", ADDED, ""),
        ("study/figures/style.py", r"\Z", ADDED, "figures"),
        ("study/report/templates/parts.html", r"\Z", ADDED, "figures"),
        ("learners/registry.toml", 'label = "', 'label = "An ', "figures"),
        ("study/claims/text.toml", 'caption = "', 'caption = "An ', "figures"),
        ("study/claims/occam.py", r"\Z", ADDED, "studies"),
        ("learners/registry.toml", "max_rules = 2", "max_rules = 3", "training studies figures"),
        ("search/rce_loops.py", r"\Z", ADDED, "rce training studies figures"),
        ("compression/listed.py", r"\Z", ADDED, "scm rce training studies figures"),
    ],
)
def test_an_edit_changes_the_hash_of_just_what_can_import_it(edit, file, pattern, text, changed):
    before = hashes()
    edit(file, pattern, text)
    assert [name for name, found in hashes().items() if found != before[name]] == changed.split()


def test_an_edit_after_the_hash_was_taken_is_noticed(edit, copy):
    code = Code()
    code.of_modules(["scbounds.learners.scm"])
    edit("search/scm.py", '"""', '"""Reworded. ')
    edit("learners/scm.py", r"\Z", ADDED)
    assert code.edited() == [copy / "learners/scm.py"]


def test_every_import_by_name_is_accounted_for():
    # A scheme is looked up under the name of a class that its learner has imported already.
    others = {"__init__.py", "study/__main__.py", "compression/schemes/__init__.py"}
    hidden = re.compile(r"import_module\(|__import__\(|^\s*from \.", re.MULTILINE)
    found = (path for path in PACKAGE.rglob("*.py") if hidden.search(path.read_text()))
    assert {path.relative_to(PACKAGE).as_posix() for path in found} == {*BY_NAME, *others}


def test_another_version_of_a_numerical_library_changes_the_hash(monkeypatch):
    before = Code().of_modules([])
    monkeypatch.setattr(fingerprint.metadata, "version", lambda package: "99")
    assert Code().of_modules([]) != before


@pytest.mark.parametrize(
    ("reference", "reused"),
    [
        ("sklearn.svm.SVC", True),
        ("scbounds:RCENetwork", True),
        ("mine.py:make", False),
        ("sklearn.py:make", False),
        ("sklearn_extras.make", False),
    ],
)
def test_only_code_whose_inputs_are_all_known_keeps_its_hash(reference, reused):
    first, second = (Code().of_config(["sklearn.svm.SVC", reference]) for _ in range(2))
    assert (first == second) == reused


@pytest.mark.parametrize("table", sorted(PACKAGE.rglob("*.toml")), ids=lambda path: path.name)
def test_every_table_of_the_package_counts_for_some_step(edit, table):
    before = [Code().of_step(step) for step in ("data", "published", "studies", "figures")]
    edit(table.relative_to(PACKAGE), r"\Z", ADDED.lower())
    assert [Code().of_step(step) for step in ("data", "published", "studies", "figures")] != before
