"""A cache of compiled kernels that many processes, on unlike processors, can share.

Numba's own numbers its files through an index that it rewrites without a lock, and before the
code. Two jobs can take the same number, and a killed one leaves the index pointing at older code.
It also raises on a damaged file or a full disk. Here an entry is one file that says what it is
for and carries a checksum, and whatever goes wrong, the kernel is compiled again.
"""

import contextlib
import hashlib
import inspect
import pickle
import uuid
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numba.extending import is_jitted

DIGEST_BYTES = 32


class KernelCache(FunctionCache):
    """Numba still picks the folder, and raises RuntimeError if none is writable."""

    def __init__(self, kernel: Any) -> None:
        super().__init__(kernel.py_func)
        self._options = sorted(kernel.targetoptions.items())
        # Now, while the file is still the one that was imported.
        _source_digest(kernel.py_func)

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
        return self.path(f"{variant.hex()[:16]}.kernel"), purpose


def _reached(function: Callable[..., Any]) -> set[Callable[..., Any]]:
    """A kernel holds the code of those that it calls, which may be in other files."""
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
