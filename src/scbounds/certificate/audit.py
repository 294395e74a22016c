"""Is a stored model the one that its seeds, its posterior and the training rows give?"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from scbounds.certificate.differences import Difference, compare, drawn
from scbounds.certificate.menu_audit import audit_menu
from scbounds.compression import storage
from scbounds.learners.base import Learner
from scbounds.learners.ensemble import Ensemble
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.subset_base import SubsetClassifier
from scbounds.learners.validation import as_labels, digest, to_signs
from scbounds.model_file.estimators import encode_transformer
from scbounds.model_file.model_record import BAD_VALUE, layers, plain
from scbounds.model_file.predictor import encode_vote
from scbounds.search.sample import set_aside
from scbounds.support.arrays import Floats, Signs
from scbounds.support.randomness import draw_pilot


def audit(model: Any, X: Any, y: Any, declared: Any = None) -> list[Difference]:
    """The differences of the first stage that has any; later ones would only follow from them.

    `declared` is an unfitted model whose options and seeds count as fixed before the data.
    Without it, those of `model` do.
    """
    pipelines, learner = layers(model)
    labels, declared = as_labels(y), clone(model if declared is None else declared)
    for number, pipeline in enumerate(pipelines):
        where = f"pipelines[{number}]"
        if not isinstance(declared, PilotPipeline):
            return [Difference(where, "should not be there")]
        if found := list(_pipeline(where, pipeline, declared, X, labels)):
            return found
        X, labels = pipeline._training_sample(X, labels)
        declared = declared.estimator
    if type(declared) is not type(learner):
        return [Difference("learner.class", f"should be {type(declared).__name__}")]
    if isinstance(learner, SubsetClassifier):
        return audit_menu(learner, X, labels, declared)
    rows, signs = learner._rows(X), to_signs(labels, learner.classes_)
    if digest(rows, signs) != learner._digest or not signs.all():
        return [Difference("learner.digest", "is not that of these rows and labels")]
    try:
        # The stored options pick the default bound, so they too must give these constants.
        for options in (declared, clone(learner)):
            if found := list(_constants(learner, options, rows, signs)):
                return found
        if learner._default_bound() != declared._default_bound():
            return [Difference("learner.options", f"should give {declared._default_bound()}")]
        return _predictor(learner, rows, signs)
    except BAD_VALUE as error:
        return [Difference("posterior", f"cannot be rebuilt: {str(error)[:200].rstrip('.')}")]


def _pipeline(
    where: str, pipeline: PilotPipeline, declared: PilotPipeline, X: Any, labels: Any
) -> Iterator[Difference]:
    table = pipeline._table(X, reset=False)
    pilot = draw_pilot(len(labels), declared.size, declared.random_state)[0]
    stored = {"size": pipeline.size, "seed": pipeline.seed_}
    stored["rows"] = len(pipeline.pilot_indices_) + len(pipeline._rest)
    derived = {"size": declared.size, "seed": declared.random_state, "rows": len(labels)}
    found = list(compare(where, stored, derived)) or drawn(
        f"{where}.pilot", pipeline.pilot_indices_, pilot
    )
    if not found:
        refitted = clone(declared.transformer).fit(_safe_indexing(table, pilot).copy())
        records = (plain(encode_transformer(part)) for part in (pipeline.transformer_, refitted))
        found = list(compare(f"{where}.transformer", *records))
    yield from found
    signs = to_signs(labels, pipeline.classes_)
    if not found and digest(pipeline._transform(table), signs) != pipeline._digest:
        yield Difference(f"{where}.digest", "is not that of these rows and labels")


def _constants(learner: Any, declared: Any, rows: Floats, signs: Signs) -> Iterator[Difference]:
    """The reconstruction function and the prior must follow from options and pilot rows alone."""
    sample = set_aside(rows, signs, declared._pilot_size(), declared._choose_seed())
    # Two stand-in rows replace the sample, so no constant can depend on it.
    stand_ins = np.outer([0.0, 1.0], np.ones(rows.shape[1]))
    blind = replace(sample, X=stand_ins, y=np.array([-1, 1], np.int8))
    base = declared._learner() if isinstance(declared, Ensemble) else declared
    if isinstance(base, Learner):
        scheme: Any = base._search(blind).scheme
        derived = {"scheme": scheme.name, "constants": asdict(scheme)}
    else:
        derived = storage.encode(base._learn(blind))
    stored = storage.encode(learner._posterior)
    if moved := drawn("posterior.pilot", stored.get("pilot", ()), sample.pilot):
        yield from moved
        return
    for name in ("scheme", "constants"):
        yield from compare(f"posterior.{name}", plain(stored[name]), plain(derived[name]))
    # Equal in value is not enough: a seed of 1.0 may draw other numbers than a seed of 1.
    for name, value in derived["constants"].items():
        if stored["constants"].get(name) == value and type(stored["constants"][name]) is not type(
            value
        ):
            yield Difference(f"posterior.constants.{name}", f"should be written {value!r}")


def _predictor(learner: Any, rows: Floats, signs: Signs) -> list[Difference]:
    rebuilt = learner._posterior.vote(rows, signs)
    stored, derived = (plain(encode_vote(vote)) for vote in (learner._vote, rebuilt))
    found = list(compare("predictor", stored, derived))
    # Another solver may move an SVM's coefficients by far more than rounding.
    if storage.encode(learner._posterior)["scheme"] == "svc":
        solved = (".coefficients", ".intercept")
        return [d._replace(fragile=d.fragile or any(s in d.where for s in solved)) for d in found]
    return found
