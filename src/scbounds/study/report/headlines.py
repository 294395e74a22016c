"""The main findings as questions with plain answers. Every number comes from a run's tables."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from scbounds.study.claims import CLAIMS
from scbounds.study.claims.verdicts import LOOSE, TIGHT
from scbounds.study.compared import TUNED_ON
from scbounds.study.report.claim_sections import ANSWERS, COUNTED, verdicts
from scbounds.study.tables import comparison, story
from scbounds.study.tables.summary import gmean

Tables = Mapping[str, pd.DataFrame]
# What a run needs to have headlines.
READ = ("claims", "summary", "comparison")
# The test error that a vote may lose and still count as no less accurate.
AS_ACCURATE = 0.015


class Answer(NamedTuple):
    word: str
    text: str


class Headline(NamedTuple):
    question: str
    # None for the tally, which the list of claims shows.
    figure: str | None
    answer: Answer
    # The other run's answer, where `answer` is the full run's.
    beside: Answer | None


@dataclass(frozen=True)
class Run:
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
    """A run that has all of the full run's sets gives its own headlines."""
    return not {*full["summary"].dataset} <= {*run["summary"].dataset}


def headlines(run: Tables, full: Tables | None, name: str) -> list[Headline]:
    """The full run answers wherever it can. `name` is what the text calls the other run."""
    if full and lacks_sets_of(run, full):
        first, second = Run(full, untouched=True), Run(run)
    else:
        first, second = Run(run, untouched=bool(full)), None
    found = []
    for question, figure, ask in QUESTIONS:
        answer, beside = ask(first), ask(second) if second else None
        if answer is None and beside:
            text = f"{beside.text} This is from {name}; the full run does not have it."
            answer, beside = Answer(beside.word, text), None
        if answer:
            found.append(Headline(question, figure, answer, beside))
    if tally := _tally(first):
        if second and (differences := _differences(first, second, name)):
            tally = Answer(tally.word, f"{tally.text} {differences}")
        found.append(
            Headline("Do the paper's claims hold?", None, tally, _tally(second) if second else None)
        )
    return found


def _word(tests: Iterable[bool]) -> str:
    passed = set(map(bool, tests))
    return "Partly" if len(passed) > 1 else "Yes" if passed.pop() else "No"


def _span(values: pd.Series, form: str = ".2f") -> str:
    ends = dict.fromkeys(format(end, form) for end in (values.min(), values.max()))
    return " to ".join(ends).replace("-", "−")


def _validity(run: Run) -> Answer | None:
    paper, control, extensions, misprint = map(run.claim, ("2a", "2b", "2c", "8b"))
    if paper is None or control is None or extensions is None:
        return None
    all_hold = paper.verdict == extensions.verdict == "holds"
    text = (
        f"{'No' if all_hold else 'A'} bound fails measurably more often than it "
        "may, in simulations where the true error is known. Bounds that we broke on purpose are "
        f"caught in {control.met}."
    )
    if misprint is not None:
        text += (
            " Theorem 7 has a misprint, which we correct: for an SVM that memorises coin flips, "
            f"the printed form fails on {misprint.value:.0%} of samples."
        )
    return Answer(_word([all_hold]), text)


def _votes(run: Run, *methods: str) -> tuple[list[pd.DataFrame], str] | None:
    """Each method's means for each vote, on the sets where all the methods ran, and those sets."""
    table = story.from_means(run.table("summary"))
    table = table[table.method.isin(methods) & table.vote.isin(story.ENSEMBLES)]
    table = table[table.groupby(["vote", "dataset"]).method.transform("size") == len(methods)]
    if table.empty:
        return None
    means = story.overall(table).set_index("vote")
    sets = run.sets(table.dataset)
    if means.sets.min() < table.dataset.nunique():
        sets += f" ({means.sets.min()} for some votes)"
    return [means[means.method == method] for method in methods], sets


def _paper(run: Run) -> Answer | None:
    if not (found := _votes(run, story.PAPER)):
        return None
    (paper,), sets = found
    gaps = paper.upper - paper.test_error
    word = "Yes" if (gaps <= TIGHT).all() else "No" if (gaps > LOOSE).all() else "Partly"
    text = (
        f"It certifies error rates of {_span(paper.upper)}, for bagged and boosted votes whose "
        f"test errors are {_span(paper.test_error)}, on {sets}."
    )
    return Answer(word, text)


def _subset(run: Run) -> Answer | None:
    if not (found := _votes(run, story.PAPER, story.SUBSET)):
        return None
    (paper, subset), sets = found
    text = (
        f"Fitted on a random subset and certified whole (an extension), the same votes get "
        f"{_span(subset.upper)}, on {sets}. Their test error changes by "
        f"{np.mean(subset.test_error - paper.test_error):+.3f}."
    )
    return Answer(_word(subset.upper < paper.upper), text.replace(" -", " −"))


def _pick(run: Run) -> Answer | None:
    if not (found := _votes(run, story.PAPER, story.PICK)):
        return None
    (paper, pick), sets = found
    lost = pick.test_error - paper.test_error
    text = (
        f"Under Pick-to-Learn (an extension) the votes get {_span(pick.upper)}, and their test "
        f"errors change by {_span(lost, '+.3f')}, on {sets}. We count up to {AS_ACCURATE} as "
        "nearly full."
    )
    if held := _votes(run, story.PAPER, story.PICK, story.HOLDOUT):
        whole, picked, holdout = held[0]
        text += (
            f" The certificates are {gmean(picked.geometric / holdout.geometric):.2f} times those "
            "of a hold-out of the same vote, whose test errors change by "
            f"{_span(holdout.test_error - whole.test_error, '+.3f')}."
        )
    return Answer(_word((pick.upper < paper.upper) & (lost <= AS_ACCURATE)), text)


def _introduction(run: Run) -> Answer | None:
    if (row := run.claim("0a")) is None:
        return None
    averages = [each for each, kind in CLAIMS["introduction"].rows.items() if kind == "support"]
    ran = sum(run.claim(each) is not None for each in averages)
    text = (
        f"The bagged, boosted and permuted averages of deterministic classifiers that the paper "
        f"proposes have {row.value:.2f} times the bound of their best member, and a measurably "
        f"smaller one in {row.met}."
    )
    if ran < len(averages):
        text += f" Of those {len(averages)} averages, {ran} ran."
    return Answer(ANSWERS[row.verdict], text)


def _averages(run: Run) -> Answer | None:
    pairs = {
        "one": ("scm", "theorem3"),
        "bagged": ("bagged_scm", "theorem3"),
        "boosted": ("boosted_scm", "theorem3"),
        "fitted": ("gibbs_scm", "theorem3"),
        "tail": ("scm", "binomial_tail"),
        "catoni": ("gibbs_scm", "catoni"),
    }
    uppers = run.table("summary").pivot(
        index="dataset", columns=["learner", "bound"], values="upper_mean"
    )
    uppers = uppers.reindex(columns=list(pairs.values())).set_axis(list(pairs), axis=1).dropna()
    if uppers.empty:
        return None
    means = uppers.apply(gmean)
    bagged, boosted, fitted = means[["bagged", "boosted", "fitted"]] / means.one
    text = (
        f"A distribution over set covering machines that is fitted to Theorem 3 gets {fitted:.2f} "
        f"times the bound of one machine, or {means.catoni / means['tail']:.2f} times with the "
        f"sharpest bound on each side. Bagging gets {bagged:.2f} times and boosting {boosted:.2f} "
        f"times, on {run.sets(uppers.index)}."
    )
    return Answer(_word([min(bagged, boosted, fitted) < 1]), text)


def _menu(run: Run) -> Answer | None:
    if "comparison" not in run.tables:
        return None
    table = run.table("comparison")
    ours = table[table.contender == comparison.OURS]
    ours = ours.dropna(subset=["ratio_holdout_menu", "ratio_holdout_kernel"])
    if ours.empty:
        return None
    menu, kernel = gmean(ours.ratio_holdout_menu), gmean(ours.ratio_holdout_kernel)
    text = (
        f"Our tightest learner, CertifiedClassifier (an extension), certifies {menu:.2f} times the "
        f"bound of a hold-out that chooses among the same models, and {kernel:.2f} times that of "
        f"its kernel model alone, on {run.sets(ours.dataset)}."
    )
    return Answer(_word([menu < 1]), text)


QUESTIONS: list[tuple[str, str, Callable[[Run], Answer | None]]] = [
    ("Do the bounds hold?", "claim_coverage", _validity),
    ("Is the paper's certificate for a vote close to its test error?", "gaps", _paper),
    ("Can votes be certified better?", "story", _subset),
    ("Can that be done at nearly full accuracy?", "story", _pick),
    (
        "Does a random choice among classifiers generally certify better than each of them?",
        "claim_introduction",
        _introduction,
    ),
    ("Can some random choice certify better than one classifier?", "claim_averaging", _averages),
    ("Is certifying on the training rows better than holding rows out?", "comparison", _menu),
]
OUTCOMES = {
    "holds": "confirmed",
    "partly": "partly confirmed",
    "not shown": "not shown either way",
    "does not hold": "contradicted",
}


def _counted(run: Run) -> dict[str, str]:
    found = verdicts(run.tables.get("claims"))
    return {row: found[row] for row in COUNTED if row in found}


def _tally(run: Run) -> Answer | None:
    if not (found := list(_counted(run).values())):
        return None
    counts = [f"{found.count(each)} {OUTCOMES[each]}" for each in OUTCOMES if each in found]
    tested = "all" if len(found) == len(COUNTED) else len(found)
    text = f"Of its {len(COUNTED)} distinct claims, {tested} were tested: {', '.join(counts)}."
    return Answer("Partly" if "partly" in found else _word(v == "holds" for v in found), text)


def _differences(full: Run, other: Run, name: str) -> str:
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
