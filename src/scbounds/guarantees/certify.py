"""`certify`: check that these are a fitted model's rows, count its voters' errors, and bound."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_delta, check_fraction
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.own import OwnBound
from scbounds.bounds.registry import SURROGATE
from scbounds.core.model import fitted_model
from scbounds.core.surrogates import HasSurrogates
from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.certifier import checked_certifier
from scbounds.guarantees.fingerprint import tied_to_model
from scbounds.guarantees.rates import RateCertificate
from scbounds.guarantees.surrogate import certify_by_surrogate
from scbounds.tables.hazards.statements import Statements


def certify(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    bound: str | OwnBound | None = None,
    delta: float = 0.05,
    abstain_cost: float = 0.5,
    *,
    like: str | None = None,
    groups: ArrayLike | None = None,
    independent: bool = False,
    keep: Sequence[str] = (),
    unlabelled: ArrayLike | None = None,
) -> Certificate:
    """Bound the risk of a fitted model, from its training rows alone.

    Parameters
    ----------
    model : a fitted learner, ensemble or PilotPipeline of this package
        The model to certify.
    X, y : array-like
        The rows that it was fitted on, in the same order.
    bound : str or function, default=None
        The name of a bound; the error for one that does not apply lists those that do. By
        default the kind of model picks a bound on ``model.predict``. Taking the least of
        several bounds costs a split of `delta` among them. A function of your own is called as
        ``bound(evidence, delta)``, and returns a `Bound` or an upper bound. The certificate then
        says that it is unproved, and `save` does not take it.
    delta : float in (0, 1], default=0.05
        The bound fails with at most this probability over the draw of the sample.
    abstain_cost : float in [0, 1], default=0.5
        What an abstention adds to the risk in ``"corollary11"``.
    like : str, default=None
        With a function for `bound`: the named bound whose place it takes. It gets the same
        evidence, and is about the same risk. So "factor_two" suits a bound on the vote, and
        "tandem" one on pairs of voters. With None it is about the Gibbs classifier.
    groups : array-like, default=None
        The groups that the model was fitted with, if any.
    independent : bool, default=False
        State that the rows are independent, although ids repeat, or rows are copies of others.
    keep : list of str, default=()
        State that these columns will say as much about new cases as they do here, although they
        seem to give the label away.
    unlabelled : array-like, default=None
        For a `WithSurrogate`, and no other model: new rows without labels, drawn as X was, that
        played no part in the fit.

    Returns
    -------
    Certificate
        Its `upper` is the bound. Print it to read it.

    Raises
    ------
    ValueError
        If these are not the training rows, if the bound does not apply to the model, or if the
        rows show a hazard, such as several rows of one subject. The message names the cure.
    TypeError
        If the model is not from this package. The message says how to wrap it.

    Examples
    --------
    >>> from scbounds import Bagging, SetCoveringMachine, certify
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = Bagging(SetCoveringMachine(), n_estimators=20, random_state=0).fit(X, y)
    >>> certify(model, X, y).target
    'predict'
    >>> certify(model, X, y, bound="theorem3").target
    'gibbs'
    """
    check_delta(delta)
    check_fraction("abstain_cost", abstain_cost)
    if like is not None and not callable(bound):
        raise ValueError("like is for a function of your own. Pass that as bound, or leave it out.")
    if isinstance(model, HasSurrogates):
        if bound not in (None, SURROGATE):
            raise ValueError(f"The only bound of a WithSurrogate is {SURROGATE!r}.")
        stated = Statements.of(independent, keep)
        return certify_by_surrogate(model.__surrogates__(), X, y, unlabelled, delta, groups, stated)
    if unlabelled is not None:
        raise ValueError("Only a WithSurrogate uses unlabelled rows. Fit WithSurrogate(model).")
    fitted = fitted_model(model)
    certifier = checked_certifier(fitted, X, y, groups, Statements.of(independent, keep))
    if callable(bound):
        return certifier.own_certificate(bound, like, delta, abstain_cost)
    name = fitted.method.bound if bound is None else bound
    return tied_to_model(certifier.certificate(name, delta, abstain_cost), fitted)


def evidence_of(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    independent: bool = False,
    keep: Sequence[str] = (),
) -> Evidence:
    """What a bound takes: each voter's weight, compression size, prior and errors.

    Parameters
    ----------
    model, X, y : model and array-likes
        As for `certify`.
    groups : array-like, default=None
        The groups that the model was fitted with, if any.
    independent : bool, default=False
        As for `certify`.
    keep : list of str, default=()
        As for `certify`.

    Returns
    -------
    Evidence
        For a posterior in closed form it is an `ExpectedEvidence`.

    Examples
    --------
    >>> from scbounds import SetCoveringMachine, certify, evidence_of
    >>> from scbounds.bounds import theorem3
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = SetCoveringMachine().fit(X, y)
    >>> theorem3(evidence_of(model, X, y), 0.05).upper == certify(model, X, y, "theorem3").upper
    True
    """
    stated = Statements.of(independent, keep)
    return checked_certifier(fitted_model(model), X, y, groups, stated).plain_evidence


def certify_rates(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    positive: Any = None,
    groups: ArrayLike | None = None,
    independent: bool = False,
    keep: Sequence[str] = (),
) -> RateCertificate:
    """Bound the miss rate and the false-alarm rate of a single voter. An extension.

    The two bounds hold together with probability 1 − delta. Together with one from `certify`, the
    two deltas add up.

    Parameters
    ----------
    model, X, y : model and array-likes
        As for `certify`.
    delta : float in (0, 1], default=0.05
        The chance that either bound fails.
    positive : label, default=None
        The class whose errors are misses. None is the model's own `positive`, or ``classes_[1]``.
    groups : array-like, default=None
        The groups that the model was fitted with, if any.
    independent : bool, default=False
        As for `certify`.
    keep : list of str, default=()
        As for `certify`.

    Returns
    -------
    RateCertificate

    Raises
    ------
    ValueError
        If these are not the training rows, or the model is not one voter on two classes.

    Examples
    --------
    >>> from scbounds import SetCoveringMachine, certify_rates
    >>> X, y = [[t] for t in range(400)], [0] * 340 + [1] * 60
    >>> rates = certify_rates(SetCoveringMachine().fit(X, y), X, y)
    >>> rates.misses, rates.miss_rate > 4 * rates.false_alarm_rate
    (0, True)
    """
    check_delta(delta)
    fitted = fitted_model(model)
    positive = fitted.method.positive if positive is None else positive
    certifier = checked_certifier(fitted, X, y, groups, Statements.of(independent, keep))
    return tied_to_model(certifier.rates(delta, positive), fitted)
