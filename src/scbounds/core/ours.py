"""Which classes are this package's own. Its tests vouch for those, and for no others."""

import sys


def is_ours(kind: type, package: str = "scbounds") -> bool:
    """A class may give any name as its module's, so that module must really hold it."""
    holds_it = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return holds_it and kind.__module__.startswith(f"{package}.")
