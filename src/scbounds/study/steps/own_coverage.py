"""Put the user's bounds through the coverage study."""

import json
from pathlib import Path

from scbounds.study.claims.own_coverage import study
from scbounds.study.config.additions import Additions
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.results import write_results


def simulate(own_bounds: str, samples: int, seed: int, abstain_cost: float, out: Path) -> None:
    """Write how often each bound fails. `own_bounds` is that key of the config, as JSON."""
    own = Additions.of({"own_bounds": json.loads(own_bounds)}).own_bounds
    with trusting_inputs():
        table = study(list(own.values()), samples, seed, abstain_cost)
    write_results(table, out)
