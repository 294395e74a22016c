"""What bagging and boosting share: members of one learner, pooled into one flat vote."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Self, cast

from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_choice, check_count
from scbounds.bounds.registry import VOTE_BOUNDS
from scbounds.compression.listed import ListedPosterior, Member
from scbounds.compression.posterior import Posterior
from scbounds.compression.voter import Scheme
from scbounds.learners.compressed import CompressedClassifier, Learner
from scbounds.model.plan import Kind, Sample
from scbounds.search.base import Search
from scbounds.search.weights import optimised
from scbounds.utils.arrays import Floats
from scbounds.utils.sharing import shared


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
        if self.bound is None:
            return super()._default_bound()
        check_choice("bound", self.bound, VOTE_BOUNDS)
        return self.bound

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

    def _scheme(self, pilot_rows: Floats) -> Scheme:
        scheme = self._learner()._scheme(pilot_rows)
        if self.bound is not None and (scheme.abstains or scheme.soft):
            raise ValueError(
                f"bound={self.bound!r} is for deterministic voters that do not abstain, and those "
                f"of {type(self._learner()).__name__} are not. Leave it at None."
            )
        return scheme

    def _learn(self, sample: Sample) -> Posterior:
        check_count("n_estimators", self.n_estimators, 1)
        check_choice("weights", self.weights, (self._own_weights, "optimal"))
        learner = self._learner()
        inputs = [type(self), learner, self.n_estimators, sample]
        self._members = shared(inputs, lambda: list(self._grow(learner._search(sample), sample)))
        posterior = ListedPosterior.mix(sample.scheme, self._members)
        if self.weights == "optimal":
            return optimised(posterior, sample, (member for member, _ in self._members), self.bound)
        return posterior

    def _fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Self:
        model = super()._fit(X, y, groups)._fitted
        return self._adopt(model.with_notes({"members": len(self._members)}))

    @property
    def n_estimators_(self) -> int:
        return self.__fitted_model__().notes["members"]


def weights_at(ensemble: Ensemble, members: int) -> list[float]:
    """Each voter's weight after the first members, as a smaller n_estimators would give it."""
    final = cast(ListedPosterior, ensemble._fitted.posterior)
    stage = ListedPosterior.mix(final.scheme, ensemble._members[:members])
    weights = dict(stage.proposal())
    return [weights.get(voter, 0) for voter in final.voters]
