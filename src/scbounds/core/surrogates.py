"""Extension: a model that read all rows, beside surrogates that each read a random subset."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from scbounds.core.subsets import Subsets

# Each of the two kinds of surrogate gets half of δ, also where the other could not be fitted.
LOG_SHARE = -math.log(2)
ERROR_ONLY = (
    "A WithSurrogate has one guarantee, on its error rate: certify(model, X, y, "
    "unlabelled=X_new), with any preprocessing inside the WithSurrogate. Anything else would "
    "describe a surrogate, and not the model. To get other metrics, pass its predictions on "
    "labelled rows that it never saw to certify_holdout. To store it, use pickle or joblib."
)


@dataclass(frozen=True, eq=False)
class Surrogates:
    """A fitted classifier, and the kernel's fitted models whose voters are its surrogates."""

    classifier: Any
    # Clones of the classifier, and the models of the menu if they take these rows.
    clones: Any
    menu: Any | None

    def __post_init__(self) -> None:
        for model in self.models:
            if type(model.method) is not Subsets or model.preprocessors or model.grouped:
                raise TypeError("A surrogate must be fitted on a random subset of the rows.")

    @property
    def models(self) -> list[Any]:
        return [self.clones] if self.menu is None else [self.clones, self.menu]


class HasSurrogates(ABC):
    """An estimator that predicts with the classifier of its `Surrogates`."""

    @abstractmethod
    def __surrogates__(self) -> Surrogates:
        """Raises scikit-learn's NotFittedError before `fit`."""
