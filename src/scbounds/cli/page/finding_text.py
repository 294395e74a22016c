"""What `scbounds check` found of a model's guarantees, for the terminal and the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from scbounds.cli.page.metric_text import TextTable
from scbounds.cli.page.withheld import withheld_sentences
from scbounds.guarantees.contradiction import Finding
from scbounds.guarantees.delta import alarm_chance, joint_delta
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.wording import bound_text
from scbounds.model_file.check import untested
from scbounds.tables.cells import ALL, quoted
from scbounds.utils.percent import down, up
from scbounds.utils.records import Record

MOST_NAMED, MOST_SHOWN = 8, 30


@dataclass(frozen=True)
class Findings:
    each: list[Finding]
    delta: float
    monitored: bool
    # Each row's line in its file.
    lines: Sequence[int]
    # What to do where the table lacks the columns of the subgroups, and the positive class.
    advice: str = ""
    positive: object = None
    # The subgroups that are not to be named.
    withheld: frozenset[str] = frozenset()

    @property
    def contradicted(self) -> list[Finding]:
        return [finding for finding in self.each if finding.contradicted]

    @property
    def untested(self) -> list[Finding]:
        return untested(self.each)

    def line(self, finding: Finding) -> int | None:
        return None if finding.clear_at is None else self.lines[finding.clear_at]

    def verdict(self) -> list[str]:
        """Say what was found. The first sentence has the answer."""
        if not self.each:
            return ["The model file makes no claim that these rows can test."]
        if not (failed := self.contradicted):
            return self._without_contradiction()
        first = f"These rows contradict the certificate. What failed: {self._names(failed)}."
        if self.monitored:
            line = min(self.line(finding) or 0 for finding in failed)
            first += f" That became clear on line {line:,}."
        guarantees = [finding.guarantee for finding in self.each]
        chance = (
            f"On rows like the training rows, the chance of this is at most "
            f"{_percent(alarm_chance(guarantees, self.delta))}: {_percent(self.delta)} for this "
            f"test, and {_percent(joint_delta(guarantees))} that a guarantee was false from the "
            "start. The likeliest causes are that these rows differ from the training rows, or "
            "that those were not independent."
        )
        return [first, *self._which_class(), chance]

    def _without_contradiction(self) -> list[str]:
        if not self.untested:
            return ["These rows do not contradict the certificate. That does not prove it."]
        first = (
            f"This check is incomplete: {len(self.untested):,} of the {len(self.each):,} "
            f"guarantees could not be tested ({self._names(self.untested)})."
        )
        advice = self.advice or "The table has no row of the kind that they count. Add such rows."
        return [first, *self._which_class(), f"{advice} No other guarantee is contradicted."]

    def _which_class(self) -> list[str]:
        return [] if self.positive is None else [f"The positive class is {quoted(self.positive)}."]

    def _names(self, findings: list[Finding]) -> str:
        names = [name_of(each.guarantee, self.withheld) for each in findings]
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        return ", ".join(names[:MOST_NAMED]) + more

    def text(self) -> TextTable:
        sentences = ["It is for one look. To look again as the table grows, use --monitor."]
        if self.monitored:
            sentences = ["That is over all looks, as long as rows are only added at the end."]
        chance = _percent(self.delta)
        caption = f"If all guarantees are true, the chance of any alarm is at most {chance}."
        sentences += [*self._which_class(), *withheld_sentences(self.withheld)]
        shown = [each for each in self.each if each.guarantee.subgroup not in self.withheld]
        if len(shown) > MOST_SHOWN:
            shown = [f for f in shown if f.contradicted or f.guarantee.subgroup == ALL]
            sentences.append("Of the subgroups, only the guarantees that failed are listed.")
        last = "clear on line" if self.monitored else "shown to be"
        header = ("guarantee", "result", "guaranteed", "rows", "seen", last)
        rows = list(map(self._row, shown))
        return TextTable(
            "Tests of the guarantees",
            " ".join([caption, *sentences]),
            header,
            rows,
            words=2,
            main=2,
        )

    def records(self) -> list[Record]:
        """List the tests for JSON. Each is of a loss, such as the error or 1 − sensitivity."""
        return [
            {
                "name": _name_of_loss(finding.guarantee),
                "measure": finding.guarantee.measure,
                "subgroup": finding.guarantee.subgroup,
                "bound": finding.guarantee.bound,
                "limit": finding.guarantee.limit,
                "tested": finding.rows > 0,
                "rows": finding.rows,
                "errors": round(finding.seen * finding.rows) if finding.rows else 0,
                "least": finding.least,
                "contradicted": finding.contradicted,
                "line": self.line(finding),
            }
            for finding in self.each
        ]

    def _row(self, finding: Finding) -> tuple[str, ...]:
        guarantee, seen, least = finding.guarantee, finding.seen, finding.least
        result = "contradicted" if finding.contradicted else "stands"
        start = (
            name_of(guarantee),
            result if finding.rows else "not tested",
            bound_text(guarantee),
        )
        if not finding.rows:
            return *start, "0", "", ""
        if least is None:
            last = f"{self.line(finding):,}" if finding.contradicted else ""
        else:
            last = f"at least {down(least)}" if guarantee.is_upper else f"at most {up(1 - least)}"
        return *start, f"{finding.rows:,}", f"{seen if guarantee.is_upper else 1 - seen:.2%}", last


def name_of(guarantee: Guarantee, withheld: frozenset[str] = frozenset()) -> str:
    name, subgroup = guarantee.metric.words, guarantee.subgroup
    if not guarantee.in_table:
        return name
    if subgroup == ALL:
        return "error in the table" if guarantee.measure == "error" else name
    return f"{name} in {'a withheld subgroup' if subgroup in withheld else subgroup}"


def _name_of_loss(guarantee: Guarantee) -> str:
    return "cases without an answer" if guarantee.measure == "answered" else name_of(guarantee)


def _percent(chance: float) -> str:
    return f"{100 * chance:.6g}%"
