"""What a `CertifiedThreshold` guarantees, and how it reads."""

from dataclasses import dataclass, field

from scbounds.core.model import FittedModel
from scbounds.guarantees.guarantee import Guarantee, Label
from scbounds.guarantees.result import Result
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.statements import Statements

# For each target, the measure that meeting it makes worse.
_COSTS = {
    "miss_rate": "false_alarm_rate",
    "false_alarm_rate": "miss_rate",
    "error_rate": "answered",
}


@dataclass(frozen=True, kw_only=True)
class ThresholdCertificate(Result):
    """The target that was met, and a bound on what meeting it costs. An extension.

    Each of the two fails with probability at most `delta`. Print it to read it.

    Attributes
    ----------
    target : {"miss_rate", "false_alarm_rate", "error_rate"}
        The attribute that holds the target.
    miss_rate, false_alarm_rate : float or None
        Upper bounds on the errors on the positive and the negative class. None if it abstains.
    error_rate, answered : float or None
        If it abstains: an upper bound on the errors among the cases that it answers, and a lower
        bound on the share of cases that it answers.
    delta : float
        The chance that each bound fails.
    positive, negative : labels or None
        The two classes.
    per_subject : bool
        Whether a case is one random row of a new subject.
    stated : Statements
        What was stated with `independent`, `keep` and `fresh`.
    """

    target: str
    delta: float
    miss_rate: float | None = None
    false_alarm_rate: float | None = None
    error_rate: float | None = None
    answered: float | None = None
    positive: Label = None
    negative: Label = None
    per_subject: bool = False
    stated: Statements = field(default=Statements(), compare=False, repr=False)

    def guarantees(self) -> list[Guarantee]:
        labels = {"miss_rate": self.positive, "false_alarm_rate": self.negative}
        # The target comes first, and then what it costs. Each is a statement of its own.
        return [
            Guarantee(
                measure=measure,
                bound=getattr(self, measure),
                statement=measure,
                delta=self.delta,
                field=f"learner.facts.{measure}",
                label=labels.get(measure),
                answered_only=measure not in labels,
            )
            for measure in (self.target, _COSTS[self.target])
        ]


def target_certificate(model: FittedModel) -> ThresholdCertificate | None:
    if not model.target_bounds:
        return None
    if hazard := model.hazard:
        raise HazardError(hazard)
    bounds, names = dict(model.target_bounds), model.classes.tolist()
    if (at := bounds.pop("positive")) is not None:
        bounds |= {"positive": names[at], "negative": names[1 - at]}
    return ThresholdCertificate(**bounds, per_subject=model.grouped, stated=model.stated)
