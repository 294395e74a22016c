"""Fit one learner on one training half, and keep only its posterior."""

from typing import Any

from scbounds.compression.storage import encode
from scbounds.learners.errors import UnsuitableSampleError
from scbounds.learners.registry import Recipe
from scbounds.support.arrays import Floats, Signs


def train(
    recipe: Recipe,
    X: Floats,
    y: Signs,
    *,
    members: int,
    seed: int,
    pilot_size: int,
    pools: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """A JSON record of the posterior, or of the learner's refusal. No pilot rows, no scaling.

    Calls on one sample may share `pools`, and so the voters that they fit on subsets.
    """
    model = recipe.build(members, seed)
    pilot: list[int] = []
    try:
        if recipe.on_subsets:
            from scbounds.experiments import subset_runs

            posterior = subset_runs.train(model, X, y, {} if pools is None else pools)
            built = {"members": members, "seed": seed}
            return _trained(posterior, [], {}) | {"built": built}
        if pilot_size:
            model, pilot = _fit_scaled(model, X, y, pilot_size, seed)
        else:
            model.fit(X, y)
    except UnsuitableSampleError as refusal:
        return {"status": "refused", "reason": str(refusal)}
    stages = {size: _weights_at(model, size) for size in stage_sizes(members) if recipe.staged}
    return _trained(encode(model._posterior), pilot, stages)


def _trained(posterior: Any, pilot: list[int], stages: dict[int, list[float]]) -> dict[str, Any]:
    return {"status": "ok", "scaling_rows": pilot, "posterior": posterior, "stages": stages}


def stage_sizes(members: int) -> list[int]:
    """1, 2, 5, 10, 20, 50 and so on, ending with `members`."""
    steps = (step * 10**power for power in range(len(str(members))) for step in (1, 2, 5))
    return [*(size for size in steps if size < members), members]


def _fit_scaled(model: Any, X: Floats, y: Signs, size: int, seed: int) -> tuple[Any, list[int]]:
    from sklearn.preprocessing import StandardScaler

    from scbounds.learners.pilot import PilotPipeline

    pipeline = PilotPipeline(StandardScaler(), model, size=size, random_state=seed).fit(X, y)
    return pipeline.estimator_, pipeline.pilot_indices_.tolist()


def _weights_at(ensemble: Any, size: int) -> list[float]:
    """The weights of the final posterior's voters after the first `size` members."""
    stage = ensemble._stage(size)
    weights = dict(zip(stage.voters, stage.weights, strict=True))
    return [weights.get(voter, 0) for voter in ensemble._posterior.voters]
