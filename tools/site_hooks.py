"""What MkDocs needs beyond docs/: the two references, the reference run's figures, and formulas."""

import html
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from latex2mathml.converter import convert
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

import scbounds
from scbounds import bounds
from scbounds.cli.main import app

ROOT = Path(__file__).parents[1]
PUBLIC = {name: f"{home.__name__}.{name}" for home in (scbounds, bounds) for name in home.__all__}
del PUBLIC["bounds"]

FORMULA = re.compile(
    r'<(?P<tag>div|span) class="arithmatex">\\.(?P<tex>.*?)\\.</(?P=tag)>(?P<stop>[.,:;)]*)', re.S
)
ROLE = re.compile(r":(?:class|func|meth):<code>~?(?:\w+\.)*(?P<name>\w+)</code>")
CODE = re.compile(r"<(pre|code)\b.*?</\1>", re.S)
# What a reader must not see outside code: a Sphinx role, TeX, or a formula such as n_j or e^x.
RAW = re.compile(r":\w+:`|[$\\^√]|\b\w_(\{|\w\w?\b)")

# A warning under this name fails `mkdocs build --strict`.
log = logging.getLogger("mkdocs.site_hooks")


def on_files(files: Files, config: Any) -> Files:
    for image in ROOT.glob("results/reference/**/*.png"):
        place = image.relative_to(ROOT).as_posix()
        files.append(File.generated(config, place, abs_src_path=str(image)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    if page.file.src_uri == "api.md":
        return "\n\n".join([markdown, *(f"::: {path}" for path in PUBLIC.values())])
    if page.file.src_uri == "commands.md":
        return "\n\n".join([markdown, *_commands()])
    # As `pycon`, a session has its prompts and output marked, so the copy button can skip them.
    markdown = markdown.replace("```python\n>>>", "```pycon\n>>>")
    return markdown.replace("](../results/", "](results/")


def on_page_content(content: str, page: Page, **_: Any) -> str:
    content = FORMULA.sub(_typeset, content)
    content = ROLE.sub(_link, content)
    # mkdocstrings reads this type as a subtraction.
    content = content.replace("array - like", "array-like")
    # On a phone a figure is too small to read, so a tap opens it.
    content = re.sub(r'<img [^>]*src="([^"]*)"[^>]*>', r'<a href="\1">\g<0></a>', content)
    _warn_of_raw_markup(content, page.file.src_uri)
    return content


def _commands() -> Iterator[str]:
    """Give the help of the program and of each command, as blocks of a page."""
    program: Any = typer.main.get_command(app)
    top = typer.Context(program, info_name="scbounds")
    yield from _help(top)
    for name, command in program.commands.items():
        yield f"## {name}"
        yield from _help(typer.Context(command, top, info_name=name))


def _help(context: typer.Context) -> Iterator[str]:
    command = context.command
    yield f"```text\n{context.command_path} {' '.join(command.collect_usage_pieces(context))}\n```"
    epilog = context.make_formatter()
    command.format_epilog(context, epilog)
    for paragraph in f"{command.help}\n\n{epilog.getvalue()}".strip().split("\n\n"):
        # A backspace starts the lines that --help must not wrap, which are examples.
        if paragraph.startswith("\b"):
            yield f"```sh{paragraph[1:]}\n```"
        else:
            yield f"<p>{html.escape(paragraph)}</p>"
    for parameter in command.params:
        name, meaning = map(html.escape, parameter.get_help_record(context))
        # A heading in HTML is a result of the search, but stays out of the table of contents.
        anchor = f"{context.info_name}-{parameter.opts[0].lstrip('-')}"
        title = f"{context.info_name} {name}"
        yield f'<h3 class="flag" id="{anchor}"><code>{title}</code></h3>\n<p>{meaning}</p>'


def _warn_of_raw_markup(content: str, source: str) -> None:
    prose = re.sub(r"<[^>]*>", " ", CODE.sub("`", content))
    for line in prose.splitlines():
        if raw := RAW.search(line):
            log.warning(
                f"{source} shows a raw '{raw[0]}' in \"{' '.join(line.split())}\". "
                "Write a formula as TeX between dollar signs, and a name between backticks."
            )


def _typeset(formula: re.Match[str]) -> str:
    """Browsers draw MathML themselves, so the site loads no script from elsewhere."""
    tag = formula["tag"]
    # The converter leaves no space after a function's name, which would give "ln2".
    tex = re.sub(r"\\(ln|log|exp) ", r"\\\1\\, ", html.unescape(formula["tex"]))
    mathml = convert(tex, display="block" if tag == "div" else "inline")
    return f'<{tag} class="arithmatex">{mathml}{formula["stop"]}</{tag}>'


def _link(role: re.Match[str]) -> str:
    name = role["name"]
    code = f"<code>{name}</code>"
    return f'<a href="#{PUBLIC[name]}">{code}</a>' if name in PUBLIC else code
