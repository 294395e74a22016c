"""The table of learners in registry.toml. Reading it imports none of them."""

import importlib
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# What `scbounds fit` uses. Each format version freezes them in model_file/migrations/presets/.
DEFAULT, MEMBERS, PILOT_ROWS = "certified", 100, 30
# A target turns the default learner into the entry of this name.
WITH_TARGET = "with_target"
TARGETS = ("max_miss_rate", "max_false_alarm_rate", "max_error_rate")
SUBSAMPLING = "learners.subsampling.estimator.Subsampling"
PICK_TO_LEARN = "learners.pick_to_learn.estimator.PickToLearn"
WITH_SURROGATE = "learners.with_surrogate.estimator.WithSurrogate"
OWN_SCHEME = "learners.own_scheme.estimator.SchemeClassifier"
# The estimators whose options are a class of their own, which does not import scikit-learn.
OPTIONS = {
    "CertifiedClassifier": "learners.menu.options.MenuOptions",
    "RuleClassifier": "learners.rules.options.RuleOptions",
}
# The options that flags may set, and for which learners.
SETTINGS = {
    "miss_cost": [DEFAULT, "rules"],
    "max_rules": ["rules"],
    "max_miss_rate": [DEFAULT, "rules"],
    "max_false_alarm_rate": [DEFAULT, "rules"],
    "max_error_rate": [DEFAULT],
    "delta": [DEFAULT, "rules"],
}


@dataclass(frozen=True)
class Entry:
    """One learner of registry.toml: how to build it, and which bounds the study reports."""

    label: str
    figure: str
    learner: str
    bounds: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    ensemble: str | None = None
    weights: str | None = None
    members: str | None = None
    extension: bool = False
    own_scaling: bool = False
    storable: bool = True
    subsets: dict[str, Any] | None = None
    picks: dict[str, Any] | None = None
    surrogate: bool = False
    shares: str | None = None

    @property
    def staged(self) -> bool:
        """Whether the first members are an ensemble of their own, whose bound can be plotted."""
        wrapped = self.subsets or self.picks or self.surrogate
        return bool(self.ensemble) and not (self.weights or wrapped)

    @property
    def modules(self) -> list[str]:
        """The modules that `build` imports."""
        paths = [
            self.learner,
            self.ensemble,
            self.subsets and SUBSAMPLING,
            self.picks and PICK_TO_LEARN,
            WITH_SURROGATE if self.surrogate else None,
        ]
        return [f"scbounds.{path.rpartition('.')[0]}" for path in paths if path]

    def settings(self, members: int) -> list[Any]:
        """All that a stored fit depends on here. A label does not count."""
        unused = ("label", "figure", "extension", "storable", "shares")
        used = {name: value for name, value in vars(self).items() if name not in unused}
        return [used, members if self.ensemble or self.members else None]

    def build(self, members: int, seed: int) -> Any:
        """The unfitted estimator, with this seed and, if it is a vote, this many members."""
        model = _load(self.learner)(**self.options)
        if self.ensemble:
            model = _load(self.ensemble)(model, n_estimators=members)
        if self.members:
            model.set_params(**{self.members: members})
        if self.weights:
            model.set_params(weights=self.weights)
        if self.subsets:
            model = _load(SUBSAMPLING)(model, voting="best", **self.subsets)
        if self.picks:
            model = _load(PICK_TO_LEARN)(model, **self.picks)
        if hasattr(model, "random_state"):
            model.set_params(random_state=seed)
        if self.surrogate:
            model = _load(WITH_SURROGATE)(model, random_state=seed)
        return model


def build_for_table(name: str, seed: int, **settings: Any) -> Any:
    """The unfitted model of ``scbounds fit``. Its flags fix every option, so none can be tuned."""
    if name not in OFFERED:
        raise ValueError(f"There is no learner {name!r:.40}. Choose from: {', '.join(OFFERED)}.")
    settings = {n: value for n, value in settings.items() if (n, value) != ("miss_cost", 1)}
    for setting in settings:
        if name not in SETTINGS[setting]:
            learners = " and ".join(f"--learner {each}" for each in SETTINGS[setting])
            raise ValueError(f"--{setting.replace('_', '-')} is for {learners}.")
    targets = settings.keys() & TARGETS
    if len(targets) > 1 or (targets and "miss_cost" in settings):
        raise ValueError(
            f"--{min(targets).replace('_', '-')} goes with no other target, and no --miss-cost."
        )
    if targets and name == DEFAULT:
        model = LEARNERS[WITH_TARGET].build(MEMBERS, seed)
        return model.set_params(**dict.fromkeys(TARGETS) | settings)
    model = LEARNERS[name].build(MEMBERS, seed).set_params(**settings)
    if LEARNERS[name].own_scaling:
        return model
    encoder = _load("core.encoder.TableEncoder")()
    return _load("learners.base.pilot_pipeline.PilotPipeline")(
        encoder, model, size=PILOT_ROWS, random_state=seed
    )


def storable_classes() -> dict[str, type]:
    """The estimators that a model file may name."""
    return {name: _load(path) for name, path in _storable_paths().items()}


def stored_class(name: str, options_only: bool = False) -> type | None:
    """One of `storable_classes`, or the class of its options. It imports no other learner."""
    paths = _storable_paths() | (OPTIONS if options_only else {})
    return _load(paths[name]) if name in paths else None


def _storable_paths() -> dict[str, str]:
    entries = (entry for entry in LEARNERS.values() if entry.storable)
    paths = (path for entry in entries for path in (entry.learner, entry.ensemble) if path)
    return {path.rpartition(".")[2]: path for path in (*paths, OWN_SCHEME)}


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"scbounds.{module}"), name)


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
LEARNERS = {name: Entry(**entry) for name, entry in _ENTRIES.items()}
# The names that `scbounds fit --learner` takes.
OFFERED = [name for name, entry in LEARNERS.items() if entry.storable and name != WITH_TARGET]
