import pytest
from study.datasets.local_server import local_server
from study.datasets.toy import FILES, TOY

from scbounds.study.datasets.catalogue import CATALOGUE


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with local_server() as running:
        yield running


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setitem(CATALOGUE, "toy", TOY)


@pytest.fixture
def originals(tmp_path, toy):
    folder = tmp_path / "my originals"
    folder.mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder
