"""The result of `certify`, and how it reads."""

from dataclasses import asdict, dataclass

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import BOUNDS, marked
from scbounds.bounds.result import Bound
from scbounds.support.percent import confidence_level, down, up

ASSUMPTIONS = (
    "Assumed, and not checked: the rows are independent draws (one row per subject) from the "
    "distribution of future rows; no scaling, feature selection or search over metrics, "
    "kernels, radii, priors or seeds was done on them beforehand; and this bound "
    "was chosen before its value was seen."
)

PER_SUBJECT = " on one random row of a new subject"


@dataclass(frozen=True, kw_only=True)
class Certificate(Bound):
    """A :class:`~scbounds.bounds.Bound` on a fitted model. Print it to read it.

    Attributes
    ----------
    bound : str
        The name of the bound.
    target : {"predict", "gibbs"}
        Whose risk is bounded: that of ``model.predict``, or that of the Gibbs classifier,
        which draws a voter for each row. A Gibbs bound says nothing direct about ``predict``.
    abstain_cost : float or None
        What an abstention adds to the risk, where that is part of the statement.
    per_subject : bool
        Whether the model was fitted with groups. The risk is then that on one random row of a new
        subject, and `m` counts subjects.
    """

    bound: str
    target: str
    abstain_cost: float | None
    per_subject: bool = False

    @property
    def extension(self) -> bool:
        """Whether the bound goes beyond the paper. docs/extensions.md proves those that do."""
        return BOUNDS[self.bound].extension

    def __str__(self) -> str:
        table = "\n".join(f"  {name:<24}{value}" for name, value in terms_of(self).items())
        return f"{sentence_of(self)}\n\n{table}\n\n{assumptions(self.per_subject)}"


def evaluate(
    name: str, evidence: Evidence | PairEvidence, delta: float, abstain_cost: float
) -> Certificate:
    """Apply a named bound."""
    named = BOUNDS[name]
    cost = [float(abstain_cost)] if named.takes_abstain_cost else []
    terms = asdict(named.function(evidence, delta, *cost))
    return Certificate(
        **terms, bound=name, target=named.target, abstain_cost=next(iter(cost), None)
    )


def terms_of(certificate: Certificate) -> dict[str, str]:
    terms = {
        "bound": marked(certificate.bound),
        f"{'subjects' if certificate.per_subject else 'rows'} (m)": str(certificate.m),
        "distinct voters": str(certificate.voters or "in closed form"),
        "mean compression size": f"{certificate.mean_size:.2f}",
        "empirical error": f"{certificate.empirical_error:.4f}",
        "empirical abstention": f"{certificate.empirical_abstention:.4f}",
        "KL (nats)": f"{certificate.kl:.2f}",
        "confidence term (nats)": f"{certificate.confidence:.2f}",
    }
    if not certificate.empirical_abstention:
        del terms["empirical abstention"]
    if certificate.joint_error is not None:
        terms["joint error of pairs"] = f"{certificate.joint_error:.4f}"
        terms["disagreement of pairs"] = f"{certificate.disagreement:.4f}"
    return terms


def sentence_of(certificate: Certificate) -> str:
    subject = "the error rate of predict"
    if certificate.target == "gibbs":
        subject = "the error rate of the Gibbs classifier (not of predict)"
    if certificate.per_subject:
        subject += PER_SUBJECT
    if certificate.abstain_cost is not None:
        subject += f", with an abstention counted as {certificate.abstain_cost:g} of an error,"
    claim = f"at most {up(certificate.upper)}"
    if certificate.lower >= 1e-4:
        claim = f"at least {down(certificate.lower)} and {claim}"
    vacuous = " This upper bound is vacuous." if certificate.upper == 1 else ""
    return (
        f"With probability at least {confidence_level(certificate.delta)} over the training "
        f"sample, {subject} is {claim}.{vacuous}"
    )


def assumptions(per_subject: bool) -> str:
    if per_subject:
        rows = (
            "the rows are independent draws (one row per subject) from the distribution of "
            "future rows"
        )
        return ASSUMPTIONS.replace(rows, "the subjects are independent draws, like future ones")
    return ASSUMPTIONS
