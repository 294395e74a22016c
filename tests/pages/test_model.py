"""The page of one model."""

import pytest
from pages.browser import PAPERS
from pages.enlarge import idle_offers
from pages.links import dead_links
from pages.model_pages import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_the_page_is_whole_in_every_view(browser, models, name):
    page = models / f"{name}.html"
    assert [*browser.faults(page), *dead_links(page, models), *idle_offers(browser, page)] == []
    browser.show("phone")
    assert browser.run("reach") == []


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("name", ["default", "rules", "target", "thirty_columns"])
def test_a_simple_model_prints_on_one_sheet(browser, models, name, paper):
    assert browser.sheets(models / f"{name}.html", paper) == 1
