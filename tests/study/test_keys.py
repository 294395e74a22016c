import re

import pytest
from checkout import copy_checkout

from scbounds.learners.registry import LEARNERS
from scbounds.study import keys
from scbounds.study.config.user_code import is_known
from scbounds.study.keys import BY_NAME, PACKAGE, Code

FIT = "scbounds.study.fits.training"
ADDED = "\nEDITED = True\n"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("copy")) / "src/scbounds"


@pytest.fixture
def edit(copy, monkeypatch):
    """Replace the first match of a pattern in a copy of the package, until the test ends."""
    monkeypatch.setattr(keys, "PACKAGE", copy)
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
        if not text:
            path.unlink()


def hashes():
    code = Code()
    found = {name: code.key([FIT, *LEARNERS[name].modules], None) for name in ("scm", "rce")}
    return found | step_keys(code, "training", "studies", "figures", "report")


def step_keys(code, *steps):
    return {s: code.key([f"scbounds.study.steps.{s}"], None, every_learner=True) for s in steps}


@pytest.mark.parametrize(
    ("file", "pattern", "text", "changed"),
    [
        ("learners/scm/estimator.py", '"""', '"""Reworded. ', ""),
        ("learners/scm/estimator.py", r"\Z", "\n# A comment.\n", ""),
        ("core/stray.py", r"\Z", ADDED, ""),
        ("study/claims/notes.txt", r"\Z", ADDED, ""),
        ("study/figures/style.py", r"\Z", ADDED, "figures"),
        ("study/report/templates/parts.html", r"\Z", ADDED, "report"),
        ("learners/registry.toml", 'label = "', 'label = "An ', "figures report"),
        ("study/claim_text.toml", 'caption = "', 'caption = "An ', "figures report"),
        ("study/claims/occam.py", r"\Z", ADDED, "studies"),
        (
            "learners/registry.toml",
            "max_rules = 2",
            "max_rules = 3",
            "training studies figures report",
        ),
        ("learners/rce/search.py", r"\Z", ADDED, "rce training studies figures report"),
        ("learners/rce/new.py", r"\Z", ADDED, "rce training studies figures report"),
        ("learners/scm/search.py", r"\Z", ADDED, "scm training studies figures report"),
        ("learners/menu/svm.py", r"\Z", ADDED, "training studies figures report"),
        # A learner reaches this one only through a name that `plugin.py` imports on first use.
        ("learners/base/vote_weights.py", r"\Z", ADDED, "scm rce training studies figures report"),
        ("core/counts.py", r"\Z", ADDED, "scm rce training studies figures report"),
    ],
)
def test_an_edit_changes_the_hash_of_just_what_can_import_it(edit, file, pattern, text, changed):
    before = hashes()
    edit(file, pattern, text)
    assert [name for name, found in hashes().items() if found != before[name]] == changed.split()


def test_an_edit_after_the_hash_was_taken_is_noticed(edit):
    code = Code()
    code.key(LEARNERS["scm"].modules, None)
    edit("learners/scm/search.py", '"""', '"""Reworded. ')
    edit("learners/scm/estimator.py", r"\Z", ADDED)
    assert code.edited() == ["learners/scm/estimator.py"]


def test_every_import_by_name_is_accounted_for():
    modules = [name for name, loads in BY_NAME.items() if loads.endswith(".py")]
    others = {
        "__init__.py",
        "learners/registry.py",
        "study/__main__.py",
        # It loads only what its own import statements name.
        "plugin.py",
        # What these load is among the modules that the learner's entry names.
        "study/config/additions.py",
        "study/config/user_code.py",
        "study/fits/training.py",
    }
    hidden = re.compile(
        r"import_module\(|resolve_name\(|attach_stub\(|__import__\(|^\s*from \.", re.MULTILINE
    )
    found = (path for path in PACKAGE.rglob("*.py") if hidden.search(path.read_text()))
    assert {path.relative_to(PACKAGE).as_posix() for path in found} == {*others, *modules}


def test_another_version_of_a_numerical_library_changes_the_hash(monkeypatch):
    before = Code().key([], None)
    monkeypatch.setattr(keys.metadata, "version", lambda package: "99")
    assert Code().key([], None) != before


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
def test_only_code_whose_inputs_are_all_known_is_reused(reference, reused):
    assert is_known(reference) == reused


def test_a_public_name_may_be_any_learner():
    code = Code()
    assert {*code.files(LEARNERS["rce"].modules)} <= {*code.files(["scbounds.RCENetwork"])}


def test_every_table_and_template_of_the_study_counts_for_some_step():
    steps = [f"scbounds.study.steps.{path.stem}" for path in PACKAGE.glob("study/steps/*.py")]
    found = [*PACKAGE.rglob("*.toml"), *PACKAGE.glob("study/**/*.html")]
    counted = Code().files(steps, every_learner=True)
    assert {path.relative_to(PACKAGE).as_posix() for path in found} <= {*counted}
