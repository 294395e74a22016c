"""The one way in which this package compiles a kernel."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

from scbounds.support.loop_cache import KernelCache

Kernel = TypeVar("Kernel", bound=Callable[..., Any])
# Seconds to wait for another process's compiler. That process may have been suspended.
PATIENCE = 60.0


def compiled(function: Kernel) -> Kernel:
    """Compile on first use. No fast-math: results must not depend on the processor.

    Call a kernel of another file by its bare name, outside comprehensions, and pass that file's
    constants as arguments. The cache would not notice an edit that comes in any other way.
    """
    kernel = numba.njit(nogil=True)(function)
    if kernel is not function:  # It is, under NUMBA_DISABLE_JIT.
        # With no writable folder, or no source file, each process compiles for itself.
        with contextlib.suppress(RuntimeError, OSError):
            _share(kernel)
    return cast(Kernel, kernel)


def _share(kernel: Any) -> None:
    """Of the processes that need a kernel at once, one compiles it and the others load it."""
    cache, compile_or_load = KernelCache(kernel), kernel.compile

    def in_turn(signature: Any) -> Any:
        with global_compiler_lock, _turn(cache.path("lock")):
            return compile_or_load(signature)

    kernel._cache, kernel.compile = cache, in_turn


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
