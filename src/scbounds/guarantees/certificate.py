"""The result of `certify`, and how it reads."""

from dataclasses import asdict, dataclass, field, fields

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.own import OwnBound, apply_own, name_of
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import BOUNDS, PROVED, marked
from scbounds.bounds.result import Bound
from scbounds.bounds.surrogate import SurrogateEvidence
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.result import Result
from scbounds.tables.hazards.statements import Statements

# What the name of a caller's own bound starts with.
OWN = "your own: "


@dataclass(frozen=True, kw_only=True)
class Certificate(Bound, Result):
    """A `Bound` on a fitted model. Print it to read it.

    Attributes
    ----------
    bound : str
        The name of the bound. That of a function of your own starts with ``"your own: "``.
    target : {"predict", "gibbs"}
        Whose risk is bounded: that of ``model.predict``, or that of the Gibbs classifier,
        which draws a voter for each row. A Gibbs bound says nothing direct about ``predict``.
    abstain_cost : float or None
        What an abstention adds to the risk, where that is part of the statement.
    per_subject : bool
        Whether the model was fitted with groups. The risk is then that on one random row of a new
        subject, and `m` counts subjects.
    stated : Statements
        What was stated with `independent`, `keep` and `fresh`.
    """

    bound: str
    target: str
    abstain_cost: float | None
    per_subject: bool = False
    stated: Statements = field(default=Statements(), compare=False, repr=False)

    @property
    def extension(self) -> bool:
        """Whether the bound goes beyond the paper. The manual proves those of this package."""
        return self.bound not in BOUNDS or BOUNDS[self.bound].extension

    def guarantees(self) -> list[Guarantee]:
        guarantee = Guarantee(
            measure="error" if self.target == "predict" else "gibbs_error",
            bound=self.upper,
            statement="certificate",
            delta=self.delta,
            field="certificate.upper",
            # The terms of the bound say whether it is one.
            extension=False,
            lower=self.lower,
            abstain_cost=self.abstain_cost,
        )
        return [guarantee]

    def _details(self) -> str:
        return "\n".join(f"  {name:<24}{value}" for name, value in terms_of(self).items())

    def __str__(self) -> str:
        text = super().__str__()
        if not self.bound.startswith(OWN):
            return text
        if self.target == "gibbs":
            text += '\nIf your bound is about the vote, pass like="factor_two" or like="tandem".'
        return f"This bound is your own, and is not proved here. If it is valid:\n{text}"


def evaluate(
    name: str,
    evidence: Evidence | PairEvidence | SurrogateEvidence,
    delta: float,
    abstain_cost: float,
) -> Certificate:
    """Apply a named bound."""
    named = PROVED[name]
    if named.takes_abstain_cost:
        cost = float(abstain_cost)
        bound = named.function(evidence, delta, cost)
    else:
        cost = None
        bound = named.function(evidence, delta)
    return Certificate(**asdict(bound), bound=name, target=named.risk_of, abstain_cost=cost)


def evaluate_own(
    function: OwnBound,
    evidence: Evidence | PairEvidence,
    delta: float,
    risk_of: str,
    cost: float | None,
) -> Certificate:
    """Apply a caller's own bound."""
    answer = apply_own(function, evidence, delta)
    terms = {each.name: getattr(answer, each.name) for each in fields(Bound)}
    return Certificate(**terms, bound=OWN + name_of(function), target=risk_of, abstain_cost=cost)


def terms_of(certificate: Certificate) -> dict[str, str]:
    """Write out the terms of the bound, under the names that are printed."""
    terms = {
        "bound": marked(certificate.bound) if certificate.bound in BOUNDS else certificate.bound,
        f"{'subjects' if certificate.per_subject else 'rows'} (m)": str(certificate.m),
    }
    if certificate.bound == "campi_garatti":
        # The rows that were not picked are there for being right, so their error rate flatters.
        wrong = certificate.empirical_error * (certificate.m - certificate.mean_size)
        counts = {"rows picked": certificate.mean_size, "other rows wrong": wrong}
        return terms | {name: f"{count:.0f}" for name, count in counts.items()}
    terms |= {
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
