"""The main findings as questions with plain answers. Every number comes from one run's tables."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, StrictUndefined

from scbounds.study.claims import CLAIMS
from scbounds.study.claims.verdicts import LOOSE, TIGHT
from scbounds.study.compared import TUNED_ON
from scbounds.study.report.claim_sections import ANSWERS, verdicts
from scbounds.study.tables.comparison import OURS
from scbounds.study.tables.summary import gmean, rounded_up
from scbounds.study.tables.vote_methods import (
    ENSEMBLES,
    HOLDOUT,
    PAPER,
    PICK,
    SUBSET,
    SURROGATE,
    overall,
    paired,
)

Tables = Mapping[str, pd.DataFrame]
# What fills in a template, with the one-word answer under "word".
Values = dict[str, Any]
QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
# The tables that the answers come from.
READ = ("claims", "summary", "comparison", "story")
# The test error that a vote may lose and still count as no less accurate.
AS_ACCURATE = 0.015


class Answer(NamedTuple):
    word: str
    text: str


class Headline(NamedTuple):
    name: str
    question: str
    figure: str
    # Whether it is about what this project adds to the paper.
    extension: bool
    answer: Answer
    # The answer without the sets on which the extensions were tuned, if the run has both kinds.
    untuned: Answer | None

    @property
    def word(self) -> str:
        """The answer in a word. It is not a plain yes or no if the tuned sets decide it."""
        agree = self.untuned is None or self.untuned.word == self.answer.word
        return self.answer.word if agree else "Partly"


@dataclass(frozen=True)
class Results:
    """The tables of one run."""

    tables: Tables
    # Whether means leave out the sets on which the extensions were tuned.
    untuned: bool = False

    def table(self, name: str) -> pd.DataFrame:
        rows = self.tables[name]
        return rows[~rows.dataset.isin(TUNED_ON)] if self.untuned else rows

    def claim(self, row: str) -> pd.Series | None:
        found = verdicts(self.tables.get("claims"))
        return self.tables["claims"].iloc[list(found).index(row)] if row in found else None

    def sets(self, names: Iterable[str]) -> str:
        distinct = set(names)
        text = "1 data set" if len(distinct) == 1 else f"{len(distinct)} data sets"
        return f"{text} not used for tuning" if self.untuned else text


def headlines(run: Tables) -> list[Headline]:
    """Answer each question for which the run has the measurements."""
    mixed = run["summary"].dataset.isin(TUNED_ON).nunique() == 2
    found = []
    for name, asked in QUESTIONS.items():
        if answer := _answer(name, Results(run)):
            untuned = _answer(name, Results(run, untuned=True)) if mixed else None
            about = name, asked["question"], asked["figure"], asked.get("extension", False)
            # An answer that is read from claims.csv is the same with and without those sets.
            found.append(Headline(*about, answer, None if untuned == answer else untuned))
    return found


def _word(tests: Iterable[bool]) -> str:
    passed = set(map(bool, tests))
    if len(passed) > 1:
        return "Partly"
    return "Yes" if passed.pop() else "No"


def _number(value: float, form: str = ".2f") -> str:
    return format(value, form).replace("-", "−")


def _span(values: pd.Series, form: str = ".2f") -> str:
    return " to ".join(dict.fromkeys(_number(end, form) for end in (values.min(), values.max())))


def _certificates(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(rounded_up(end, 2) for end in (values.min(), values.max())))


def _answer(name: str, run: Results) -> Answer | None:
    """Fill in a question's template. It is None if the run lacks what the question needs."""
    if not (found := MEASURES[name](run)):
        return None
    environment = Environment(undefined=StrictUndefined)
    environment.filters |= {"number": _number, "span": _span, "certificates": _certificates}
    text = environment.from_string(QUESTIONS[name]["text"]).render(found)
    return Answer(found["word"], " ".join(text.split()))


def _validity(run: Results) -> Values:
    paper, control, extensions = map(run.claim, ("2a", "2b", "2c"))
    if paper is None or control is None or extensions is None:
        return {}
    hold = paper.verdict == extensions.verdict == "holds"
    worst = max(paper.value, extensions.value)
    return {"word": _word([hold]), "all_hold": hold, "control": control, "worst": worst}


def _misprint(run: Results) -> Values:
    printed, corrected = run.claim("8b"), run.claim("8c")
    if printed is None or corrected is None:
        return {}
    return {"word": ANSWERS[printed.verdict], "printed": printed, "corrected": corrected}


def _tightness(run: Results) -> Values:
    if (row := run.claim("15a")) is None:
        return {}
    return {"word": ANSWERS[row.verdict], "row": row, "tight": TIGHT}


def _votes(run: Results, *methods: str) -> tuple[list[pd.DataFrame], str] | None:
    """Each method's means for each vote, and the sets that they are over."""
    if "story" not in run.tables:
        return None
    # Methods are compared on the sets that their figure averages. One by itself keeps all its sets.
    table = paired(run.table("story")) if len(methods) > 1 else run.table("story")
    table = table[table.method.isin(methods) & table.vote.isin(ENSEMBLES)]
    table = table[table.groupby(["vote", "dataset"]).method.transform("size") == len(methods)]
    if table.empty:
        return None
    means = overall(table).set_index("vote")
    sets = run.sets(table.dataset)
    if means.sets.min() < table.dataset.nunique():
        sets += f" ({means.sets.min()} for some votes)"
    return [means[means.method == method] for method in methods], sets


def _paper(run: Results) -> Values:
    if not (found := _votes(run, PAPER)):
        return {}
    (paper,), sets = found
    gaps = paper.upper - paper.test_error
    word = "Partly"
    if (gaps <= TIGHT).all():
        word = "Yes"
    elif (gaps > LOOSE).all():
        word = "No"
    return {"word": word, "paper": paper, "sets": sets, "tight": TIGHT}


def _subset(run: Results) -> Values:
    if not (found := _votes(run, PAPER, SUBSET)):
        return {}
    (paper, subset), sets = found
    lost = (subset.test_error - paper.test_error).mean()
    word = _word(subset.upper < paper.upper)
    return {"word": word, "paper": paper, "subset": subset, "lost": lost, "sets": sets}


def _pick(run: Results) -> Values:
    if not (found := _votes(run, PAPER, PICK)):
        return {}
    (paper, pick), sets = found
    lost = pick.test_error - paper.test_error
    word = _word((pick.upper < paper.upper) & (lost <= AS_ACCURATE))
    values = {"word": word, "pick": pick, "lost": lost, "sets": sets, "allowed": AS_ACCURATE}
    if found := _votes(run, PAPER, PICK, HOLDOUT):
        (paper, pick, holdout), _ = found
        values["to_holdout"] = gmean(pick.geometric / holdout.geometric)
        values["holdout_lost"] = holdout.test_error - paper.test_error
    return values


def _surrogate(run: Results) -> Values:
    if not (found := _votes(run, PAPER, SURROGATE)):
        return {}
    (paper, surrogate), sets = found
    word = _word(surrogate.upper < paper.upper)
    return {"word": word, "paper": paper, "surrogate": surrogate, "sets": sets}


def _introduction(run: Results) -> Values:
    if (row := run.claim("0a")) is None:
        return {}
    averages = [each for each, kind in CLAIMS["introduction"].rows.items() if kind == "support"]
    ran = sum(run.claim(each) is not None for each in averages)
    return {"word": ANSWERS[row.verdict], "row": row, "averages": len(averages), "ran": ran}


def _averages(run: Results) -> Values:
    learners = ("scm", "bagged_scm", "boosted_scm", "gibbs_scm")
    pairs = [(learner, "theorem3") for learner in learners]
    pairs += [("scm", "binomial_tail"), ("gibbs_scm", "catoni")]
    summary = run.table("summary")
    uppers = summary.pivot(index="dataset", columns=["learner", "bound"], values="upper_mean")
    uppers = uppers.reindex(columns=pairs).dropna()
    if uppers.empty:
        return {}
    one, bagged, boosted, fitted, tail, catoni = uppers.apply(gmean)
    ratios = {"bagged": bagged / one, "boosted": boosted / one, "fitted": fitted / one}
    word = _word([min(ratios.values()) < 1])
    return ratios | {"word": word, "sharpest": catoni / tail, "sets": run.sets(uppers.index)}


def _menu(run: Results) -> Values:
    if "comparison" not in run.tables:
        return {}
    table = run.table("comparison")
    ours = table[table.contender == OURS]
    ours = ours.dropna(subset=["ratio_holdout_menu", "ratio_holdout_kernel"])
    if ours.empty:
        return {}
    menu, kernel = gmean(ours.ratio_holdout_menu), gmean(ours.ratio_holdout_kernel)
    word = _word([menu < 1])
    return {"word": word, "menu": menu, "kernel": kernel, "sets": run.sets(ours.dataset)}


MEASURES = {
    "validity": _validity,
    "misprint": _misprint,
    "tightness": _tightness,
    "paper": _paper,
    "introduction": _introduction,
    "averages": _averages,
    "subset": _subset,
    "pick": _pick,
    "surrogate": _surrogate,
    "menu": _menu,
}
