"""Fetch a set's original files from the UCI repository or a mirror."""

import io
import lzma
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

import requests

from scbounds.datasets.catalogue import Dataset, File, is_html, lookup
from scbounds.support.errors import DataError

_T = TypeVar("_T")
_Contents = dict[str, bytes]

# zipfile passes on whatever its decoders raise; RuntimeError is an encrypted or unsupported member.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class Network:
    """Where the repository is, and how long to wait for it or for a mirror."""

    current: str = "https://archive.ics.uci.edu/static/public"
    legacy: str = "https://archive.ics.uci.edu/ml/machine-learning-databases"
    timeout: float = 20.0  # seconds of silence, while connecting or reading
    attempts: int = 3  # per address
    backoff: float = 1.0  # seconds before the second attempt, doubled for each later one


class _Failure(Exception):
    """Why one source did not give the pinned files."""


def download(
    name: str, folder: Path, mirror: str | None = None, *, network: Network | None = None
) -> None:
    """Put a set's original files in `folder`: all of them, checked, or none.

    `mirror` is a folder or base URL of plainly named files. It replaces the repository's addresses.
    """
    dataset = lookup(name)
    causes = []
    for source in _sources(dataset, mirror, network or Network()):
        try:
            contents = source()
        except _Failure as failure:
            causes.append(f"  {failure}")
        else:
            _store(contents, Path(folder))
            return
    raise DataError("\n".join([f"Cannot download {name}:", *causes, _way_out(dataset, mirror)]))


def _sources(
    dataset: Dataset, mirror: str | None, network: Network
) -> list[Callable[[], _Contents]]:
    if mirror is None:
        archive = f"{network.current}/{dataset.uci_id}/{dataset.archive}"
        return [
            partial(_fetch, archive, partial(_unzip, dataset), network),
            partial(_from_url, dataset, f"{network.legacy}/{dataset.legacy_dir}", network),
        ]
    if mirror.lower().startswith(("http://", "https://")):
        return [partial(_from_url, dataset, mirror.rstrip("/"), network)]
    return [partial(_from_folder, dataset, Path(mirror).expanduser())]


def _from_url(dataset: Dataset, base: str, network: Network) -> _Contents:
    return {
        file.name: _fetch(f"{base}/{file.name}", partial(_checked, file), network)
        for file in dataset.files
    }


def _from_folder(dataset: Dataset, folder: Path) -> _Contents:
    try:
        return {f.name: _checked(f, (folder / f.name).read_bytes()) for f in dataset.files}
    except OSError as error:
        raise _Failure(f"{error.filename}: {error.strerror}") from error
    except _Failure as failure:
        raise _Failure(f"{folder}: {failure}") from failure


def _fetch(url: str, accept: Callable[[bytes], _T], network: Network) -> _T:
    """Get `url` until `accept` takes the body: an outage can also look like a bad file."""
    cause = "not tried"
    for attempt in range(network.attempts):
        if attempt:
            time.sleep(network.backoff * 2 ** (attempt - 1))
        try:
            response = requests.get(url, timeout=network.timeout)
            if response.ok:
                return accept(response.content)
            cause = f"HTTP {response.status_code} {response.reason}"
            if response.status_code < 500 and response.status_code not in (408, 429):
                break  # The answer is final.
        except requests.RequestException as error:
            cause = _describe(error, network)
        except _Failure as failure:
            cause = str(failure)
    raise _Failure(f"{url}: {cause}")


def _describe(error: requests.RequestException, network: Network) -> str:
    # requests wraps the cause several times, and calls a stall in the body a ConnectionError.
    root: BaseException = error
    while inner := root.__cause__ or root.__context__:
        root = inner
    if isinstance(error, requests.Timeout) or isinstance(root, TimeoutError):
        return f"timed out after {network.timeout:g} s of silence"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer was truncated"
    return f"the request failed ({root})"


def _unzip(dataset: Dataset, content: bytes) -> _Contents:
    if is_html(content):
        raise _Failure("got an HTML page instead of a zip archive")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {f.name: _checked(f, _member(archive, f.name)) for f in dataset.files}
    except _ZIP_ERRORS as error:
        raise _Failure(f"the zip archive is damaged or truncated ({error})") from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    matches = [member for member in archive.namelist() if PurePosixPath(member).name == name]
    if not matches:
        raise _Failure(f"the zip archive has no {name}")
    return archive.read(min(matches, key=len))  # the top-level one, if a folder repeats the name


def _checked(file: File, content: bytes) -> bytes:
    if fault := file.fault(content):
        raise _Failure(fault)
    return content


def _store(contents: _Contents, folder: Path) -> None:
    # Renaming comes last, so that a full disk or an interrupt leaves no half-written file.
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as staging:
        for name, content in contents.items():
            Path(staging, name).write_bytes(content)
        for name in contents:
            Path(staging, name).replace(folder / name)


def _way_out(dataset: Dataset, mirror: str | None) -> str:
    first = "Try again later, or set" if mirror is None else "Set"
    files = " and ".join(file.name for file in dataset.files)
    advice = (
        f"{first} `mirror=` to a folder or base URL that holds the unedited {files} "
        f"(https://doi.org/{dataset.doi})."
    )
    if dataset.bundled:
        advice += " `--config source=bundled`, with no mirror, needs no download."
    return advice
