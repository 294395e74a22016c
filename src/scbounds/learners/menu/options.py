"""The part of `CertifiedClassifier` that a stored model needs."""

from typing import Any

from scbounds.learners.menu.scheme import Menu
from scbounds.plugin import Method, SubsetOptions, Subsets, read_for_menu


class MenuOptions(SubsetOptions):
    """The options of `CertifiedClassifier`, and the method that they give."""

    def __init__(
        self,
        *,
        miss_cost: float = 1.0,
        positive: Any = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.miss_cost = miss_cost
        self.positive = positive
        self.n_jobs = n_jobs
        self.random_state = random_state

    def make_method(self) -> Method:
        return Subsets(**self.method_options(read_for_menu), scheme=Menu())

    def takes_many_classes(self) -> bool:
        return True
