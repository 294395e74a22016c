import pytest
from patient_tables import command_line, patients, write


@pytest.fixture
def scbounds(capsys, tmp_path, monkeypatch):
    """Runs the command line in a folder that holds table.csv."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "table.csv", patients())
    return command_line(capsys)


@pytest.fixture
def fit(scbounds, tmp_path):
    """Fits model.json to table.csv, which `rows` replace."""

    def run(*flags, rows=None):
        if rows:
            write(tmp_path / "table.csv", rows)
        usual = {"--label": "outcome", "--out": "model.json", "--seed": 1}
        common = [word for pair in usual.items() if pair[0] not in flags for word in pair]
        return scbounds("fit", "table.csv", *common, *flags)

    return run
