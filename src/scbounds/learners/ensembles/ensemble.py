"""What bagging and boosting share: members of one learner, pooled into one flat vote."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_choice, check_count
from scbounds.bounds.own import OwnWeights
from scbounds.bounds.registry import VOTE_BOUNDS
from scbounds.plugin import (
    CompressedClassifier,
    Floats,
    Kind,
    Learner,
    Member,
    Proposal,
    RandomScheme,
    Sample,
    Scheme,
    Search,
    Voter,
    fitted_model,
    mixed,
    optimised,
    options,
    reweighted,
    shared,
)


class Ensemble(CompressedClassifier):
    """A vote of one learner's voters. A subclass says how the members are made."""

    estimator: Learner | None
    n_estimators: int
    weights: str | OwnWeights
    bound: str | None
    random_state: Any
    # The name of the weights that `_grow` gives.
    _own_weights: ClassVar[str]

    @abstractmethod
    def _default_learner(self) -> Learner: ...

    @abstractmethod
    def _grow(self, search: Search, sample: Sample) -> Iterable[tuple[Member, float]]:
        """The members in the order of their making, each with its weight."""

    def kind(self) -> Kind:
        abstains = isinstance(self.estimator, Learner) and self.estimator.kind() == "abstaining"
        return "abstaining" if abstains else "vote"

    def reads_columns(self) -> bool:
        return isinstance(self.estimator, Learner) and self.estimator.reads_columns()

    def default_bound(self) -> str:
        if self.bound is None:
            return super().default_bound()
        check_choice("bound", self.bound, VOTE_BOUNDS)
        return self.bound

    def _learner(self) -> Learner:
        learner = self._default_learner() if self.estimator is None else self.estimator
        if not isinstance(learner, Learner):
            raise TypeError(
                f"{type(self).__name__} takes a SetCoveringMachine, ThresholdSCM, RCENetwork, "
                f"DecisionListMachine, PACBayesSCM, CompressedSVC or SchemeClassifier, and got "
                f"{learner!r}. All members share one reconstruction function, so a PilotPipeline "
                "goes around the ensemble."
            )
        return learner

    def count_pilot_rows(self) -> int:
        return self._learner().count_pilot_rows()

    def given_seed(self) -> Any:
        # Members share one pilot set, so there is one seed: this one, or else the learner's.
        inner = getattr(self.estimator, "random_state", None)
        return inner if self.random_state is None else self.random_state

    def scheme_type(self) -> type[Scheme]:
        return self._learner().scheme_type()

    def make_scheme(self, pilot_rows: Floats) -> Scheme:
        scheme = self._learner().make_scheme(pilot_rows)
        if self.bound is not None and (scheme.abstains or isinstance(scheme, RandomScheme)):
            raise ValueError(
                f"bound={self.bound!r} is for deterministic voters that do not abstain, and those "
                f"of {type(self._learner()).__name__} are not. Leave it at None."
            )
        return scheme

    def learn(self, sample: Sample) -> Proposal:
        check_count("n_estimators", self.n_estimators, 1)
        options.weights(self.weights, (self._own_weights, "optimal"))
        learner = self._learner()
        inputs = [type(self), learner, self.n_estimators, sample]
        self._members = shared(
            inputs, lambda: list(self._grow(learner.make_search(sample), sample))
        )
        vote: Member = mixed(self._members)
        if callable(self.weights):
            vote = reweighted(vote, sample, self.weights)
        elif self.weights == "optimal":
            vote = optimised(vote, sample, (member for member, _ in self._members), self.bound)
        return vote.items()

    def fit_model(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Self:
        model = fitted_model(super().fit_model(X, y, groups))
        return self.adopt(model.with_notes({"members": len(self._searcher._members)}))

    @property
    def n_estimators_(self) -> int:
        return fitted_model(self).notes["members"]


def weights_at(ensemble: Ensemble, sizes: Iterable[int]) -> dict[int, list[float]]:
    """For each number of members, each voter's weight as that n_estimators would give it."""
    model = fitted_model(ensemble)
    proposal = model.method.proposal(model.posterior)
    voters = [Voter(tuple(rows), message) for (rows, message), _ in proposal]
    stages = {size: mixed(ensemble._searcher._members[:size]) for size in sizes}
    return {size: [stage.get(voter, 0) for voter in voters] for size, stage in stages.items()}
