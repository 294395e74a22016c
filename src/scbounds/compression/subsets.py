"""Extension: a posterior over the voters of a family, and their vote."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scbounds.bounds.registry import Trait
from scbounds.compression.counts import Counts
from scbounds.compression.family import Family, SubsetVoter
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.posterior import Posterior, Proposal, Rows, TrainingSet, read_weights
from scbounds.compression.vote import Tally, Vote
from scbounds.tables.encoding import Constants
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.differences import Difference, compare, drawn
from scbounds.utils.records import Fields, Record, plain

# Linear algebra and exp round differently on another processor. These arrays only add to a
# score, with factors of at most 1, so their total change limits the change of every score.
SOLVED, SCORE_TOLERANCE = ("coefficients", "intercepts", "values", "weights"), 1e-4
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class SubsetVote(Vote):
    """The class with the most weight wins, and on a tie the first."""

    abstains = False
    family: Family
    classifiers: tuple[SubsetVoter, ...]
    weights: Floats

    def tallies(self, X: Rows, weightings: Floats) -> list[Tally]:
        rows = np.arange(X.shape[0])
        totals = np.zeros((len(weightings), self.family.classes, len(rows)))
        for voter, weights in zip(self.classifiers, np.transpose(weightings), strict=True):
            totals[:, voter.outputs(X), rows] += weights[:, None]
        return list(map(Tally, totals))

    def tally_among(self, X: Rows, judges: Sequence[Flags]) -> Tally:
        totals = np.zeros((self.family.classes, X.shape[0]))
        for voter, weight, rows in zip(self.classifiers, self.weights, judges, strict=True):
            totals[voter.outputs(X)[rows], rows] += weight
        return Tally(totals)

    def shares(self, tally: Tally) -> Floats:
        return tally.weights.T

    def decide(self, tally: Tally) -> Indices:
        return tally.weights.argmax(axis=0)

    def scores(self, X: Rows) -> Floats:
        (voter,) = self.classifiers
        return voter.scores(X, self.family.classes)

    def columns_read(self) -> set[int] | None:
        return self.family.columns_read([voter.model for voter in self.classifiers if voter.model])

    def column_constants(self) -> Constants | None:
        model = self.classifiers[0].model
        return self.family.column_constants(model) if model else None

    def probe_scores(self, X: Rows) -> None:
        self.family.probe_scores(self.scores, X)

    def identity(self) -> Any:
        return self.family.identity(self.record)

    def record(self) -> Record:
        return {self.family.name: list(map(_record, self.classifiers))}

    @classmethod
    def read(
        cls, fields: Fields, family: Family, subsets: Sequence[Indices], weights: Sequence[float]
    ) -> Self:
        voters = []
        for rows, part in zip(subsets, fields.parts(family.name), strict=True):
            seen = part.wholes("seen", below=family.classes)
            part.require("seen", len(seen) > 0 and all(np.diff(seen) > 0), "must rise")
            constant = part.text("kind") == "constant"
            model = None if constant else family.read_model(part, len(seen))
            voters.append(SubsetVoter(rows, seen, model))
        return cls(family, tuple(voters), np.array(weights))

    def differences(self, stored: Vote, X: Rows) -> list[Difference]:
        for j, (voter, true) in enumerate(zip(stored.classifiers, self.classifiers, strict=True)):
            where = f"predictor.{self.family.name}[{j}]"
            if found := list(_compare(where, _record(voter), _record(true))):
                return found
            if changed := np.count_nonzero(voter.outputs(X) != true.on_training_set):
                return [
                    Difference(where, f"labels {changed} row(s) unlike the rebuilt voter", True)
                ]
        return []


@dataclass(frozen=True, eq=False)
class SubsetPosterior(Posterior):
    """Some voters of a family, by number. `subsets` repeats their rows for a file's reader."""

    family: Family
    numbers: Indices
    weights: tuple[float, ...]
    subsets: tuple[Indices, ...]

    @property
    def traits(self) -> set[Trait]:
        traits = {Trait.DECIDES, Trait.EXACT}
        if self.family.classes == 2:
            traits.add(Trait.EXACT_BINARY)
        return traits | (
            {Trait.ONE_VOTER, Trait.ONE_INDEX_SET} if len(self.numbers) == 1 else set()
        )

    def vote(self, data: TrainingSet) -> SubsetVote:
        return SubsetVote(
            self.family, self.family.voters(self.numbers, data), np.array(self.weights)
        )

    def counts(self, data: TrainingSet, vote: Vote | None = None) -> Counts:
        return self.mistakes(data, vote).counts()

    def mistakes(self, data: TrainingSet, vote: Vote | None = None) -> Mistakes:
        return self.family.mistakes(self.numbers, (vote or self.vote(data)).classifiers, data)

    def drawn_voters(self, vote: Vote) -> list[Record]:
        return [
            {
                "model": self.family.model_name(number) if voter.model else "a constant",
                "rows": len(voter.rows),
                "weight": weight,
                "among": len(self.family.draws),
            }
            for number, voter, weight in zip(
                self.numbers, vote.classifiers, self.weights, strict=True
            )
        ]

    def compression_sets(self) -> list[Indices]:
        return list(self.subsets)

    def counted_rows(self, data: TrainingSet) -> Indices:
        return self.family.counted_rows(data)

    def proposal(self) -> Proposal:
        return list(zip(self.numbers.tolist(), self.weights, strict=True))

    def differences(self, stored: Posterior) -> list[Difference]:
        for j, pair in enumerate(zip(stored.compression_sets() or (), self.subsets, strict=False)):
            if found := drawn(f"posterior.indices[{j}]", *(rows.tolist() for rows in pair)):
                return found
        return super().differences(stored)

    def record(self) -> Record:
        return {
            "scheme": self.family.name,
            "constants": self.family.constants(),
            "pilot": [],
            "indices": self.subsets,
            "messages": self.numbers[:, None],
            "weights": self.weights,
        }

    @classmethod
    def read(cls, fields: Fields, family: Family) -> Self:
        fields.text("scheme", [family.name])
        fields.wholes("pilot", 0)
        subsets = tuple(rows.wholes("") for rows in fields.ragged("indices"))
        numbers = fields.wholes("messages", len(subsets), 1)[:, 0]
        # Any other number would be a voter that the prior has not paid for.
        if len({*numbers.tolist()} & {*range(len(family.draws))}) != len(numbers):
            raise ValueError("it lists a voter twice, or one that is not on the menu")
        return cls(family, numbers, read_weights(fields, len(numbers)), subsets)

    def read_vote(self, fields: Fields, features: int) -> SubsetVote:
        return SubsetVote.read(fields, self.family, self.subsets, self.weights)


def _record(voter: SubsetVoter) -> Record:
    record = {"kind": "constant", "seen": voter.seen} | (
        voter.model.record() if voter.model else {}
    )
    if record["kind"] == "estimator" and voter.on_training_set is not None:
        # Its labels on the training rows stand in for the model, which a file cannot hold.
        record["digest"] = hashlib.sha256(voter.on_training_set.astype("<i8").tobytes()).hexdigest()
    return record


def _compare(where: str, stored: Record, derived: Record) -> Iterator[Difference]:
    ours, theirs = stored.pop("model", {}), derived.pop("model", {})
    yield from compare(where, plain(stored), plain(derived))
    yield from _compare_arrays(f"{where}.model", ours, theirs)


def _compare_arrays(where: str, stored: Record, derived: Record) -> Iterator[Difference]:
    if stored.keys() != derived.keys():
        yield Difference(where, "is not made of the models that its rows give", True)
        return
    for name, value in derived.items():
        if isinstance(value, dict):
            yield from _compare_arrays(f"{where}.{name}", stored[name], value)
            continue
        a, b = np.asarray(stored[name], float), np.asarray(value, float)
        if a.shape != b.shape:
            same = False
        elif name in SOLVED:
            same = np.abs(a - b).sum() <= SCORE_TOLERANCE
        else:
            same = np.allclose(a, b, rtol=ROUNDING * (name != "thresholds"), atol=0)
        if not same:
            # Another scikit-learn may grow other trees from the same seed.
            yield Difference(f"{where}.{name}", "is not what its rows give", name != "rows")
