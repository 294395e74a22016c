import shutil

import pytest

from scbounds.pipeline import fingerprint
from scbounds.pipeline.fingerprint import code_of


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = shutil.copytree(
        fingerprint.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(fingerprint, "PACKAGE", copy)
    return copy


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("learners/registry.toml", [True, True]),
        ("search/new_file.py", [True, True]),
        ("report/style.py", [False, True]),
        ("search/__pycache__/x.pyc", [False, False]),
    ],
)
def test_the_hash_covers_every_file_however_it_is_imported(package, file, changed):
    before = code_of(fitting_only=True), code_of()
    (package / file).parent.mkdir(exist_ok=True)
    (package / file).write_text("# Edited.")
    assert [code_of(fitting_only=True) != before[0], code_of() != before[1]] == changed


def test_another_version_of_a_numerical_library_changes_the_hash(monkeypatch):
    before = code_of(fitting_only=True)
    monkeypatch.setattr(fingerprint, "version", lambda package: "99")
    assert code_of(fitting_only=True) != before
