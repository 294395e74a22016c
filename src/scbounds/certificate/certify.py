"""`certify`: check the model and the rows, rebuild the voters, count, and bound."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline

from scbounds.bounds.checks import check_delta, check_fraction
from scbounds.certificate.audit import audit
from scbounds.certificate.certificate import Certificate
from scbounds.certificate.issuer import Issuer
from scbounds.certificate.rates import RateCertificate
from scbounds.learners.base import CompressedClassifier
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.subset_base import SubsetClassifier
from scbounds.model_file.model_record import is_loaded

Result = TypeVar("Result")


def certify(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    bound: str | None = None,
    delta: float = 0.05,
    abstain_cost: float = 0.5,
) -> Certificate:
    """Bound the risk of a fitted model, from its training rows alone.

    Parameters
    ----------
    model : a fitted learner, ensemble or ``PilotPipeline`` of this package
    X, y
        The rows that it was fitted on, in the same order.
    bound : str, optional
        The name of a bound; the error for one that does not apply lists those that do. By
        default the kind of model picks a bound on ``model.predict``. Taking the least of
        several bounds costs a split of `delta` among them.
    delta : float in (0, 1]
        The bound fails with at most this probability over the draw of the sample.
    abstain_cost : float in [0, 1]
        What an abstention adds to the risk in ``"corollary11"``.

    Examples
    --------
    >>> from scbounds import Bagging, SetCoveringMachine
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = Bagging(SetCoveringMachine(), n_estimators=20, random_state=0).fit(X, y)
    >>> certify(model, X, y).target
    'predict'
    >>> certify(model, X, y, bound="theorem3").target
    'gibbs'
    """
    check_delta(delta)
    check_fraction("abstain_cost", abstain_cost)
    return _audited(
        model, X, y, partial(certify_as_fitted, bound=bound, delta=delta, abstain_cost=abstain_cost)
    )


def certify_rates(model: Any, X: ArrayLike, y: ArrayLike, delta: float = 0.05) -> RateCertificate:
    """Bound the miss rate and the false-alarm rate of a single voter. An extension.

    The positive class is ``model.classes_[1]``. The two bounds hold together with probability
    1 − delta; together with one from `certify`, the two deltas add up.

    Parameters
    ----------
    model, X, y, delta
        As for `certify`.

    Examples
    --------
    >>> from scbounds import SetCoveringMachine
    >>> X, y = [[t] for t in range(400)], [0] * 340 + [1] * 60
    >>> rates = certify_rates(SetCoveringMachine().fit(X, y), X, y)
    >>> rates.misses, rates.miss_rate > 4 * rates.false_alarm_rate
    (0, True)
    """
    check_delta(delta)
    return _audited(model, X, y, partial(rates_as_fitted, delta=delta))


def certify_as_fitted(
    model: Any, X: ArrayLike, y: ArrayLike, bound: str | None, delta: float, abstain_cost: float
) -> Certificate:
    """Takes on trust that the predictor and the constants are those that `fit` made."""
    learner, rows, labels = counted(model, X, y)
    name = learner._default_bound() if bound is None else bound
    return Issuer(learner._posterior, rows, labels).issue(name, delta, abstain_cost)


def rates_as_fitted(model: Any, X: ArrayLike, y: ArrayLike, delta: float) -> RateCertificate:
    learner, rows, labels = counted(model, X, y)
    return Issuer(learner._posterior, rows, labels).rates(delta)


def counted(model: Any, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any, Any]:
    """The learner inside any wrappers, with its rows and labels as it saw them."""
    while not isinstance(model, CompressedClassifier | SubsetClassifier):
        model, X, y = _unwrap(model, X, y)
    rows, labels = model._training_sample(X, y)
    return model, rows, labels


def _audited(model: Any, X: ArrayLike, y: ArrayLike, certifier: Callable[..., Result]) -> Result:
    while not is_loaded(model) and not isinstance(model, CompressedClassifier | SubsetClassifier):
        model, X, y = _unwrap(model, X, y)
    result = certifier(model, X, y)
    if is_loaded(model) and (found := audit(model, X, y)):
        raise ValueError(
            f"The loaded model is not the one that these rows give: {found[0].where} "
            f"{found[0].what}. Its file was changed, or written with other library versions."
        )
    return result


def _unwrap(model: Any, X: ArrayLike, y: ArrayLike) -> tuple[Any, ArrayLike, ArrayLike]:
    """Step into a wrapper that keeps the bound valid, and refuse any other."""
    if isinstance(model, PilotPipeline):
        X, y = model._training_sample(X, y)
        return model.estimator_, X, y
    if isinstance(model, Pipeline):
        steps = [name for name, step in model.steps[:-1] if step not in (None, "passthrough")]
        if not steps:
            return model.steps[-1][1], X, y
        raise ValueError(
            f"This pipeline's preprocessing ({', '.join(steps)}) saw the whole sample. The voters "
            "then depend on rows outside their compression sets, and the bound could be too "
            "small. Use PilotPipeline(transformer, estimator), which fits the transformer on "
            "rows that the bound leaves out. A fixed formula can be applied to X beforehand."
        )
    raise TypeError(
        f"certify needs a learner, ensemble or PilotPipeline of this package, and got "
        f"{type(model).__name__}. Other models have no compression set, and a search such as "
        "GridSearchCV makes choices on the sample that the bound has not paid for, in its "
        "best_estimator_ as well. Wrap the unfitted model in Subsampling(model), or let the "
        "learner search, as in SetCoveringMachine(metric=[...])."
    )
