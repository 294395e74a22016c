"""The learners and bounds of a run: the package's, and those that the config adds.

Reading them from the config imports none of them.
"""

import itertools
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, cast

from scbounds.learners.registry import LEARNERS, SUBSAMPLING, Entry
from scbounds.study.config import user_code

# An outside estimator is fitted on random subsets, and the best of those fits is the one voter.
SUBSETS = {"sizes": 0.5, "n_estimators": 10}
SUBSET_BOUNDS = ["binomial_tail", "theorem3"]
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)")
WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}


@dataclass(frozen=True)
class OwnLearner:
    """An entry of `own_learners`, or one cell of its grid. It is used as the registry's are."""

    name: str
    # Its key under `own_learners`, which the cells of a grid share, and the number of those cells.
    entry: str
    cells: int
    like: str | None
    # What the config names: one estimator, the steps of a pipeline, or nothing.
    estimator: list[str]
    # What it names as the function that weighs the voters, or None.
    weights: str | None
    options: dict[str, Any]
    # What the config says of the subsets, or None.
    subsets: dict[str, Any] | None
    # Those of `like`, or else those on subsets. `Fits.learner` has those of the fitted model.
    bounds: list[str]

    extension = True
    staged = False
    shares = None

    @property
    def own_scaling(self) -> bool:
        return LEARNERS[self.like].own_scaling if self.like else False

    @property
    def modules(self) -> list[str]:
        return LEARNERS[self.like].modules if self.like else [f"scbounds.{SUBSAMPLING}"]

    @property
    def references(self) -> list[str]:
        """All the code that the entry names."""
        return [*self.estimator, self.weights] if self.weights else self.estimator

    @cached_property
    def is_certified_as_it_is(self) -> bool:
        """Whether the entry names a model that needs neither subsets nor `like` to get bounds."""
        from scbounds.core.model import HasFittedModel
        from scbounds.core.surrogates import HasSurrogates

        if self.like or self.subsets is not None:
            return False
        return isinstance(self.named(members=1, seed=0), HasFittedModel | HasSurrogates)

    def settings(self, members: int) -> list[Any]:
        """All that the config says of the fit. The learner's name is no part of it."""
        base = LEARNERS[self.like].settings(members) if self.like else self.subsets
        return [
            base,
            self.references,
            sorted(self.options.items()),
            members if self.estimator else None,
        ]

    def build(self, members: int, seed: int) -> Any:
        """The estimator to fit: the named one if it can be certified, or else one on subsets."""
        model = self.named(members, seed)
        if self.like or self.is_certified_as_it_is:
            return model
        # An import would put its code in the key of every learner. `modules` puts it in this one's.
        subsampling = pkgutil.resolve_name(f"scbounds.{SUBSAMPLING}")
        return subsampling(
            model, voting="best", random_state=seed, **SUBSETS | (self.subsets or {})
        )

    def named(self, members: int, seed: int) -> Any:
        """The estimator that the entry names, with its options, members and weights."""
        model = self._as_given(members, seed)
        for vote in votes_in(model):
            # One of our own learners has its members already, and some have a fixed number.
            if self.estimator:
                vote.set_params(n_estimators=members)
            if self.weights:
                vote.set_params(weights=user_code.load(self.weights))
        return model.set_params(**self.options)

    def _as_given(self, members: int, seed: int) -> Any:
        from sklearn.base import clone
        from sklearn.pipeline import make_pipeline

        if self.like and not self.estimator:
            return LEARNERS[self.like].build(members, seed)
        # A class or a function is called, and an estimator is copied.
        found = map(user_code.load, self.estimator)
        steps = [clone(step() if callable(step) else step) for step in found]
        model = make_pipeline(*steps) if len(steps) > 1 else steps[0]
        seeds = [name for name in model.get_params() if name.endswith("random_state")]
        return model.set_params(**dict.fromkeys(seeds, seed))


@dataclass(frozen=True)
class OwnBound:
    """An entry of `own_bounds`. It takes the evidence of `like`, and bounds the same risk."""

    name: str
    function: str
    like: str

    def load(self) -> Callable[..., Any]:
        return user_code.load(self.function)


Learner = Entry | OwnLearner


@dataclass(frozen=True)
class Additions:
    own_learners: dict[str, OwnLearner] = field(default_factory=dict)
    own_bounds: dict[str, OwnBound] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Self:
        """Read `own_learners` and `own_bounds` of a config. Either may be missing."""
        learners, bounds = config.get("own_learners", {}), config.get("own_bounds", {})
        return cls(
            {cell.name: cell for name in learners for cell in _cells(name, learners[name])},
            {name: OwnBound(name, **entry) for name, entry in bounds.items()},
        )

    @property
    def learners(self) -> dict[str, Learner]:
        """Every learner that a row of a table may name, whether or not it ran."""
        return {**LEARNERS, **self.own_learners}

    @property
    def estimators(self) -> list[str]:
        """What the config names as the code of its learners."""
        return [name for learner in self.own_learners.values() for name in learner.references]

    @property
    def coded_learners(self) -> list[OwnLearner]:
        """The learners that run code of the user's, which may hold a scheme or weights."""
        learners = self.own_learners.values()
        return [each for each in learners if not all(map(user_code.is_known, each.references))]

    @property
    def are_simulated(self) -> bool:
        """Whether there is anything to put through the coverage study."""
        return bool(self.own_bounds or self.coded_learners)

    @property
    def functions(self) -> list[str]:
        """What the config names as the code of its bounds."""
        return [bound.function for bound in self.own_bounds.values()]


def votes_in(model: Any) -> list[Any]:
    """The package's votes in an estimator, itself included. They have members and weights."""
    from scbounds.core.model import HasFittedModel

    ours = [
        each for each in (model, *model.get_params().values()) if isinstance(each, HasFittedModel)
    ]
    options = ((each, cast(Any, each).get_params(deep=False)) for each in ours)
    return [
        each
        for each, own in options
        if own.keys() >= {"n_estimators", "weights"} and own.get("voting") != "best"
    ]


def _cells(name: str, entry: Mapping[str, Any]) -> Iterator[OwnLearner]:
    grid = _read(entry.get("grid", {}))
    cells = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    for cell in cells:
        values = ", ".join(f"{option}={value}" for option, value in cell.items())
        yield OwnLearner(
            name=f"{name}[{values}]" if cell else name,
            entry=name,
            cells=len(cells),
            like=entry.get("like"),
            estimator=entry.get("estimator", []),
            weights=entry.get("weights"),
            options=_read(entry.get("options", {})) | cell,
            subsets=entry.get("subsets"),
            bounds=LEARNERS[entry["like"]].bounds if "like" in entry else SUBSET_BOUNDS,
        )


def _read(option: Any) -> Any:
    """Read text as what it spells. YAML leaves 1e-3 as text, and JSON the keys of a mapping."""
    if isinstance(option, dict):
        return {_read(key): _read(value) for key, value in option.items()}
    if isinstance(option, list):
        return list(map(_read, option))
    if not isinstance(option, str):
        return option
    if NUMBER.fullmatch(option):
        return int(option) if option.lstrip("+-").isdigit() else float(option)
    return WORDS.get(option, option)
