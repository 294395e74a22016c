"""Links, anchors and files that a page names, and that are not there."""

from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Names(HTMLParser):
    def __init__(self):
        super().__init__()
        self.ids, self.links, self.loaded = [], [], []

    def handle_starttag(self, tag, attrs):
        named = dict(attrs)
        if "id" in named:
            self.ids.append(named["id"])
        if address := named.get("href") or named.get("src"):
            (self.links if tag == "a" else self.loaded).append(address)


@cache
def _names(page):
    names = _Names()
    names.feed(page.read_text(encoding="utf-8"))
    return names


def dead_links(page: Path, folder: Path):
    """List them for a page of this folder. Links to other sites are not followed."""
    names, found = _names(page), []
    for address in dict.fromkeys([*names.links, *names.loaded]):
        parts = urlsplit(address)
        if parts.netloc and address in names.loaded:
            found.append(f"loads from another site: {address}")
        if parts.scheme or parts.netloc:
            continue
        target = (page.parent / unquote(parts.path)).resolve() if parts.path else page.resolve()
        if target.is_dir():
            target /= "index.html"
        if not (target.is_file() and target.is_relative_to(folder.resolve())):
            found.append(f"dead link: {address}")
        elif parts.fragment and target.suffix == ".html":
            count = _names(target).ids.count(unquote(parts.fragment))
            if count != 1:
                found.append(f"{'ambiguous' if count else 'dead'} anchor: {address}")
    return [f"{page.name} {fault}" for fault in found]


def pages_in(folder: Path):
    pages = sorted(folder.rglob("*.html"))
    assert pages, f"{folder} holds no page."
    return pages
