"""Every page of the manual."""

import pytest
from pages.links import dead_links, pages_in
from pages.search import pages_found


def _pages(manual):
    # The theme's page for a wrong address names its files from a server's root.
    return [page for page in pages_in(manual) if page.name != "404.html"]


def test_every_page_is_whole_in_every_view(browser, manual):
    found = [fault for page in _pages(manual) for fault in browser.faults(page)]
    assert not found, "\n".join(found)


def test_no_link_is_dead(manual):
    found = [fault for page in _pages(manual) for fault in dead_links(page, manual)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("flag", ["--group", "--max-miss-rate"])
def test_the_search_finds_a_flag(browser, manual, flag):
    assert "cli.html" in pages_found(browser, manual, flag)
