"""What bagging and boosting share: members of one learner, pooled into one flat vote."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, cast

from scbounds.bounds.checks import check_choice, check_count
from scbounds.bounds.registry import VOTE_BOUNDS
from scbounds.compression.listed import ListedPosterior, Member
from scbounds.compression.posterior import Posterior
from scbounds.compression.voter import Scheme
from scbounds.learners.compressed import CompressedClassifier, Kind, Learner
from scbounds.search.base import Search
from scbounds.search.sample import Sample
from scbounds.search.weights import optimised
from scbounds.support.sharing import shared


class Ensemble(CompressedClassifier):
    estimator: Learner | None
    n_estimators: int
    weights: str
    bound: str | None
    random_state: Any
    # The name of the weights that `_grow` gives.
    _own_weights: ClassVar[str]

    @abstractmethod
    def _default_learner(self) -> Learner: ...

    @abstractmethod
    def _grow(self, search: Search, sample: Sample) -> Iterable[tuple[Member, float]]:
        """The members in the order of their making, each with its weight."""

    def _kind(self) -> Kind:
        abstains = isinstance(self.estimator, Learner) and self.estimator._kind() == "abstaining"
        return "abstaining" if abstains else "vote"

    def _by_columns(self) -> bool:
        return isinstance(self.estimator, Learner) and self.estimator._by_columns()

    def _default_bound(self) -> str:
        return super()._default_bound() if self.bound is None else self.bound

    def _learner(self) -> Learner:
        learner = self._default_learner() if self.estimator is None else self.estimator
        if not isinstance(learner, Learner):
            raise TypeError(
                f"{type(self).__name__} takes a SetCoveringMachine, ThresholdSCM, RCENetwork, "
                f"DecisionListMachine, PACBayesSCM or CompressedSVC, and got {learner!r}. All "
                "members share one reconstruction function, so a PilotPipeline goes around "
                "the ensemble."
            )
        return learner

    def _pilot_size(self) -> int:
        return self._learner()._pilot_size()

    def _random_state(self) -> Any:
        # Members share one pilot set, so there is one seed: this one, or else the learner's.
        inner = getattr(self.estimator, "random_state", None)
        return inner if self.random_state is None else self.random_state

    def _learn_briefly(self, sample: Sample) -> Posterior:
        return self._learner()._learn(sample)

    def _learn(self, sample: Sample) -> Posterior:
        check_count("n_estimators", self.n_estimators, 1)
        check_choice("weights", self.weights, (self._own_weights, "optimal"))
        search = self._learner()._search(sample)
        self._check_bound(search.scheme)
        inputs = [type(self), self._learner(), self.n_estimators, sample]
        self._members = shared(inputs, lambda: list(self._grow(search, sample)))
        self.n_estimators_ = len(self._members)
        posterior = ListedPosterior.mix(search.scheme, self._members, sample.pilot)
        if self.weights == "optimal":
            return optimised(posterior, sample, (member for member, _ in self._members), self.bound)
        return posterior

    def _check_bound(self, scheme: Scheme) -> None:
        if self.bound is None:
            return
        check_choice("bound", self.bound, VOTE_BOUNDS)
        if scheme.abstains or scheme.soft:
            raise ValueError(
                f"bound={self.bound!r} is for deterministic voters that do not abstain, and those "
                f"of {type(self._learner()).__name__} are not. Leave it at None."
            )

    def _stage(self, members: int) -> ListedPosterior:
        """The first members with their own weights, as a smaller n_estimators gives them."""
        final: Any = self._posterior
        return ListedPosterior.mix(final.scheme, self._members[:members], final.pilot)

    def _weights_at(self, members: int) -> list[float]:
        stage, final = self._stage(members), cast(ListedPosterior, self._posterior)
        weights = dict(zip(stage.voters, stage.weights, strict=True))
        return [weights.get(voter, 0) for voter in final.voters]
