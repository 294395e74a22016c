"""The main findings as questions with plain answers. Every number comes from a run's tables."""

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
from scbounds.study.report.claim_sections import ANSWERS, COUNTED, verdicts
from scbounds.study.tables.comparison import OURS
from scbounds.study.tables.summary import gmean
from scbounds.study.tables.vote_methods import ENSEMBLES, HOLDOUT, PAPER, PICK, SUBSET, overall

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
    question: str
    # None for the count of claims, which the list of claims shows.
    figure: str | None
    answer: Answer
    # The other run's answer, where `answer` is the full run's.
    beside: Answer | None


@dataclass(frozen=True)
class Results:
    """The tables of one run."""

    tables: Tables
    # Whether means leave out the sets that shaped the design.
    untouched: bool = False

    def table(self, name: str) -> pd.DataFrame:
        rows = self.tables[name]
        return rows[~rows.dataset.isin(TUNED_ON)] if self.untouched else rows

    def claim(self, row: str) -> pd.Series | None:
        found = verdicts(self.tables.get("claims"))
        return self.tables["claims"].iloc[list(found).index(row)] if row in found else None

    def sets(self, names: Iterable[str]) -> str:
        distinct = set(names)
        text = "1 set" if len(distinct) == 1 else f"{len(distinct)} sets"
        if self.untouched:
            return f"{text} that played no part in the design"
        tuned = len(distinct & set(TUNED_ON))
        if tuned == len(distinct):
            return f"{text} that shaped the design"
        return f"{text}, of which {tuned} shaped the design" if tuned else text


def lacks_sets_of(run: Tables, full: Tables) -> bool:
    """Whether the full run has other sets too. If not, the run gives its own headlines."""
    return not {*full["summary"].dataset} <= {*run["summary"].dataset}


def headlines(run: Tables, full: Tables | None, name: str) -> list[Headline]:
    """Answer each question, from the full run where it can. The text calls the other `name`."""
    if full and lacks_sets_of(run, full):
        first, second = Results(full, untouched=True), Results(run)
    else:
        first, second = Results(run, untouched=bool(full)), None
    found = []
    for key, asked in QUESTIONS.items():
        answer = _answer(key, first)
        beside = _answer(key, second) if second else None
        if answer is None and beside:
            text = f"{beside.text} This is from {name}; the full run does not have it."
            answer, beside = Answer(beside.word, text), None
        if answer:
            found.append(Headline(asked["question"], asked["figure"], answer, beside))
    if count := _count_claims(first):
        if second and (differences := _differences(first, second, name)):
            count = Answer(count.word, f"{count.text} {differences}")
        found.append(
            Headline(
                "Do the paper's claims hold?",
                None,
                count,
                _count_claims(second) if second else None,
            )
        )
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


def _answer(name: str, run: Results) -> Answer | None:
    """Fill in a question's template. It is None if the run lacks what the question needs."""
    if not (found := MEASURES[name](run)):
        return None
    environment = Environment(undefined=StrictUndefined)
    environment.filters |= {"number": _number, "span": _span}
    text = environment.from_string(QUESTIONS[name]["text"]).render(found)
    return Answer(found["word"], " ".join(text.split()))


def _validity(run: Results) -> Values:
    paper, control, extensions, misprint = map(run.claim, ("2a", "2b", "2c", "8b"))
    if paper is None or control is None or extensions is None:
        return {}
    hold = paper.verdict == extensions.verdict == "holds"
    return {"word": _word([hold]), "all_hold": hold, "control": control, "misprint": misprint}


def _votes(run: Results, *methods: str) -> tuple[list[pd.DataFrame], str] | None:
    """Each method's means for each vote, on the sets where all the methods ran, and those sets."""
    if "story" not in run.tables:
        return None
    table = run.table("story")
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
    return {"word": word, "paper": paper, "sets": sets}


def _subset(run: Results) -> Values:
    if not (found := _votes(run, PAPER, SUBSET)):
        return {}
    (paper, subset), sets = found
    lost = (subset.test_error - paper.test_error).mean()
    return {"word": _word(subset.upper < paper.upper), "subset": subset, "lost": lost, "sets": sets}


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
    measure.__name__.removeprefix("_"): measure
    for measure in (_validity, _paper, _subset, _pick, _introduction, _averages, _menu)
}
OUTCOMES = {
    "holds": "confirmed",
    "partly": "partly confirmed",
    "not shown": "not shown either way",
    "does not hold": "contradicted",
}


def _counted(run: Results) -> dict[str, str]:
    found = verdicts(run.tables.get("claims"))
    return {row: found[row] for row in COUNTED if row in found}


def _count_claims(run: Results) -> Answer | None:
    if not (found := list(_counted(run).values())):
        return None
    counts = [f"{found.count(each)} {OUTCOMES[each]}" for each in OUTCOMES if each in found]
    tested = "all" if len(found) == len(COUNTED) else len(found)
    text = f"Of its {len(COUNTED)} distinct claims, {tested} were tested: {', '.join(counts)}."
    return Answer("Partly" if "partly" in found else _word(v == "holds" for v in found), text)


def _differences(full: Results, other: Results, name: str) -> str:
    there, here = _counted(full), _counted(other)
    sentences = [
        f"The full run lacks claim {row}, which is {OUTCOMES[here[row]]} in {name}."
        for row in here
        if row not in there
    ]
    if changed := [row for row in here if there.get(row, here[row]) != here[row]]:
        changes = (f"{row} from {OUTCOMES[there[row]]} to {OUTCOMES[here[row]]}" for row in changed)
        sentences.append(f"From the full run to {name}, verdicts change: {'; '.join(changes)}.")
    return " ".join(sentences)
