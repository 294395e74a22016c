"""Write files whole or not at all, and replace none that is somebody else's work."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_PRIVATE = 0o600
_TOKEN_BYTES = 6
DRAFTS = f".scbounds-{'[0-9a-f]' * 2 * _TOKEN_BYTES}.part"


@dataclass(frozen=True)
class Kind:
    """A kind of file that scbounds writes. Those that hold rows are private to their owner."""

    name: str
    recognises: Callable[[Path], bool]
    holds_rows: bool


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Kind
    overwrite: bool = False
    # How the user would set `overwrite`.
    override: str = "overwrite=True"

    @property
    def is_stream(self) -> bool:
        """A pipe or a device must be written to, and not replaced."""
        return self.path.exists() and not self.path.is_file()

    def check(self) -> None:
        """Stop if writing would destroy a file of another kind, or one that is read-only."""
        if not self.path.is_file():
            return
        if not os.access(self.path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(self.path))
        if self.path.stat().st_size and not (self.overwrite or self.kind.recognises(self.path)):
            raise ValueError(
                f"{self.path} exists, and is not {self.kind.name}. Name another file, or pass "
                f"{self.override} to replace it."
            )


def write_whole(texts: Mapping[Output, str]) -> None:
    """Write all of these files or none. All but the last are copied first, so put small first."""
    with ExitStack() as stack:
        drafts = {}
        for output, text in texts.items():
            output.check()
            if not output.is_stream:
                with _named(output):
                    _remove_abandoned(output.path.resolve().parent)
                    drafts[output] = stack.enter_context(_draft(output, text.encode()))
        for output in texts.keys() - drafts.keys():
            with _named(output):
                output.path.write_bytes(texts[output].encode())
        with ExitStack() as undo:
            for number, (output, draft) in enumerate(drafts.items(), start=1):
                target = output.path.resolve()
                with _named(output):
                    old = None
                    if number < len(drafts) and target.exists():
                        old = stack.enter_context(_draft(output, target.read_bytes()))
                    _publish(draft, target)
                if old:
                    undo.callback(_publish, old, target)
                elif number < len(drafts):
                    undo.callback(target.unlink)
            undo.pop_all()


def write_own_file(path: Path, content: bytes) -> None:
    """Write a file in a folder of scbounds's own, and replace whatever has its name.

    Jobs on many machines may write to that folder at once, and may not see each other's locks. So
    no other writer's draft is removed.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    output = Output(path, Kind("", lambda _: True, holds_rows=False))
    with _named(output), _draft(output, content) as draft:
        _publish(draft, path)


@contextmanager
def _named(output: Output) -> Iterator[None]:
    """An error names the user's file, and not its draft."""
    try:
        yield
    except OSError as error:
        raise type(error)(error.errno, error.strerror or str(error), str(output.path)) from error


@dataclass(frozen=True)
class _Draft:
    path: Path
    # The permissions that it gets with its final name.
    mode: int


@contextmanager
def _draft(output: Output, content: bytes) -> Iterator[_Draft]:
    """A private file beside the output. It is locked for as long as this process needs it."""
    target, private = output.path.resolve(), output.kind.holds_rows
    path = target.with_name(f".scbounds-{secrets.token_hex(_TOKEN_BYTES)}.part")
    path.touch(_PRIVATE if private else 0o666, exist_ok=False)
    try:
        like = target if target.exists() and not private else path
        mode = stat.S_IMODE(like.stat().st_mode)
        _set_mode(path, _PRIVATE)
        with _lock(path):
            with path.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            yield _Draft(path, mode)
    finally:
        path.unlink(missing_ok=True)


def _publish(draft: _Draft, target: Path) -> None:
    _set_mode(draft.path, draft.mode)
    draft.path.replace(target)


def _set_mode(path: Path, mode: int) -> None:
    # A memory stick has no permissions to set.
    with suppress(PermissionError):
        path.chmod(mode)


def _remove_abandoned(folder: Path) -> None:
    """A killed writer leaves its draft unlocked. An empty draft may be about to be locked."""
    for path in folder.glob(DRAFTS):
        with suppress(OSError):
            if path.stat().st_size:
                with _lock(path) as abandoned:
                    if abandoned:
                        path.unlink()


@contextmanager
def _lock(path: Path) -> Iterator[bool]:
    """Whether the lock was got. Windows and some shared file systems have no such locks."""
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    with path.open("r+b") as file:
        locked = False
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            locked = True
        yield locked
