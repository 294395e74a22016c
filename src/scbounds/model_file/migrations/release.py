"""What the release that wrote a model file did otherwise, which verifying it must repeat.

Releases that wrote versions 1 and 2 proved less than this one, by arguments that are still sound.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from scbounds.core.counter import Choice
from scbounds.core.model import FittedModel
from scbounds.core.pilot import Pilot
from scbounds.guarantees.certifier import Certifier
from scbounds.guarantees.metric_table import has_intervals, table_at_level
from scbounds.guarantees.metrics import for_classes
from scbounds.guarantees.model_results import ModelResults, usual_results
from scbounds.guarantees.predictions import Predictions
from scbounds.model_file.estimators import estimator_record
from scbounds.model_file.migrations.presets import declared_model
from scbounds.model_file.migrations.reading import version_of
from scbounds.model_file.origin import Origin
from scbounds.model_file.schema import VERSION
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.arrays import Flags
from scbounds.utils.differences import Difference, compare
from scbounds.utils.records import Record, plain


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


@dataclass(frozen=True)
class Release:
    """The release that wrote files of this version."""

    version: int = VERSION

    @property
    def had_groups(self) -> bool:
        """Whether any learner took groups. Otherwise it was given one row of each subject."""
        return self.version > 1

    @property
    def proved_less(self) -> bool:
        """Whether a stored bound may be looser than the one that is computed today."""
        return self.version < 3

    def certifier(self, certifier: Certifier) -> Certifier:
        """The certifier that bounds metrics as this release did."""
        return _OfVersion2(certifier.model, certifier.data) if self.proved_less else certifier

    def metrics_from_flags(self, stored: ModelResults) -> list[str] | None:
        """The metrics that ``scbounds fit`` was told to bound, if it offered a choice."""
        if stored.metrics is None or self.version < 3:
            return None
        return stored.metrics.attrs["metrics"]

    def results_of_fit(
        self, stored: ModelResults, certifier: Certifier, subgroups: Subgroups, delta: float
    ) -> ModelResults:
        """Compute what ``scbounds fit`` must have stored, whatever the file holds."""
        if self.version == 1:
            # It had no metrics, and its early files had no rates.
            rates = certifier.rates(delta) if stored.rates and certifier.has_rates else None
            return ModelResults(certifier.certificate(certifier.model.method.bound, delta), rates)
        metrics = self.metrics_from_flags(stored)
        intervals = (
            self.version > 2 and stored.metrics is not None and has_intervals(stored.metrics)
        )
        return usual_results(self.certifier(certifier), subgroups, delta, metrics, intervals)

    def unlike_fit(self, model: FittedModel, origin: Origin, seed: int) -> Iterator[Difference]:
        """The flags of ``scbounds fit`` fix every option, whatever the file says."""
        pilots, learner = declared_model(self.version, origin.learner, seed, origin.settings)
        stored = [_pilot_record(each.draw) for each in model.preprocessors]
        yield from compare("pipelines", stored, list(map(_pilot_record, pilots)))
        options, declared = (plain(estimator_record(each)) for each in (model.estimator, learner))
        yield from compare("learner", options, declared)
        for column_types, _ in model.all_inputs:
            yield from compare("reading.version", version_of(column_types.rules), self.version)
        if self.version > 1 and model.column_types.profile is None:
            yield Difference("reading.profile", "is missing")


def _pilot_record(draw: Pilot) -> Record:
    return {"size": draw.size, "seed": draw.seed, "transformer": repr(draw.transformer)}
