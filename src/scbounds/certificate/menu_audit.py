"""Is a stored model over the menu the one that its seed and the training rows give?"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from scbounds.certificate.differences import Difference, compare, drawn
from scbounds.learners.subset_base import rebuild_all
from scbounds.model_file.menu_record import encode_voter
from scbounds.model_file.model_record import plain

# Linear algebra and exp round differently on another processor. These arrays only add to a
# score, with factors of at most 1, so their total change limits the change of every score.
SOLVED, SCORE_TOLERANCE = ("coefficients", "intercepts", "values"), 1e-4
ROUNDING = 1e-12


def audit_menu(model: Any, X: Any, y: Any, declared: Any) -> list[Difference]:
    options = [part.get_params() | {"n_jobs": None} for part in (model, declared)]
    if found := list(compare("learner.options", *plain(options))):
        return found
    try:
        table, codes = model._training_sample(X, y)
    except ValueError:
        return [Difference("learner.digest", "is not that of these rows and labels")]
    posterior, fresh = model._posterior, clone(declared)
    fresh._start(X, y)
    stored = {"rows": posterior.family.m, "kinds": model._kinds}
    derived = {"rows": len(codes), "kinds": fresh._kinds}
    if found := list(compare("posterior.constants", stored, derived)):
        return found
    if len(model.classes_) != len(fresh.classes_):
        return [Difference("classes", "are not those of these rows")]
    rebuilt, outputs = rebuild_all(posterior.family, posterior.numbers, table, codes)
    for j, (voter, true) in enumerate(zip(posterior.voters, rebuilt, strict=True)):
        where = f"predictor.menu[{j}]"
        found = drawn(f"posterior.indices[{j}]", voter.rows.tolist(), true.rows.tolist())
        if found := found or list(_compare(where, encode_voter(voter), encode_voter(true))):
            return found
        if changed := np.count_nonzero(voter.outputs(table) != outputs[j]):
            return [Difference(where, f"labels {changed} row(s) unlike the rebuilt voter", True)]
    return []


def _compare(where: str, stored: dict[str, Any], derived: dict[str, Any]) -> Iterator[Difference]:
    ours, theirs = stored.pop("model", {}), derived.pop("model", {})
    yield from compare(where, plain(stored), plain(derived))
    for name in (name for name in theirs if name in ours):
        a, b = np.asarray(ours[name], float), np.asarray(theirs[name], float)
        if a.shape != b.shape:
            same = False
        elif name in SOLVED:
            same = np.abs(a - b).sum() <= SCORE_TOLERANCE
        else:
            same = np.allclose(a, b, rtol=ROUNDING * (name != "thresholds"), atol=0)
        if not same:
            # Another scikit-learn may grow other trees from the same seed.
            yield Difference(f"{where}.model.{name}", "is not what its rows give", name != "rows")
