"""Every page of the workflow's report."""

from pages.enlarge import idle_offers
from pages.links import dead_links, pages_in


def test_every_page_is_whole_in_every_view(browser, report):
    found = [fault for page in pages_in(report) for fault in browser.faults(page)]
    assert not found, "\n".join(found)


def test_no_link_is_dead(report):
    found = [fault for page in pages_in(report) for fault in dead_links(page, report)]
    assert not found, "\n".join(found)


def test_a_tap_enlarges_each_figure_that_says_so(browser, report):
    found = [fault for page in pages_in(report) for fault in idle_offers(browser, page)]
    assert not found, "\n".join(found)
