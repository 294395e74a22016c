import doctest
import re
from pathlib import Path

import pytest

from scbounds.learners.registry import LEARNERS
from scbounds.study.claims import CLAIMS

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "config/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["README.md", "docs/library.md", "docs/concepts.md"])
def test_the_examples_run(name):
    failed, tried = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("page", "names"), [("library", LEARNERS), ("results", CLAIMS)])
def test_every_name_that_the_config_takes_is_documented(page, names):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []
