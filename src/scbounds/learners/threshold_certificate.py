"""What a `CertifiedThreshold` guarantees, and how it reads."""

from dataclasses import dataclass

from scbounds.support.percent import confidence_level, down, up

Label = str | int | float | bool | None


@dataclass(frozen=True, kw_only=True)
class ThresholdCertificate:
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

    def __str__(self) -> str:
        first, second = clauses_of(self)
        cases = " A case is one random row of a new subject." * self.per_subject
        return (
            f"With probability at least {confidence_level(self.delta)} over the training sample, "
            f"the model {first} (an extension of the paper). As a separate guarantee with the "
            f"same probability, it {second}.{cases}"
        )


def clauses_of(c: ThresholdCertificate) -> tuple[str, str]:
    """The target, and then what it costs."""
    if c.error_rate is not None:
        return (
            f"is wrong on at most {up(c.error_rate)} of the cases that it answers",
            f"answers at least {down(c.answered or 0)} of the cases",
        )
    misses = (
        f"misses at most {up(c.miss_rate or 0)} of the cases that are {c.positive!r}, the "
        "positive class"
    )
    alarms = (
        f"raises a false alarm on at most {up(c.false_alarm_rate or 0)} of the cases that are "
        f"{c.negative!r}"
    )
    return (misses, alarms) if c.target == "miss_rate" else (alarms, misses)
