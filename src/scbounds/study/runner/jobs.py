"""The jobs that a checked config asks for, and what each one depends on."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from scbounds.study import compared, contents
from scbounds.study.claims import CLAIMS
from scbounds.study.config import own_tables
from scbounds.study.config.additions import Additions
from scbounds.study.keys import digest_of
from scbounds.study.published import cells as published

ENSEMBLES = ["scm", "bagged_scm", "boosted_scm", "rce", "bagged_rce", "boosted_rce"]


@dataclass(frozen=True)
class Jobs:
    config: dict[str, Any]

    @cached_property
    def additions(self) -> Additions:
        return Additions.of(self.config)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each data set's key in file names, and its name in tables."""
        own = {own_tables.key(name): name for name in self.config["tables"]}
        return {name: name for name in self.config["datasets"]} | own

    @property
    def datasets(self) -> list[str]:
        return list(self.names)

    @property
    def own(self) -> list[str]:
        """The keys of the user's tables."""
        return self.datasets[len(self.config["datasets"]) :]

    def own_file(self, dataset: str) -> str:
        return own_tables.file_of(self.names[dataset], self.own_entry(dataset))

    def own_entry(self, dataset: str) -> dict[str, Any]:
        return self.config["tables"][self.names[dataset]]

    def own_contents(self, dataset: str) -> str:
        """The checksum of a user's table. One that the config gives is checked elsewhere."""
        return self.own_entry(dataset).get("sha256") or digest_of(Path(self.own_file(dataset)))

    def own_options(self, dataset: str) -> str:
        """The options for reading a user's table, as JSON. Its source is not among them."""
        entry = self.own_entry(dataset)
        reading = entry.keys() - {"path", "url", "sha256"}
        return json.dumps({key: entry[key] for key in sorted(reading)})

    def fetched(self) -> list[str]:
        """The user's tables that have a URL."""
        return [dataset for dataset in self.own if "url" in self.own_entry(dataset)]

    @property
    def downloads(self) -> bool:
        return self.config["source"] == "uci" or bool(self.config["mirror"])

    @property
    def pilot_size(self) -> int:
        return self.config["pilot_size"] if self.config["scaling"] == "pilot" else 0

    def splits(self, dataset: str) -> int:
        return self._overrides(dataset).get("splits", self.config["splits"])

    def train_share(self, dataset: str) -> float:
        return self._overrides(dataset).get("train_share", self.config["train_share"])

    def max_rows(self, dataset: str) -> int:
        """The most rows that a split may use, or 0 for all."""
        return self._overrides(dataset).get("max_rows", 0)

    def learners(self, dataset: str) -> list[str]:
        listed = self._overrides(dataset).get("learners", self.config["learners"])
        return [*listed, *self.additions.own_learners]

    def sample_sizes(self, dataset: str) -> list[int]:
        return (
            self._overrides(dataset).get("sample_sizes", [])
            if self.compared_learners(dataset)
            else []
        )

    def compared_learners(self, dataset: str) -> list[str]:
        listed = {*compared.VOTES, *(each.learner for each in compared.METHODS)}
        return [*sorted(listed & {*self.learners(dataset)}), *self.additions.own_learners]

    def claims(self, reads: str | None = None) -> list[str]:
        """The claims asked for whose learners all run on some set. `reads` selects by input."""
        return [
            name
            for name, claim in CLAIMS.items()
            if name in self.config["claims"]
            and self._running(claim.learners)
            and (reads is None or reads == claim.reads)
        ]

    def typeset(self) -> list[str]:
        """The tables that are joined from the studies."""
        tables = {"claims": self.claims(), "published": self.published()}
        return [name for name in tables if tables[name]]

    def summaries(self) -> list[str]:
        """The tables that follow from bounds.csv."""
        return contents.tables_of(self.used(), own_bounds=bool(self.additions.own_bounds))

    def figures(self) -> list[str]:
        """The figures that are drawn from the certificates."""
        names = contents.figures_of(self.used())
        if any("corollary11" in self.additions.learners[name].bounds for name in self.used()):
            names.append("region")
        if self.nested():
            names += ["sample_size", "vote_sizes"]
        if self.additions.own_bounds:
            names.append("own_bounds")
        return names

    def study_figures(self) -> list[str]:
        names = ["plane", *(f"claim_{name}" for name in self.claims())]
        return [*names, "own_coverage"] if self.additions.are_simulated else names

    def timed(self) -> list[str]:
        """The names of the jobs that are timed, so that timings of older configs are ignored."""
        studies = {"bounds": "bounds", "fits": "posteriors", "simulations": "nothing"}
        tables = {"means": True, "studies": self.typeset(), "sizes": self.nested()}
        names = {
            "download": self.config["datasets"] if self.downloads else [],
            "download_own": self.fetched(),
            **dict.fromkeys(["prepare", "split", "train", "evaluate"], self.datasets),
            **dict.fromkeys(["nest", "train_sizes", "evaluate_sizes"], self.nested()),
            "study": [job for job in studies if self.claims(studies[job])],
            "simulate_own": ["all"] if self.additions.are_simulated else [],
            "fit_plane": ["all"],
            "reproduce": self.published(),
            "tabulate": [job for job in tables if tables[job]],
            "draw": ["certificates", "claims"],
            "compare": ["all"],
        }
        return [f"{rule}/{job}" for rule in names for job in names[rule]]

    def used(self) -> list[str]:
        """The learners that run on some set, the user's own included."""
        return [name for name in self.additions.learners if self._running([name])]

    def _running(self, learners: list[str]) -> list[str]:
        """The sets on which all of these learners run."""
        return [name for name in self.datasets if set(learners) <= set(self.learners(name))]

    def nested(self) -> list[str]:
        """The sets that are also fitted on fewer rows."""
        return [name for name in self.datasets if self.sample_sizes(name)]

    def published(self) -> list[str]:
        """The sets on which the companion papers' experiments are repeated."""
        with_cells = published.DATASETS.get(self.config["published"], ())
        return [name for name in self.config["datasets"] if name in with_cells]

    def _overrides(self, dataset: str) -> dict[str, Any]:
        return self.config["per_dataset"].get(self.names.get(dataset, dataset), {})
