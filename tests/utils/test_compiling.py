"""Compiled loops under concurrent jobs, damaged files and folders that cannot be written."""

import errno
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from scbounds.utils import compiled, loop_cache

HEADER = "from scbounds.utils.compiled import compiled\n"
INNER = HEADER + "@compiled\ndef add(x):\n    return x + 1\n"
OUTER = HEADER + "from toy_inner import add\n@compiled\ndef twice(x):\n    return 2 * add(x)\n"
# Waits until all have loaded, and then uses two signatures, in the order given.
JOB = """
import sys
from toy_inner import add
print(flush=True)
sys.stdin.read()
print(*sorted(add(eval(x)) for x in sys.argv[1:]), len(add.stats.cache_misses))
"""
HOLD = """
import fcntl, sys
fcntl.lockf(file := open(sys.argv[1], "ab"), fcntl.LOCK_EX)
print(flush=True)
sys.stdin.read()
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "toy_inner.py").write_text(INNER)
    (tmp_path / "toy_outer.py").write_text(OUTER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path


def imported_anew():
    for name in ("toy_inner", "toy_outer"):
        sys.modules.pop(name, None)
    return importlib.import_module("toy_outer")


def use(name="add"):
    """The loop's value at 1, and whether it came from the cache."""
    loop = getattr(imported_anew(), name)
    return loop(1), bool(loop.stats.cache_hits)


def test_a_loop_is_compiled_once(folder):
    assert [use(), use()] == [(2, False), (2, True)]


def test_a_cache_that_was_deleted_after_the_import_is_made_again(folder, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(folder / "caches"))
    loop = imported_anew().add
    shutil.rmtree(folder / "caches")
    assert [loop(1), use()] == [2, (2, True)]


@pytest.mark.slow
def test_concurrent_jobs_compile_each_signature_once_between_them(folder):
    source = str(Path(compiled.__file__).parents[2])
    variables = os.environ | {"PYTHONPATH": source}
    jobs = [
        subprocess.Popen([sys.executable, "-c", JOB, *order], cwd=folder, env=variables, **PIPES)
        for order in [("1", "2.5"), ("2.5", "1"), ("1", "2.5")]
    ]
    for job in jobs:
        job.stdout.readline()
    for job in jobs:
        job.stdin.close()
    answers = []
    for job in jobs:
        with job:
            answers.append(job.stdout.read().split())
    assert [answer[:2] for answer in answers] == [["2", "3.5"]] * 3
    assert sum(int(answer[2]) for answer in answers) == 2


def test_a_suspended_job_does_not_hold_up_the_others(folder, monkeypatch):
    use()
    monkeypatch.setattr(loop_cache, "PATIENCE", 0.1)
    (lock,) = folder.glob("__pycache__/*.lock")
    with subprocess.Popen([sys.executable, "-c", HOLD, lock], **PIPES) as holder:
        holder.stdout.readline()
        assert use() == (2, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:900] + bytes([content[900] ^ 1]) + content[901:],
    ],
    ids=["empty", "half written", "one bit"],
)
def test_a_damaged_entry_is_replaced(folder, damage):
    use()
    (entry,) = folder.glob("__pycache__/*.loop")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [use(), use()] == [(2, False), (2, True)]


def test_code_for_other_types_is_never_taken(folder):
    imported_anew().add(0.5)
    (for_floats,) = folder.glob("__pycache__/*.loop")
    use()
    (for_integers,) = set(folder.glob("__pycache__/*.loop")) - {for_floats}
    for_floats.replace(for_integers)
    assert use() == (2, False)


def test_unlike_processors_keep_an_entry_each(folder, monkeypatch):
    use()
    codegen = imported_anew().add.targetctx.codegen()
    with monkeypatch.context() as other:
        other.setattr(codegen, "magic_tuple", lambda: ("another", "processor"))
        assert use() == (2, False)
    assert use() == (2, True)


def test_editing_a_called_loop_in_another_file_recompiles_the_caller(folder):
    assert [use("twice"), use("twice")] == [(4, False), (4, True)]
    (folder / "toy_inner.py").write_text(INNER.replace("+ 1", "+ 10"))
    assert use("twice") == (22, False)


# Root ignores permissions. A file in a folder's place stops every user from writing there.
def test_a_read_only_install_caches_in_the_users_folder(folder):
    (folder / "__pycache__").touch()
    assert [use(), use()] == [(2, False), (2, True)]
    assert list((folder / "home").rglob("*.loop"))


def test_with_no_writable_folder_each_process_compiles(folder):
    (folder / "__pycache__").touch()
    (folder / "home").touch()
    assert [use(), use()] == [(2, False), (2, False)]


def test_a_full_disk_costs_only_the_cache(folder, monkeypatch):
    def fill(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    assert use() == (2, False)
    assert [path.suffix for path in folder.glob("__pycache__/*")] == [".lock"]


def test_a_numba_whose_internals_have_moved_costs_only_the_cache(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "scbounds.utils.loop_cache", None)
    assert [use(), use()] == [(2, False), (2, False)]
