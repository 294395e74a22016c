"""Work that several learners of one study would repeat on the same rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import joblib

Result = TypeVar("Result")
_DONE: ContextVar[dict[str | None, Any] | None] = ContextVar("done", default=None)


@contextmanager
def sharing_voters() -> Iterator[None]:
    """Within this block, learners that would fit the same voters on the same rows do so once."""
    token = _DONE.set({})
    try:
        yield
    finally:
        _DONE.reset(token)


def shared(inputs: list[Any], compute: Callable[[], Result]) -> Result:
    """`inputs` must hold all that the result depends on."""
    if (done := _DONE.get()) is None:
        return compute()
    if (key := joblib.hash(inputs)) not in done:
        done[key] = compute()
    return done[key]
