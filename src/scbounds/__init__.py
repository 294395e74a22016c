"""PAC-Bayes risk certificates for sample-compressed classifiers.

The public names are listed in __init__.pyi. They load on first use, so that `scbounds.bounds` does
not bring in scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
