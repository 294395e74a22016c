"""`save` and `load`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from scbounds.core.audit import LeakError
from scbounds.core.model import FittedModel, fitted_model
from scbounds.core.scheme import Scheme
from scbounds.core.surrogates import ERROR_ONLY, HasSurrogates
from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.certifier import checked_certifier
from scbounds.guarantees.fingerprint import is_about
from scbounds.guarantees.model_results import ModelResults
from scbounds.guarantees.rates import RateCertificate
from scbounds.learners.base.pilot_pipeline import PilotPipeline, estimator_of
from scbounds.learners.registry import storable_classes
from scbounds.model_file.document import MODEL_FILE, Document, document_text, read_document
from scbounds.model_file.estimators import Given, check_storable
from scbounds.model_file.migrations.release import Release
from scbounds.model_file.verify import result_differences
from scbounds.tables.classes import as_labels
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.subgroups import subgroups_named
from scbounds.utils.atomic import Output, write_whole
from scbounds.utils.warning import quiet, warn

_SOURCES = {"certificate": "certify", "rates": "certify_rates", "metrics": "certify_metrics"}


def save(
    model: Any,
    path: str | Path,
    *,
    certificate: Certificate | None = None,
    rates: RateCertificate | None = None,
    metrics: pd.DataFrame | None = None,
    overwrite: bool = False,
) -> None:
    """Write a fitted model as JSON, atomically. The file may contain training rows, and no code.

    Parameters
    ----------
    model : a fitted learner, ensemble or PilotPipeline of this package
        A pipeline's transformer must be a ``TableEncoder`` or a ``StandardScaler``. Of estimators
        of your own inside ``Subsampling`` or ``CertifiedThreshold``, the file holds only what
        `load` needs to fit them again. Of a `SchemeClassifier`, it holds each voter's rows.
        Options are saved as they were in `fit`.
    path : str or Path
        It is written whole or not at all, and only its owner may read it.
    certificate : Certificate, default=None
        What `certify` gave for this model. ``scbounds verify`` needs it.
    rates : RateCertificate, default=None
        What `certify_rates` gave.
    metrics : DataFrame, default=None
        The whole table that `certify_metrics` gave.
    overwrite : bool, default=False
        Whether to replace a file that is not a model file.

    Raises
    ------
    TypeError
        If a model file cannot hold this model.
    ValueError
        If a certificate or table is about another model, or was changed, or if `path` holds a
        file of another kind.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from scbounds import SetCoveringMachine, certify, load, save
    >>> X, y = [[t] for t in range(200)], ["low"] * 120 + ["high"] * 80
    >>> model = SetCoveringMachine().fit(X, y)
    >>> with TemporaryDirectory() as folder:
    ...     save(model, f"{folder}/model.json", certificate=certify(model, X, y))
    ...     load(f"{folder}/model.json").predict([[3], [180]]).tolist()
    ['low', 'high']
    """
    if not isinstance(certificate, Certificate | None):
        raise TypeError(f"certificate must come from certify, got {type(certificate).__name__}.")
    if not isinstance(rates, RateCertificate | None):
        raise TypeError(f"rates must come from certify_rates, got {type(rates).__name__}.")
    if not isinstance(metrics, pd.DataFrame | None):
        raise TypeError("metrics must be the table from certify_metrics, as it came.")
    fitted = _storable(model)
    results: dict[str, Any] = {"certificate": certificate, "rates": rates, "metrics": metrics}
    for name, result in results.items():
        if result is not None and not is_about(result, fitted):
            raise ValueError(
                f"{name}= is not what {_SOURCES[name]} gave for this model, as it came. It is "
                "about another model or fit, was changed, or has a bound of your own. Call "
                f"{_SOURCES[name]} on this model, and pass its result."
            )
    made = ModelResults(**results)
    text = document_text(Document(fitted.with_statements(made.stated), made), path)
    write_whole({Output(Path(path), MODEL_FILE, overwrite): text})


def _storable(model: Any) -> FittedModel:
    """A wrapper of scikit-learn's would not come back from the file, so it is refused too."""
    if isinstance(model, HasSurrogates):
        raise ValueError(ERROR_ONLY)
    learner = model
    while type(learner) is PilotPipeline:
        learner = learner.estimator
    check_storable(learner, storable_classes())
    return fitted_model(model)


def load(
    path: str | Path,
    *,
    estimator: Any = None,
    scheme: Any = None,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    by: Any = None,
    independent: bool = False,
    keep: Sequence[str] = (),
) -> Any:
    """Read a model that `save` or ``scbounds fit`` wrote. No code of the file's runs.

    On its own, loading checks the file's form and not its bounds. Given the training rows, it also
    rebuilds the model and recomputes every saved guarantee.

    Parameters
    ----------
    path : str or Path
        A model file of any released version of the format.
    estimator : classifier, pipeline or list of them, default=None
        For a model around estimators of your own: the same ones, unfitted. It then needs X and y.
    scheme : Scheme, default=None
        For a model around a `SchemeClassifier`: the same scheme. Each voter is built again from
        the rows that the file holds for it.
    X, y : array-like, default=None
        The training rows, in their order.
    groups, by : array-like, default=None
        The groups that the model was fitted with, and the subgroups of its saved metrics, if any.
    independent : bool, default=False
        As for `certify`, in addition to what the file has stored.
    keep : list of str, default=()
        As for `certify`.

    Returns
    -------
    estimator
        The fitted model. It predicts exactly as the saved one, and its `random_state` is the seed
        that was used.

    Raises
    ------
    ValueError
        If the file is no model file or is damaged, or the rows give another model or guarantee.
    """
    if not isinstance(scheme, Scheme | None):
        raise TypeError(
            f"scheme must be an instance of your scheme, as MyScheme(), got {scheme!r}."
        )
    if (X is None) != (y is None) or (estimator is not None and X is None):
        raise ValueError("To rebuild and verify a model, pass its training rows as both X and y.")
    if X is None or y is None:
        return estimator_of(read_document(path, Given(scheme=scheme)).model)
    with quiet():
        document = read_document(path, Given(estimator, scheme, X, y, groups))
        if document.results.has_subgroups != (by is not None):
            raise ValueError(
                f"Pass by= just if the file's metrics have subgroups, and those of {path} have "
                f"{'some' if by is None else 'none'}."
            )
        try:
            certifier = checked_certifier(
                document.model, X, y, groups, Statements.of(independent, keep)
            )
        except (LeakError, HazardError) as error:
            if estimator is None:
                raise
            # Such a model cannot be loaded without its rows, and it must still predict.
            warn([f"The model predicts as before, and gives no guarantee. {error}"])
            return estimator_of(document.model.with_hazard(str(error)))
        subgroups = subgroups_named(by, len(as_labels(y)), X)
        recomputed = document.results.recomputed(
            Release(document.version).certifier(certifier), subgroups
        )
        for where, what, _ in result_differences(document, certifier, recomputed):
            raise ValueError(f"{path} is not verified: {where} {what}.")
    return estimator_of(certifier.model)
