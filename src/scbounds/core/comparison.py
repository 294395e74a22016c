"""Where the parts of a stored model differ from those that were built again from the rows.

Each place is named as in the model file.
"""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from scbounds.core.compression import Reconstructed
from scbounds.core.own_rows import Rows
from scbounds.core.pilot import Preprocessor
from scbounds.core.posterior import Posterior
from scbounds.core.subsets import OnSubset
from scbounds.core.threshold import Thresholded
from scbounds.core.training import Inputs
from scbounds.core.vote import Vote
from scbounds.tables.inputs import GUARDED_CELLS
from scbounds.utils.differences import Difference, compare, drawn
from scbounds.utils.records import plain

# Linear algebra and exp round differently on another processor. These arrays only add to a
# score, with factors of at most 1, so their total change limits the change of every score.
SOLVED, SCORE_TOLERANCE = ("coefficients", "intercepts", "values", "weights"), 1e-4
ROUNDING = 1e-12


def preprocessor_differences(
    where: str, stored: Preprocessor, rebuilt: Preprocessor
) -> Iterator[Difference]:
    if stored.given != rebuilt.given:
        yield from compare(f"{where}.rows", stored.given, rebuilt.given)
    elif found := drawn(f"{where}.pilot", stored.pilot, rebuilt.pilot):
        yield from found
    else:
        constants = (plain(each.constants()) for each in (stored, rebuilt))
        yield from compare(f"{where}.transformer.fitted", *constants)
        yield from input_differences(where, stored.inputs, rebuilt.inputs, rebuilt.given)


def input_differences(
    where: str, stored: Inputs, rebuilt: Inputs, rows: int
) -> Iterator[Difference]:
    before, now = map(_described, (stored, rebuilt))
    # Two fields serve only for messages. Older releases did not always write them, and a large
    # table of markers never has them.
    optional = (
        not stored.column_types.voters_type_columns
        or rows * stored.column_types.width > GUARDED_CELLS
    )
    for name in ("unordered_digest", "reading.profile"):
        if now[name] is None or (optional and before[name] is None):
            before[name] = now[name]
    return compare(where, before, now)


def _described(inputs: Inputs) -> dict[str, Any]:
    column_types, digest = inputs
    described = {
        "digest": digest.rows,
        "unordered_digest": digest.unordered,
        "grouped": digest.grouped,
        "reading.categorical": {
            c: (rule.name, spellings) for c, (rule, spellings) in column_types.categorical.items()
        },
        "reading.numeric": column_types.number_formats,
        "reading.profile": column_types.profile and column_types.profile._asdict(),
    }
    return plain(described)


def posterior_differences(stored: Posterior, rebuilt: Posterior) -> list[Difference]:
    if found := drawn("posterior.pilot", stored.pilot, rebuilt.pilot):
        return found
    for j, (before, now) in enumerate(zip(stored.voters, rebuilt.voters, strict=False)):
        if found := drawn(f"posterior.indices[{j}]", before.rows, now.rows):
            return found
    return list(compare("posterior", plain(stored), plain(rebuilt)))


def vote_differences(stored: Vote, rebuilt: Vote, X: Rows) -> Iterator[Difference]:
    stored_shares, shares = plain(stored.class_shares), plain(rebuilt.class_shares)
    yield from compare("predictor.class_shares", stored_shares, shares, ROUNDING)
    for j, (before, now) in enumerate(zip(stored.classifiers, rebuilt.classifiers, strict=True)):
        where = f"predictor.voters[{j}]"
        if isinstance(now, Thresholded):
            found = list(_on_subset(where, before.scorer, now.scorer, X))
            yield from found or _threshold(before, now, X)
        elif isinstance(now, OnSubset):
            yield from _on_subset(where, before, now, X)
        elif isinstance(now, Reconstructed):
            own = ({"rows": each.rows, "labels": each.labels} for each in (before, now))
            yield from compare(where, *map(plain, own))
        elif _encoded(before) != _encoded(now):
            for difference in compare(where, plain(before), plain(now)):
                # Another version of a library's solver may give other coefficients.
                is_solved = any(f".{name}" in difference.where for name in now.solved)
                yield difference._replace(fragile=difference.fragile or is_solved)


def _encoded(classifier: Any) -> bytes:
    return msgspec.msgpack.encode(classifier, enc_hook=lambda array: array.tolist())


def _on_subset(where: str, stored: OnSubset, rebuilt: OnSubset, X: Rows) -> Iterator[Difference]:
    before, now = ({"seen": list(each.seen), "digest": each.digest} for each in (stored, rebuilt))
    found = list(compare(where, before, now))
    if not found and rebuilt.digest is None:
        found = list(_models(f"{where}.model", stored.model, rebuilt.model))
    if not found and (changed := np.count_nonzero(stored.predict(X) != rebuilt.predict(X))):
        found = [Difference(where, f"labels {changed} row(s) unlike the rebuilt voter", True)]
    yield from found


def _models(where: str, stored: Any, rebuilt: Any) -> Iterator[Difference]:
    """Walk two fitted models field by field, so that none can be forgotten."""
    name = where.rpartition(".")[2]
    if isinstance(stored, msgspec.Struct) or isinstance(rebuilt, msgspec.Struct):
        if type(stored) is not type(rebuilt):
            yield Difference(where, "is not made of the models that its rows give", True)
            return
        for field in msgspec.structs.fields(rebuilt):
            values = (getattr(each, field.name) for each in (stored, rebuilt))
            yield from _models(f"{where}.{field.encode_name}", *values)
    elif isinstance(rebuilt, np.ndarray | float):
        if np.shape(stored) != np.shape(rebuilt):
            is_same = False
        elif name in SOLVED:
            is_same = np.abs(stored - rebuilt).sum() <= SCORE_TOLERANCE
        else:
            is_same = np.allclose(stored, rebuilt, rtol=ROUNDING * (name != "thresholds"), atol=0)
        if not is_same:
            # Another scikit-learn may grow other trees from the same seed.
            yield Difference(where, "is not what its rows give", name not in ("rows", "costs"))
    else:
        yield from compare(where, plain(stored), plain(rebuilt))


def _threshold(stored: Thresholded, rebuilt: Thresholded, X: Rows) -> Iterator[Difference]:
    """Rows may be tied at the threshold, so the stored scores must be well within its margin."""
    before, now = stored.threshold, rebuilt.threshold
    slack = rebuilt.margin(now or 0) / 4
    if (before is None) != (now is None) or abs((before or 0) - (now or 0)) > slack:
        yield Difference("predictor.threshold", f"should be {now!r}")
        return
    scores = [each.scorer.decision_function(X) for each in (stored, rebuilt)]
    decide = Thresholded.is_unsure if rebuilt.abstains else Thresholded.predict
    is_moved = np.abs(scores[0] - scores[1]).max() > slack
    if is_moved or not np.array_equal(decide(stored, X), decide(rebuilt, X)):
        yield Difference("predictor", "scores the rows unlike the rebuilt voter", True)
