"""The setting in which the workflow fits its many small models."""

from collections.abc import Iterator
from contextlib import contextmanager

from sklearn import config_context

from scbounds.utils.warning import quiet


@contextmanager
def trusting_inputs() -> Iterator[None]:
    """Skip scikit-learn's checks. Prepared tables and the registry's options have passed them."""
    with quiet(), config_context(assume_finite=True, skip_parameter_validation=True):
        yield
