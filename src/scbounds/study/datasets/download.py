"""Fetch a set's original files from the UCI repository or a mirror, or a user's table."""

import io
import lzma
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

import requests
from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError, HTTPError, InvalidHeader, ProtocolError
from urllib3.util import Retry

from scbounds.study.datasets.catalogue import Dataset, File, is_html, lookup
from scbounds.study.datasets.mirror import folder_of
from scbounds.utils.atomic import write_own_file
from scbounds.utils.errors import DataError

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
    patience: float = 60.0  # the most seconds to wait when a server says when to come back


class NotMirroredError(DataError):
    """The mirror answers, and does not have the set."""


class _Failure(Exception):
    """Why one source did not give the pinned files."""

    def __init__(self, cause: str, absent: bool = False) -> None:
        super().__init__(cause)
        self.absent = absent


def download(
    name: str, folder: Path, mirror: str | None = None, *, network: Network | None = None
) -> None:
    """Put a set's original files in `folder`: all of them, checked, or none.

    `mirror` is a folder or base URL of plainly named files. It replaces the repository's addresses.
    """
    dataset = lookup(name)
    causes, kind = [], DataError
    for source in _sources(dataset, mirror, network or Network()):
        try:
            contents = source()
        except _Failure as failure:
            causes.append(f"  {failure}")
            kind = NotMirroredError if mirror and failure.absent else DataError
        else:
            _store(contents, Path(folder))
            return
    raise kind("\n".join([f"Cannot download {name}:", *causes, _way_out(dataset, mirror)]))


def download_table(
    name: str, url: str, sha256: str, out: Path, *, network: Network | None = None
) -> None:
    """Put the file of the config's table `name` at `out`, if it has this checksum."""
    check = partial(_checked, File("the table", sha256.lower()))
    try:
        _store({out.name: _fetch(url, check, network or Network())}, out.parent)
    except _Failure as failure:
        raise DataError(
            f"tables.{name}: cannot download {failure}. Check `url` and `sha256`, or save the "
            "file and give its `path`."
        ) from failure


def _sources(
    dataset: Dataset, mirror: str | None, network: Network
) -> list[Callable[[], _Contents]]:
    if mirror is None:
        archive = f"{network.current}/{dataset.uci_id}/{dataset.archive}"
        return [
            partial(_fetch, archive, partial(_unzip, dataset), network),
            partial(_from_url, dataset, f"{network.legacy}/{dataset.legacy_dir}", network),
        ]
    if folder := folder_of(mirror):
        return [partial(_from_folder, dataset, folder)]
    return [partial(_from_url, dataset, mirror.rstrip("/"), network)]


def _from_url(dataset: Dataset, base: str, network: Network) -> _Contents:
    return {
        file.name: _fetch(f"{base}/{file.name}", partial(_checked, file), network)
        for file in dataset.files
    }


def _from_folder(dataset: Dataset, folder: Path) -> _Contents:
    try:
        return {f.name: _checked(f, (folder / f.name).read_bytes()) for f in dataset.files}
    except OSError as error:
        absent = isinstance(error, FileNotFoundError) and folder.is_dir()
        raise _Failure(f"{error.filename}: {error.strerror}", absent) from error
    except _Failure as failure:
        raise _Failure(f"{folder}: {failure}") from failure


def _fetch(url: str, accept: Callable[[bytes], _T], network: Network) -> _T:
    """Get `url` until `accept` takes the body: an outage can also look like a bad file."""
    cause, asked, absent = "not tried", 0.0, False
    for attempt in range(network.attempts):
        if attempt:
            time.sleep(max(asked, network.backoff * 2 ** (attempt - 1)))
        try:
            with requests.get(url, timeout=network.timeout, stream=True) as response:
                if response.ok:
                    return _accepted(response, accept)
            cause = f"HTTP {response.status_code} {response.reason}"
            absent, asked = response.status_code == 404, _retry_after(response)
            if response.status_code < 500 and response.status_code not in (408, 429):
                break  # The answer is final.
            if asked > network.patience:
                cause += f", and the server asks for a pause of more than {network.patience:g} s"
                break
        except (requests.RequestException, HTTPError) as error:
            cause = _describe(error, network)
        except _Failure as failure:
            cause = str(failure)
    raise _Failure(f"{url}: {cause}", absent)


def _accepted(response: requests.Response, accept: Callable[[bytes], _T]) -> _T:
    """The body without its Content-Encoding, or else as it was sent.

    Some servers also give that header to a file that is itself gzipped, and pinned as such.
    """
    sent = response.raw.read(decode_content=False)
    encoding = {"Content-Encoding": response.headers.get("Content-Encoding", "")}
    try:
        return accept(HTTPResponse(io.BytesIO(sent), encoding).data)
    except (DecodeError, _Failure):
        with suppress(_Failure):
            return accept(sent)
        raise


def _retry_after(response: requests.Response) -> float:
    """The seconds that the server asks us to wait, whether it gives them or a date."""
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _describe(error: Exception, network: Network) -> str:
    # The libraries wrap the cause several times.
    root: BaseException = error
    while inner := root.__cause__ or root.__context__:
        root = inner
    if isinstance(error, requests.Timeout) or isinstance(root, TimeoutError):
        return f"timed out after {network.timeout:g} s of silence"
    if isinstance(error, ProtocolError):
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
    """Write all of the files, or none if the disk is full."""
    with ExitStack() as undo:
        for name, content in contents.items():
            write_own_file(folder / name, content)
            undo.callback((folder / name).unlink)
        undo.pop_all()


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
