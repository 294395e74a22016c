"""Warnings to users of the library. The command line prints the same sentences."""

import inspect
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class GuaranteeWarning(UserWarning):
    """The input was read in a way that you may not expect. A certificate still holds as worded.

    To make these errors, call ``warnings.simplefilter("error", GuaranteeWarning)``.
    """


_TRIALS = ("sklearn.model_selection._validation", "sklearn.inspection", "sklearn.utils.estimator_")
_QUIET = ContextVar("quiet", default=False)


@contextmanager
def quiet() -> Iterator[bool]:
    """Silence the estimators inside this block. Yields whether the caller itself may speak.

    A model's parts see only pieces of the user's table, so only the outermost one judges it.
    """
    outermost = not (_QUIET.get() or _is_scikit_learns_trial())
    token = _QUIET.set(True)
    try:
        yield outermost
    finally:
        _QUIET.reset(token)


def _is_scikit_learns_trial() -> bool:
    """Whether scikit-learn is fitting or scoring on rows of its own choice, as in a grid search.

    It passes no argument that would say so, which leaves only the callers to look at.
    """
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        module, function = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module.startswith(_TRIALS):
            return True
        is_wrapper = module.startswith("sklearn.") and module != "sklearn.pipeline"
        if is_wrapper and ("fit" in function or "score" in function):
            return True
    return False


def warn(notes: Iterable[str]) -> None:
    """Each warning points at the first line outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("scbounds"):
        level, frame = level + 1, frame.f_back
    for note in notes:
        warnings.warn(note, GuaranteeWarning, stacklevel=level)
