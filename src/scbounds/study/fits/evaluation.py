"""The rows of bounds.csv, from a fit's stored evidence alone."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

from scbounds.bounds.own import NoRowsError, apply_own
from scbounds.bounds.registry import PROVED
from scbounds.bounds.result import Bound
from scbounds.guarantees.certificate import evaluate
from scbounds.guarantees.rates import class_rates
from scbounds.study.config.additions import Learner, OwnBound
from scbounds.study.config.user_code import cause_of
from scbounds.study.fits.outcome import Outcome, Stage
from scbounds.utils.errors import DataError
from scbounds.utils.records import Record

COLUMNS = (
    *("dataset", "split", "learner", "bound", "target", "lower", "upper", "test_risk"),
    *("delta", "abstain_cost", "m", "voters", "mean_size", "kl", "confidence", "budget"),
    *("empirical_error", "empirical_abstention", "test_error", "test_abstention"),
    *("status", "reason", "extension", "effective_voters", "joint_error", "disagreement"),
    *("guessing_error", "test_miss_rate", "test_false_alarm_rate", "miss_rate", "false_alarm_rate"),
    *("like", "training_rows", "like_upper"),
)
STAGE_COLUMNS = (*COLUMNS[:3], "members", *COLUMNS[3:])


@dataclass(frozen=True)
class Evaluation:
    delta: float
    abstain_cost: float
    own_bounds: list[OwnBound]

    def records(self, learner: Learner, outcome: Outcome) -> Iterator[Record]:
        """A record for each bound. Those of an ensemble's first members also have `members`."""
        if outcome.status != "ok":
            why = {"status": outcome.status, "reason": outcome.reason}
            yield from (self._named(learner, name, None) | why for name in learner.bounds)
            yield from (self._named(learner, own.like, own) | why for own in self.own_bounds)
            return
        shared = {"status": "ok"} | self._rates(outcome)
        for stage in outcome.stages:
            for name, own in self._wanted(learner, stage):
                record = self._named(learner, name, own)
                try:
                    evidence = stage.evidence.get(name) or outcome.evidence_for(name)
                except ValueError as why_not:
                    record |= {"status": "skipped", "reason": str(why_not)}
                else:
                    record |= self._measured(stage, name, own, evidence, shared)
                yield record | ({"members": stage.members} if stage.members else {})

    def _wanted(self, learner: Learner, stage: Stage) -> Iterator[tuple[str, OwnBound | None]]:
        """The learner's bounds, and then each of the user's with the one that it is like."""
        names = list(stage.evidence) if stage.members else learner.bounds
        yield from ((name, None) for name in names)
        for own in self.own_bounds:
            if own.like in names or not stage.members:
                yield own.like, own

    def _named(self, learner: Learner, name: str, own: OwnBound | None) -> Record:
        extension = PROVED[name].extension or learner.extension
        record = {"bound": name, "target": PROVED[name].risk_of, "extension": extension}
        if own:
            record |= {"bound": own.name, "like": name, "extension": True}
        return record | {"delta": self.delta}

    def _rates(self, outcome: Outcome) -> Record:
        if outcome.class_counts is None:
            return {}
        rates = class_rates(*outcome.class_counts, self.delta)
        return {"miss_rate": rates.miss_rate, "false_alarm_rate": rates.false_alarm_rate}

    def _measured(
        self, stage: Stage, name: str, own: OwnBound | None, evidence: Any, shared: Record
    ) -> Record:
        """The bound with its terms, and the test estimate of the very risk that it bounds."""
        bound: Bound = evaluate(name, evidence, self.delta, self.abstain_cost)
        columns = shared | stage.columns
        if own:
            columns["like_upper"] = bound.upper
            try:
                bound = own_bound(own, evidence, self.delta)
            except NoRowsError as why_not:
                return {"status": "skipped", "reason": str(why_not)}
        cost = float(self.abstain_cost) if PROVED[name].takes_abstain_cost else None
        error, abstention = stage.tested[PROVED[name].risk_of]
        terms = {term.name: getattr(bound, term.name) for term in fields(Bound)}
        if bound.voters is None:
            terms["effective_voters"] = None
        return (
            columns
            | terms
            | {
                "delta": self.delta,
                "budget": bound.budget,
                "abstain_cost": cost,
                "test_risk": error + (cost or 0) * abstention,
                "test_error": error,
                "test_abstention": abstention,
            }
        )


def own_bound(own: OwnBound, evidence: Any, delta: float) -> Bound:
    """Apply a user's bound. Whatever goes wrong in it is told with its key in the config."""
    try:
        return apply_own(own.load(), evidence, delta)
    except NoRowsError:
        raise
    except Exception as error:
        raise DataError(
            f"own_bounds.{own.name}: {cause_of(error)} It was given {evidence!r}."
        ) from error
