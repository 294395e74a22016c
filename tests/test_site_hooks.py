"""`make docs` fails on any warning, so a warning here is a failed build."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
from markdown import markdown

from scbounds.cli.main import app

HOOKS = runpy.run_path(str(Path(__file__).parents[1] / "tools/site_hooks.py"))
PAGE = SimpleNamespace(file=SimpleNamespace(src_uri="page.md"))


def rendered(text):
    content = markdown(
        text,
        extensions=["pymdownx.arithmatex"],
        extension_configs={"pymdownx.arithmatex": {"generic": True}},
    )
    return HOOKS["on_page_content"](content, page=PAGE)


@pytest.mark.parametrize(
    "text",
    [":ref:`menu`", ":math:`x`", "on n_j rows", "e^x", "√m", "$x + 1", "$ x $", r"$\unknown x$"],
)
def test_a_raw_role_or_formula_gives_a_warning(text, caplog):
    rendered(text)
    assert "page.md shows a raw" in caplog.text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"on $\hat n_j < 2^m$ rows", 'display="inline"'),
        (r"$$\sqrt{m}$$", 'display="block"'),
        (":class:`~scbounds.bounds.Bound`", '<a href="#scbounds.bounds.Bound"><code>Bound</code>'),
        ("`$12` for n_estimators", "<code>$12</code>"),
    ],
)
def test_formulas_roles_and_code_are_shown_without_a_warning(text, shown, caplog):
    assert shown in rendered(text)
    assert caplog.text == ""


def test_the_manual_explains_every_flag_under_its_command():
    page = SimpleNamespace(file=SimpleNamespace(src_uri="commands.md"))
    text = HOOKS["on_page_markdown"]("# Commands", page=page)
    sections = dict(part.split("\n", 1) for part in text.split("\n## ")[1:])
    for name, command in typer.main.get_command(app).commands.items():
        flags = {flag for option in command.params for flag in option.opts if flag[:2] == "--"}
        explained = re.findall(rf"<code>{name} (--[\w-]+).*</h3>\n<p>[A-Z]", sections[name])
        assert set(explained) == flags
