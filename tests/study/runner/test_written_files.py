from pathlib import Path

import pytest

from scbounds.study.runner.written_files import WrittenFiles


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return WrittenFiles(tmp_path)


def write(*files):
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()


def test_only_what_an_earlier_config_made_is_removed(written):
    old, kept = Path("results/evaluations/sonar/bounds.csv"), Path("results/data/glass.csv")
    others = [Path("results/originals/sonar"), Path("results/data/../../thesis.tex")]
    users = Path("results/figures/mine.png")
    written.reserve([old, *others])
    written.reserve([kept])
    write(old, kept, *others, users)
    written.remove_leftovers(keep={kept})
    assert not old.parent.exists()
    assert all(file.exists() for file in (kept, *others, users))


@pytest.mark.parametrize("name", ["results/report.html", "results/figures/gaps.png"])
def test_a_name_that_a_run_did_not_use_may_become_the_users(written, name):
    ours, users = Path("results/data/glass.csv"), Path(name)
    written.reserve([ours, users])
    write(ours)
    written.settle()
    write(users)
    with pytest.raises(SystemExit, match=f"these files:\n  {name}\nIt would replace"):
        written.reserve([ours, users])
    written.remove_leftovers(keep=[])
    assert (ours.exists(), users.exists()) == (False, True)
