"""A cache of compiled loops that many processes, on unlike processors, can share.

Numba's own (`cache=True`) is not safe for a workflow. It numbers its files through an index that
it rewrites without a lock, so two jobs that compile one loop for different types can take the same
number. Later runs then load code for the wrong types, and give wrong numbers with no error. It
also raises on a damaged file or a full disk. Here an entry is one file that says what it is for
and carries a checksum, and whatever goes wrong, the loop is compiled again.

This builds on Numba's internals, which is why pyproject.toml caps Numba's version.
"""

import contextlib
import hashlib
import inspect
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.serialize import dumps
from numba.extending import is_jitted

DIGEST_BYTES = 32
# Seconds to wait for another process's compiler. That process may have been suspended.
PATIENCE = 60.0


def share(loop: Any) -> None:
    """Of the processes that need a loop at once, one compiles it and the others load it."""
    cache, compile_or_load = LoopCache(loop), loop.compile

    def in_turn(signature: Any) -> Any:
        with global_compiler_lock, _turn(cache.path("lock")):
            return compile_or_load(signature)

    loop._cache, loop.compile = cache, in_turn  # noqa: SLF001 (Numba has no setter)


@contextlib.contextmanager
def _turn(path: Path) -> Iterator[None]:
    """The lock only saves work, so go on without it where it cannot be had."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                file = stack.enter_context(path.open("ab"))
                deadline = time.monotonic() + PATIENCE
                while time.monotonic() < deadline:
                    try:
                        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    except (BlockingIOError, PermissionError):
                        time.sleep(0.05)
        yield


class LoopCache(FunctionCache):
    """Numba still picks the folder, and raises RuntimeError if none is writable."""

    def __init__(self, loop: Any) -> None:
        super().__init__(loop.py_func)
        self._options = sorted(loop.targetoptions.items())
        # Now, while the file is still the one that was imported.
        _source_digest(loop.py_func)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        with contextlib.suppress(Exception):
            path, purpose = self._entry(sig, target_context.codegen())
            content = path.read_bytes()
            checksum, code = content[:DIGEST_BYTES], content[DIGEST_BYTES:]
            if checksum == _digest(purpose + code):
                return self._impl.rebuild(target_context, pickle.loads(code))
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if not self._impl.check_cachable(data):
            return
        path, purpose = self._entry(sig, data.codegen)
        code = dumps(self._impl.reduce(data))
        partial = path.with_suffix(f".{uuid.uuid4().hex[:16]}.tmp")
        with contextlib.suppress(OSError):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(_digest(purpose + code) + code)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def path(self, suffix: str) -> Path:
        return Path(self.cache_path) / f"{self._impl.filename_base}.{suffix}"

    def _entry(self, sig: Any, codegen: Any) -> tuple[Path, bytes]:
        """The file for these types and this processor, and all that its code depends on."""
        variant = _digest(repr((sig, codegen.magic_tuple(), numba.__version__)).encode())
        sources = sorted({_source_digest(function) for function in _reached(self._py_func)})
        purpose = b"".join([variant, repr(self._options).encode(), *sources])
        return self.path(f"{variant.hex()[:16]}.loop"), purpose


def _reached(function: Callable[..., Any]) -> set[Callable[..., Any]]:
    """A loop holds the code of those that it calls, which may be in other files."""
    found, pending = set(), [function]
    while pending:
        if (caller := pending.pop()) not in found:
            found.add(caller)
            named: list[Any] = [caller.__globals__.get(name) for name in caller.__code__.co_names]
            pending += [value.py_func for value in named if is_jitted(value)]
    return found


@cache
def _source_digest(function: Callable[..., Any]) -> bytes:
    return _digest(Path(inspect.getfile(function)).read_bytes())


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
