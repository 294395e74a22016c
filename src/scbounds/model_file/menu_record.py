"""A fitted model over the menu as plain JSON values, and back."""

import math
from typing import Any

import numpy as np

from scbounds.compression.menu.family import EDITION, MenuVoter
from scbounds.compression.menu.kernels import KernelMix
from scbounds.compression.menu.trees import Trees
from scbounds.compression.storage import Record
from scbounds.compression.subsets import SubsetPosterior, SubsetVoter
from scbounds.model_file.predictor import floats
from scbounds.support.arrays import Indices
from scbounds.tables.columns import CATEGORICAL, NUMERIC
from scbounds.tables.encoding import Cells

# A model is stored as the fields of its class, so renaming one changes the file format.
KINDS: dict[str, Any] = {"kernel_mix": KernelMix, "trees": Trees}
WHOLE = ("roots", "features", "left", "right")


def encode_parts(model: Any) -> Record:
    posterior = model._posterior
    return {
        "posterior": {
            "scheme": "menu",
            "constants": {"edition": EDITION, "rows": posterior.family.m, "kinds": model._kinds},
            "pilot": [],
            "indices": [voter.rows for voter in posterior.voters],
            "messages": posterior.numbers[:, None],
            "weights": posterior.weights,
        },
        "predictor": {"menu": list(map(encode_voter, posterior.voters))},
    }


def encode_voter(voter: Any) -> Record:
    if (fitted := voter.predictor) is None:
        return {"kind": "constant", "seen": voter.seen}
    (kind,) = (name for name in KINDS if KINDS[name] is type(fitted.model))
    shared = {"kind": kind, "seen": voter.seen, "columns": fitted.columns, "costs": fitted.costs}
    return shared | {"model": vars(fitted.model)}


def decode_family(model: Any, record: Record) -> Any:
    """Restore what `fit` learns before it fits a voter."""
    constants = record["constants"]
    if record["scheme"] != "menu" or record["pilot"] or not model._uses_menu():
        raise ValueError("it is not a posterior over the menu")
    if constants["edition"] != EDITION:
        raise ValueError(f"menu edition {constants['edition']!r} needs a newer scbounds")
    model._menu, model._kinds = True, list(constants["kinds"])
    if len(model._kinds) != model.n_features_in_ or {*model._kinds} - {NUMERIC, CATEGORICAL}:
        raise ValueError("it needs a kind for each column")
    family = model._family(_whole(constants["rows"]).item())
    numbers, weights = _whole(record["messages"]), floats(record["weights"])
    if numbers.shape != (len(weights), 1) or len(record["indices"]) != len(weights):
        raise ValueError("it needs an index set, a number and a weight for each voter")
    # Any other number would be a voter that the prior has not paid for.
    if len({*numbers.flat} & {*range(len(family.draws))}) != len(weights):
        raise ValueError("it lists a voter twice, or one that is not on the menu")
    if (weights <= 0).any() or abs(math.fsum(weights) - 1) > 1e-12:
        raise ValueError(f"its weights must be positive and sum to 1, not {math.fsum(weights)}")
    return family, numbers[:, 0], weights, list(map(_whole, record["indices"]))


def decode_voters(model: Any, listed: Any, records: list[Record]) -> SubsetPosterior:
    family, numbers, weights, indices = listed
    voters = [_decode_voter(*pair, model) for pair in zip(indices, records, strict=True)]
    posterior = SubsetPosterior(family, numbers, weights, tuple(voters), len(model.classes_))
    text = {c: [""] for c, kind in enumerate(model._kinds) if kind == CATEGORICAL}
    posterior.shares(Cells(np.zeros((1, len(model._kinds))), text))
    return posterior


def _decode_voter(rows: Indices, record: Record, model: Any) -> SubsetVoter:
    seen = _whole(record["seen"])
    if seen.ndim != 1 or not ((seen >= 0) & (seen < len(model.classes_))).all():
        raise ValueError("a voter has a class that the model lacks")
    if record["kind"] == "constant":
        return SubsetVoter(rows, seen, None)
    if [column["kind"] for column in record["columns"]] != model._kinds:
        raise ValueError("a voter's columns are not the model's")
    fields = {
        name: _whole(value) if name in WHOLE else value if name == "boosted" else floats(value)
        for name, value in record["model"].items()
    }
    inner, costs = KINDS[record["kind"]](**fields), floats(record["costs"])
    if costs.shape != seen.shape:
        raise ValueError("a voter needs a cost for each of its classes")
    if isinstance(inner, Trees):
        _check_trees(inner, sum(len(c.get("categories", "1")) for c in record["columns"]))
    return SubsetVoter(rows, seen, MenuVoter(record["columns"], inner, costs))


def _check_trees(trees: Trees, features: int) -> None:
    """So that every walk ends, on a leaf."""
    nodes, inner = np.arange(len(trees.values)), trees.left >= 0
    children = np.array([trees.left, trees.right])[:, inner]
    if not (
        ((children > nodes[inner]) & (children < len(nodes))).all()
        and np.isin(trees.features[nodes], range(features)).all()
        and trees.thresholds.shape == nodes.shape
    ):
        raise ValueError("a tree's nodes do not fit together")


def _whole(values: Any) -> Indices:
    array = np.array(values)
    if array.dtype.kind != "i":
        raise ValueError("an array holds something other than whole numbers")
    return array
