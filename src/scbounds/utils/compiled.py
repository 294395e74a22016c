"""The one way in which this package compiles a loop."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(function: Loop) -> Loop:
    """Compile on first use. No fast-math: results must not depend on the processor.

    Call a loop of another file by its bare name, outside comprehensions, and pass that file's
    constants as arguments. The cache would not notice an edit that comes in any other way.
    """
    loop = numba.njit(nogil=True)(function)
    if loop is not function:  # It is, under NUMBA_DISABLE_JIT.
        # Each process compiles for itself if there is no writable folder or no source file, or if
        # Numba has renamed what the cache builds on.
        with contextlib.suppress(RuntimeError, OSError, ImportError, AttributeError):
            from scbounds.utils.loop_cache import share

            share(loop)
    return cast(Loop, loop)
