import subprocess
import sys
from pathlib import Path

import pytest
from pages.browser import DRIVERS, Browser
from pages.model_pages import write_pages

ROOT = Path(__file__).parents[2]


def pytest_addoption(parser):
    parser.addoption(
        "--report-folder", type=Path, help="Test the report in this folder, and draw none."
    )


@pytest.fixture(scope="session", params=DRIVERS)
def browser(request):
    started = Browser(request.param)
    yield started
    started.driver.quit()


def _module(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=True)


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    write_pages(folder)
    return folder


@pytest.fixture(scope="session")
def report(request, tmp_path_factory):
    if drawn := request.config.getoption("--report-folder"):
        return drawn.resolve()
    folder = tmp_path_factory.mktemp("report") / "redrawn"
    inputs = ["--reference", "results/reference", "--config", "config/config.yaml"]
    _module("scbounds.study", "reference.redraw", *inputs, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def manual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    _module("mkdocs", "build", "--strict", "--site-dir", folder)
    return folder
