"""A fit on several cores, which leaves no trace of their number in the model."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import Any

import joblib
from joblib.parallel import ThreadingBackend
from threadpoolctl import threadpool_limits

from scbounds.core.model import FittedModel, fitted_model


class _Threads(ThreadingBackend):
    """Threads that report progress as their caller does. A process takes seconds to start."""

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        return super().submit(partial(copy_context().run, func), callback)


def fit_on_cores(estimator: Any, cores: int | None, *rows: Any, **groups: Any) -> FittedModel:
    """None is every core that this process may use. A learner without `n_jobs` uses one."""
    options = [name for name in estimator.get_params() if name.endswith("n_jobs")]
    if not options:
        return fitted_model(estimator.fit(*rows, **groups))
    # Only the outermost learner gets the threads, or their numbers would multiply.
    estimator.set_params(**{min(options, key=len): cores or -1})
    # Threads share the limit on linear algebra, so the first to finish must not lift it for all.
    with threadpool_limits(1), joblib.parallel_config(_Threads()):
        model = fitted_model(estimator.fit(*rows, **groups))
    stored = [name for name in model.estimator.get_params() if name.endswith("n_jobs")]
    model.estimator.set_params(**dict.fromkeys(stored))
    return model
