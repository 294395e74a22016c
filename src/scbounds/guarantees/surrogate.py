"""Extension: count for the bound by a surrogate, and check the unlabelled rows."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scbounds.bounds.registry import SURROGATE, marked
from scbounds.bounds.surrogate import SurrogateEvidence, surrogate_bound
from scbounds.core.check import check_row_by_row
from scbounds.core.estimators import FittedEstimator
from scbounds.core.model import FittedModel
from scbounds.core.own_rows import handed_over
from scbounds.core.surrogates import LOG_SHARE, Surrogates
from scbounds.core.vote import labels_of
from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.certifier import certifier_for, checked_certifier
from scbounds.tables.hazards.frames import inspected
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.hazards.unlabelled import check_independent, check_new
from scbounds.utils.warning import quiet

NEEDS_ROWS = (
    "A WithSurrogate is certified with unlabelled=X_new: new rows, drawn as the training rows "
    "were, that played no part in the fit. They need no labels. Without such rows, fit "
    "Subsampling(estimator, voting='best', n_estimators=6) in its place."
)


@dataclass(frozen=True, kw_only=True)
class SurrogateCertificate(Certificate):
    """A `Certificate` whose terms are those of a surrogate, and whose bound is on the model."""

    unlabelled: int

    def _details(self) -> str:
        terms = {
            "bound": marked(self.bound),
            "rows (m)": self.m,
            "surrogate's rows": f"{self.mean_size:.0f}",
            "its error on the others": f"{self.empirical_error:.4f}",
            "unlabelled rows": self.unlabelled,
            "disagreement on those": f"{self.disagreement:.4f}",
        }
        return "\n".join(f"  {name:<24}{value}" for name, value in terms.items())

    def __str__(self) -> str:
        return (
            f"{super().__str__()}\n  The unlabelled rows are further independent draws, and "
            "played no part in the fit or in any choice."
        )


def certify_by_surrogate(
    fitted: Surrogates,
    X: ArrayLike,
    y: ArrayLike,
    unlabelled: Any,
    delta: float,
    groups: Any,
    stated: Statements,
) -> SurrogateCertificate:
    """Check a user's rows of both kinds, and bound the classifier's risk."""
    if unlabelled is None:
        raise ValueError(NEEDS_ROWS)
    certifier = checked_certifier(fitted.clones, X, y, groups, stated)
    model = certifier.model
    with quiet():
        rows = model.rows(unlabelled)
        check_new(certifier.data.X, rows, model.column_types)
        classifier = FittedEstimator(fitted.classifier, model.classes)
        check_row_by_row(type(fitted.classifier).__name__, classifier, handed_over(rows))
        if not model.stated.independent:
            # The predictions stand in for the labels.
            check_independent(inspected(unlabelled, classifier.predict(handed_over(rows)), None))
        evidence = surrogate_evidence(fitted, X, y, unlabelled)
    return SurrogateCertificate(
        **asdict(surrogate_bound(evidence, delta)),
        bound=SURROGATE,
        target="predict",
        abstain_cost=None,
        stated=model.stated,
        unlabelled=evidence.unlabelled,
    )


def surrogate_evidence(
    fitted: Surrogates, X: ArrayLike, y: ArrayLike, unlabelled: Any
) -> SurrogateEvidence:
    """Count each surrogate's errors outside its subset, and where it differs from the model."""
    classes, rows = fitted.clones.classes, fitted.clones.rows(unlabelled)
    predicted = classes[FittedEstimator(fitted.classifier, classes).predict(handed_over(rows))]
    certifiers = [certifier_for(model, X, y) for model in fitted.models]
    counts = [certifier.counts for certifier in certifiers]
    differences = [_differences(each.model, unlabelled, predicted) for each in certifiers]
    return SurrogateEvidence(
        m=counts[0].m,
        unlabelled=len(predicted),
        sizes=np.concatenate([each.sizes for each in counts]),
        errors=np.concatenate([each.errors for each in counts]).astype(np.int64),
        differences=np.concatenate(differences),
        log_priors=np.concatenate([each.log_priors for each in counts]) + LOG_SHARE,
    )


def _differences(model: FittedModel, unlabelled: Any, predicted: Any) -> list[int]:
    """For each voter, on how many of the rows its label is not the predicted one."""
    rows = model.rows(unlabelled)
    return [
        int(np.sum(model.classes[labels_of(voter, handed_over(rows))] != predicted))
        for voter in model.vote.classifiers
    ]
