"""What MkDocs needs beyond docs/: the API reference, the reference run's figures, and formulas."""

import html
import re
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from mkdocs.structure.files import File, Files

import scbounds
from scbounds import bounds

ROOT = Path(__file__).parents[1]


def on_files(files: Files, config: Any) -> Files:
    names = [f"::: {home.__name__}.{name}" for home in (scbounds, bounds) for name in home.__all__]
    files.append(File.generated(config, "api.md", content="\n\n".join(["# API reference", *names])))
    for image in ROOT.glob("results/reference/**/*.png"):
        place = image.relative_to(ROOT).as_posix()
        files.append(File.generated(config, place, abs_src_path=str(image)))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    return markdown.replace("](../results/", "](results/")


def on_page_content(content: str, **_: Any) -> str:
    """Browsers draw MathML themselves, so the site loads no script from elsewhere."""

    def drawn(found: re.Match[str]) -> str:
        return f"<p>{convert(html.unescape(found[1]), display='block')}</p>"

    return re.sub(r'<div class="arithmatex">\\\[(.*?)\\\]</div>', drawn, content, flags=re.DOTALL)
