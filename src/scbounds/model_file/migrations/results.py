"""The results in a model file, computed again as the release that wrote it did.

Releases that wrote versions 1 and 2 proved less than this one, by arguments that are still sound.
"""

import pandas as pd

from scbounds.core.counter import Choice
from scbounds.guarantees.certifier import Certifier
from scbounds.guarantees.metric_table import has_intervals, table_at_level
from scbounds.guarantees.metrics import for_classes
from scbounds.guarantees.model_results import ModelResults, usual_results
from scbounds.guarantees.predictions import Predictions
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.arrays import Flags


class _OfVersion2(Certifier):
    def _choice(self) -> tuple[Flags, Choice]:
        """Every metric paid for a threshold's row, and counted guesses as answers."""
        return self.mistakes.outside[0], Choice(float(self.mistakes.log_priors[0]))

    def _metric_table(
        self,
        predictions: Predictions,
        names: list[str],
        subgroups: Subgroups,
        delta: float,
        intervals: bool,
    ) -> pd.DataFrame:
        """All rows got no more of δ than the smallest subgroup could, and tables had no limit."""
        metrics = for_classes(names, predictions.classes, predictions.positive)
        with_rows = sum(bool(rows.any()) for rows in subgroups.values())
        level = delta / len(metrics) / max(1, 2 * with_rows)
        return table_at_level(predictions, names, subgroups, delta, level, intervals=intervals)


def certifier_of_version(certifier: Certifier, version: int) -> Certifier:
    return certifier if version > 2 else _OfVersion2(certifier.model, certifier.data)


def metrics_from_flags(stored: ModelResults, version: int) -> list[str] | None:
    """The metrics that ``scbounds fit`` was told to bound. Before version 3 there was no choice."""
    if stored.metrics is None or version < 3:
        return None
    return stored.metrics.attrs["metrics"]


def results_of_fit(
    stored: ModelResults, version: int, certifier: Certifier, subgroups: Subgroups, delta: float
) -> ModelResults:
    """Compute what ``scbounds fit`` must have stored, whatever the file holds."""
    if version == 1:
        # It had no metrics, and its early files had no rates.
        rates = certifier.rates(delta) if stored.rates and certifier.has_rates else None
        return ModelResults(certifier.certificate(certifier.model.method.bound, delta), rates)
    metrics = metrics_from_flags(stored, version)
    intervals = version > 2 and stored.metrics is not None and has_intervals(stored.metrics)
    return usual_results(
        certifier_of_version(certifier, version), subgroups, delta, metrics, intervals
    )
