"""What the config's `mirror` names: a folder, or the base of some URLs."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from scbounds.utils.errors import DataError


def folder_of(mirror: str) -> Path | None:
    """The folder of a mirror, or None for a mirror on the web."""
    if "://" not in mirror:
        return expanded(mirror)
    address = urlsplit(mirror)
    if address.scheme in ("http", "https"):
        return None
    if address.scheme == "file" and address.netloc in ("", "localhost"):
        return Path(unquote(address.path))
    raise DataError(
        f"{mirror} is no folder, and starts with none of http://, https:// and file:///."
    )


def expanded(path: str) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError as error:
        raise DataError(f"the home folder {Path(path).parts[0]} is not known here.") from error
