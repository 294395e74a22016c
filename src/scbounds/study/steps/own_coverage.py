"""Put the user's bounds, schemes and weights through the coverage study."""

import json
from pathlib import Path

from scbounds.study.claims.own_coverage import study
from scbounds.study.config.additions import Additions
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.results import write_results


def simulate(own: str, samples: int, seed: int, abstain_cost: float, out: Path) -> None:
    """Write how often each bound fails. `own` has the config's keys for them, as JSON."""
    additions = Additions.of(json.loads(own))
    bounds, learners = list(additions.own_bounds.values()), additions.coded_learners
    with trusting_inputs():
        table = study(bounds, samples, seed, abstain_cost, learners)
    write_results(table, out)
