"""Warnings to users of the library. The command line prints the same sentences."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class GuaranteeWarning(UserWarning):
    """Something about the input may void a certificate, or make it about something else.

    To make these errors, call ``warnings.simplefilter("error", GuaranteeWarning)``.
    """


_QUIET = ContextVar("quiet", default=False)


@contextmanager
def quiet() -> Iterator[bool]:
    """Silence the estimators inside this block. Yields whether the caller itself may speak.

    A model's parts see only pieces of the user's table, so only the outermost one judges it.
    """
    outermost, token = not _QUIET.get(), _QUIET.set(True)
    try:
        yield outermost
    finally:
        _QUIET.reset(token)


def warn(notes: Iterable[str]) -> None:
    """Each warning points at the first line outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("scbounds"):
        level, frame = level + 1, frame.f_back
    for note in notes:
        warnings.warn(note, GuaranteeWarning, stacklevel=level)
