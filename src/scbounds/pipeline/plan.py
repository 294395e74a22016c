"""Which jobs a checked config asks for, and what each one depends on."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from scbounds.datasets.catalogue import CATALOGUE
from scbounds.experiments import comparison, published
from scbounds.experiments.claims import CLAIMS
from scbounds.learners.registry import RECIPES
from scbounds.pipeline import own_tables
from scbounds.pipeline.fingerprint import fingerprint, package_code


@dataclass(frozen=True)
class Plan:
    config: dict[str, Any]

    @cached_property
    def names(self) -> dict[str, str]:
        """Each data set's key in file names, and its name in tables."""
        own = {own_tables.key(name): name for name in self.config["tables"]}
        return {name: name for name in self.config["datasets"]} | own

    @property
    def datasets(self) -> list[str]:
        return list(self.names)

    def own_file(self, dataset: str) -> str:
        return str(Path(self.config["tables"][self.names[dataset]]["path"]).expanduser())

    def own_options(self, dataset: str) -> str:
        entry = self.config["tables"][self.names[dataset]]
        return json.dumps({key: entry[key] for key in sorted(entry) if key != "path"})

    @property
    def downloads(self) -> bool:
        return self.config["source"] == "uci" or bool(self.config["mirror"])

    @property
    def pilot_size(self) -> int:
        return self.config["pilot_size"] if self.config["scaling"] == "pilot" else 0

    def splits(self, dataset: str) -> int:
        return self._overrides(dataset).get("splits", self.config["splits"])

    def max_rows(self, dataset: str) -> int:
        """0 for no cap."""
        return self._overrides(dataset).get("max_rows", 0)

    def learners(self, dataset: str, family: str | None = None) -> list[str]:
        names = self._overrides(dataset).get("learners", self.config["learners"])
        if family is None:
            return names
        # Sorted, so that listing the learners in another order retrains nothing.
        return sorted(name for name in names if RECIPES[name].batch == family)

    def families(self, dataset: str) -> list[str]:
        return sorted({RECIPES[name].batch for name in self.learners(dataset)})

    def sample_sizes(self, dataset: str) -> list[int]:
        return self._overrides(dataset).get("sample_sizes", []) if self.contenders(dataset) else []

    def contenders(self, dataset: str) -> list[str]:
        return sorted({c.learner for c in comparison.CONTENDERS} & {*self.learners(dataset)})

    def drawn_from(self, figure: str) -> str:
        return f"results/tables/{'bounds' if figure == 'comparison' else figure}.csv"

    def claims(self) -> list[str]:
        """Those asked for whose learners all run on some data set."""
        asked = (name for name in CLAIMS if name in self.config["claims"])
        return [name for name in asked if self._running(CLAIMS[name].learners)]

    def study_inputs(self, name: str, need: str, pattern: str) -> list[str]:
        """The files of one pattern that a claim reads, if it has this need at all."""
        claim = CLAIMS[name]
        paths = (
            pattern.format(dataset=dataset, family=RECIPES[learner].batch)
            for dataset in self._running(claim.learners)
            for learner in claim.learners
        )
        return list(dict.fromkeys(paths)) if need in claim.reads else []

    def study_names(self, name: str) -> str:
        """The names that go with a claim's tables, as JSON."""
        return json.dumps(
            [self.names[key] for key in self.study_inputs(name, "posteriors", "{dataset}")]
        )

    def parts(self, table: str) -> list[str]:
        """The files that are joined into a gathered table."""
        if table == "claims":
            return [f"results/studies/verdicts/{name}.csv" for name in self.claims()]
        if table == "published":
            return [f"results/studies/published/{name}.csv" for name in self._published()]
        if table == "sample_size":
            return [f"results/sample_size/{name}/bounds.csv" for name in self._nested()]
        return [f"results/evaluations/{name}/{table}.csv" for name in self.datasets]

    def gathered(self, compared: bool = False) -> list[str]:
        tables = ["bounds", "claims", "published"]
        tables += [] if compared else ["ensemble_size", "sample_size"]
        return [table for table in tables if self.parts(table)]

    def typeset(self) -> list[str]:
        return [table for table in ("claims", "published") if self.parts(table)]

    def summaries(self) -> list[str]:
        needs = {"spread": ["scm", "gibbs_scm"], "comparison": comparison.NEEDED}
        return ["summary", "overview", *(name for name in needs if self._running(needs[name]))]

    def figures(self) -> list[str]:
        """The figures that these learners give something to show in."""
        used = {name: recipe for name, recipe in RECIPES.items() if self._running([name])}
        names = {"plane", *(recipe.figure for recipe in used.values())}
        if any("corollary11" in recipe.bounds for recipe in used.values()):
            names.add("region")
        if self._nested():
            names.add("sample_size")
        names |= {f"ensemble_size_{name}" for name in used if used[name].staged}
        return sorted(names | {f"claim_{name}" for name in self.claims()})

    def jobs(self) -> Iterator[tuple[str, str]]:
        """The folder and name of each job's timing, so that those of older configs are ignored."""
        uci = self.config["datasets"]
        names = {
            "download": uci if self.downloads else [],
            "prepare": uci,
            "prepare_own": self.datasets[len(uci) :],
            "split": self.datasets,
            "train": [
                f"{name}.{family}" for name in self.datasets for family in self.families(name)
            ],
            "evaluate": self.datasets,
            **dict.fromkeys(["nest", "train_sizes", "evaluate_sizes"], self._nested()),
            "study": self.claims(),
            "reproduce": self._published(),
            "gather": self.gathered(),
            "summarise": self.summaries(),
            "typeset": self.typeset(),
            "draw": self.figures(),
            "compare": ["all"],
        }
        return ((rule, job) for rule in names for job in names[rule])

    def preparation_code(self, dataset: str) -> tuple[str, str]:
        # The entry pins the table's digest, so it stands for the data as well.
        return fingerprint("scbounds.pipeline.steps.prepare"), repr(CATALOGUE[dataset])

    def training_code(self, learners: list[str]) -> tuple[str, ...]:
        return package_code(), repr([RECIPES[name] for name in learners])

    def evaluation_code(self, learners: list[str]) -> str:
        return package_code()

    def _running(self, learners: list[str]) -> list[str]:
        return [name for name in self.datasets if set(learners) <= set(self.learners(name))]

    def _nested(self) -> list[str]:
        return [name for name in self.datasets if self.sample_sizes(name)]

    def _published(self) -> list[str]:
        with_cells = published.DATASETS.get(self.config["published"], ())
        return [name for name in self.config["datasets"] if name in with_cells]

    def _overrides(self, dataset: str) -> dict[str, Any]:
        return self.config["per_dataset"].get(self.names.get(dataset, dataset), {})
