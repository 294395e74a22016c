"""Each check fails on a small page that is broken on purpose, and passes a sound one."""

import subprocess
import sys

import pytest
from pages.browser import PAPERS
from pages.enlarge import idle_offers
from pages.links import dead_links
from pages.search import pages_found

WORD = "m" * 60
PLOT = '<svg width="200" height="100">{}</svg>'
LABEL = '<text x="{}" y="50">a label</text>'
WIDE_TABLE = f'<div style="overflow-x: auto"><table><tr><td>{WORD}<td>last</table></div>'
SOUND = f"""
<h1 id="top">A title</h1><p>Some <b>words</b>, and <a href="#top">a link</a>.</p>
{PLOT.format(LABEL.format(10) + LABEL.format(100))}
<p><math><mfrac><mi>a</mi><mi>b</mi></mfrac></math> is <code>$\\frac{{a}}{{b}}$</code>.</p>
"""
# Each page's body, and the start of a fault that must be found.
BROKEN = {
    "wide_box": ('<div style="width: 1400px; height: 9px"></div>', "desktop: overflow"),
    "long_word": (f"<p>{WORD}</p>", "phone: overflow"),
    "hidden_end": (f'<p style="overflow: hidden">{WORD}</p>', "phone: cut off"),
    "text_on_text": ('<p>one</p><p style="margin-top: -32px">two</p>', "desktop: overlap"),
    "text_on_plot": (
        f'<div style="display: flex"><p style="width: 40px">{WORD[:9]}</p>{PLOT.format("")}</div>',
        "desktop: overlap",
    ),
    "plot_on_plot": (
        f'{PLOT.format("")}<div style="margin-top: -50px">{PLOT.format("")}</div>',
        "desktop: overlap",
    ),
    "label_on_label": (PLOT.format(LABEL.format(10) + LABEL.format(20)), "desktop: overlap"),
    "label_off_plot": (PLOT.format(LABEL.format(180)), "desktop: cut off"),
    "folded": (f"<details><summary>More</summary>{WORD}</details>", "phone: overflow"),
    "hidden_part": (
        f'<style>.page:not(:target) {{ display: none }}</style><p class="page" id="b">{WORD}</p>',
        "#b phone: overflow",
    ),
    "wide_in_print": ("<style>@media print { p { width: 900px } }</style><p>a", "print: overflow"),
    "scrolls_in_print": (WIDE_TABLE, "print: cut off"),
    "image": ('<img src="gone.png">', "dead image"),
    "dollars": ("<p>$x^2$</p>", "raw formula"),
    "unknown_command": ("<math><mi>\\foo</mi></math>", "raw formula"),
    "formula_error": ("<math><merror><mi>x</mi></merror></math>", "broken formula"),
    # A browser sets a fraction of three parts in one line.
    "flat_fraction": (f"<math><mfrac>{'<mi>a</mi>' * 3}</mfrac></math>", "broken formula"),
}


@pytest.fixture
def page_of(tmp_path):
    def write(body, name="page.html"):
        (tmp_path / name).write_text(f"<!DOCTYPE html><meta charset=utf-8><body>{body}")
        return tmp_path / name

    return write


def test_a_sound_page_has_no_fault(browser, page_of, tmp_path):
    page = page_of(SOUND)
    assert [*browser.faults(page), *dead_links(page, tmp_path), *idle_offers(browser, page)] == []


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_page_is_found_out(browser, page_of, name):
    body, fault = BROKEN[name]
    if fault.startswith("print") and not browser.emulates_print:
        pytest.skip("This browser cannot lay out a window as for print.")
    found = browser.faults(page_of(body))
    assert any(each.startswith(f"page.html {fault}") for each in found), found


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ('<a href="gone.html">a</a>', "dead link: gone.html"),
        ('<a href="#gone">a</a>', "dead anchor: #gone"),
        ('<a href="other.html#gone">a</a>', "dead anchor: other.html#gone"),
        ('<a href="#b" id="b">a</a><p id="b">', "ambiguous anchor: #b"),
        ('<script src="gone.js"></script>', "dead link: gone.js"),
        ('<img src="http://127.0.0.1/a.png">', "loads from another site: http://127.0.0.1/a.png"),
    ],
)
def test_a_dead_link_is_found_out(page_of, tmp_path, body, fault):
    page_of('<p id="here">', "other.html")
    page = page_of(f'<a href="other.html#here">a</a>{body}')
    assert dead_links(page, tmp_path) == [f"page.html {fault}"]


def test_a_column_off_the_screen_is_found_out(browser, page_of):
    browser.open(page_of(WIDE_TABLE).as_uri(), "phone")
    assert "off the screen: last" in browser.run("reach")


def test_a_figure_that_does_not_enlarge_is_found_out(browser, page_of):
    figure = f"<figure>{PLOT.format('')}<figcaption>Tap to enlarge.</figcaption></figure>"
    assert idle_offers(browser, page_of(figure)) == ["page.html does not enlarge: Tap to enlarge."]


def test_a_second_sheet_is_counted_on_the_shorter_paper(browser, page_of):
    # With the margins, this fits on A4, which is 297 mm high, and not on Letter's 279 mm.
    page = page_of('<div style="height: 265mm; border: solid"></div>')
    assert {paper: browser.sheets(page, paper) for paper in PAPERS} == {"A4": 1, "Letter": 2}


def test_a_search_that_misses_a_flag_is_found_out(browser, tmp_path):
    # With the theme's own settings, a word that starts with a minus sign is one to leave out.
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("# Flags\n\nName the subjects with `--group`.\n")
    (tmp_path / "mkdocs.yml").write_text("site_name: a\ntheme: {name: material, font: false}\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=tmp_path, check=True)
    assert pages_found(browser, tmp_path / "site", "subjects")
    assert not pages_found(browser, tmp_path / "site", "--group")
