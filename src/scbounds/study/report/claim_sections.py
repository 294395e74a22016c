"""Each claim as the report shows it: a question, a plain answer, and the rows behind that."""

import re
from typing import Any, NamedTuple

import pandas as pd

from scbounds.study.claim_text import TEXTS
from scbounds.study.claims import CLAIMS, KINDS, Claim
from scbounds.study.tables.findings import value_text
from scbounds.study.tables.summary import rounded_up

ANSWERS = {"holds": "Yes", "partly": "Partly", "does not hold": "No", "not shown": "Not shown"}
COUNTED = [row for claim in CLAIMS.values() for row, kind in claim.rows.items() if kind == "paper"]

OUTCOMES = {
    "holds": "confirmed",
    "partly": "partly confirmed",
    "not shown": "not shown either way",
    "does not hold": "contradicted",
}


class Section(NamedTuple):
    name: str
    claim: Claim
    question: str
    answer: str
    result: str
    rows: list[dict[str, Any]]
    # The questions that have no verdict, and why. The reason is "" if all have one.
    untested: list[str]
    missing: str


def verdicts(claims: pd.DataFrame | None) -> dict[str, str]:
    return {} if claims is None else dict(zip(claims.claim, claims.verdict, strict=True))


def outcomes(claims: pd.DataFrame | None) -> dict[str, list[tuple[str, str]]]:
    """For each outcome, the paper's distinct claims that had it: the section, and a few words."""
    found = verdicts(claims)
    grouped: dict[str, list[tuple[str, str]]] = {outcome: [] for outcome in OUTCOMES.values()}
    for name, claim in CLAIMS.items():
        for row in claim.rows:
            if row in COUNTED and row in found:
                grouped[OUTCOMES[found[row]]].append((name, TEXTS[name].says[_letter(row)]))
    return {outcome: listed for outcome, listed in grouped.items() if listed}


def tally(claims: pd.DataFrame | None) -> str:
    """How the paper's distinct claims fared, in a sentence."""
    counts = {outcome: len(listed) for outcome, listed in outcomes(claims).items()}
    tested = "all" if sum(counts.values()) == len(COUNTED) else sum(counts.values()) or "none"
    fared = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    opening = f"Of the paper's {len(COUNTED)} distinct claims, this run tested {tested}"
    return f"{opening}: {fared}." if counts else f"{opening}."


def answer(claim: Claim, found: dict[str, str]) -> str:
    """A claim's answer, from the rows that decide it. Where two differ, it holds in part."""
    deciding = [row for row, kind in claim.rows.items() if kind == claim.kind]
    given = {found[row] for row in deciding if row in found}
    if not given:
        return "Not tested"
    if len(given) == 1:
        return ANSWERS[given.pop()]
    return "Partly" if given & {"holds", "partly"} else "No"


def section(name: str, claims: pd.DataFrame | None, config: dict[str, Any]) -> Section:
    claim, found = CLAIMS[name], verdicts(claims)
    own = [] if claims is None else [row for _, row in claims.iterrows() if row.claim in claim.rows]
    asks = dict(zip(claim.rows, TEXTS[name].asks, strict=True))
    rows = [
        {
            **row,
            "question": asks[row.claim],
            "value": _value(row),
            "badge": ANSWERS[row.verdict],
            "kind_text": KINDS[row.kind],
        }
        for row in own
    ]
    untested = [question for row, question in asks.items() if row not in found]
    told = TEXTS[name].question, answer(claim, found), _result(name, own)
    return Section(name, claim, *told, rows, untested, _why(name, config) if untested else "")


def _letter(row: str) -> str:
    return row.lstrip("0123456789") or "a"


def _value(row: pd.Series) -> str:
    """A test's value. A mean over sets comes without its interval, which decides nothing."""
    text = f"{row.value:.3g} on average" if row.met.endswith("sets") else value_text(row)
    return re.sub("(?<!e)-", "−", text)


def _result(name: str, rows: list[pd.Series]) -> str:
    """The result in words, or "" if the run lacks a row that the sentence needs."""
    values: dict[str, object] = {}
    for row in rows:
        letter = _letter(row.claim)
        values |= {letter: row.value, f"{letter}_met": row.met}
        values[f"{letter}_up"] = rounded_up(row.value, 2)
    try:
        return TEXTS[name].result.format(**values).replace(" -", " −")
    except KeyError:
        return ""


def _why(name: str, config: dict[str, Any]) -> str:
    if name not in config["claims"]:
        return f"The config's claims do not include {name}."
    each = [config["per_dataset"].get(key, {}) for key in (*config["datasets"], *config["tables"])]
    needed = CLAIMS[name].learners
    if not any(set(needed) <= set(own.get("learners", config["learners"])) for own in each):
        return f"It needs these learners on one data set: {', '.join(needed)}."
    if all(own.get("splits", config["splits"]) == 1 for own in each):
        return (
            "A verdict rests on an interval over splits, which takes at least two, and this run "
            "has one. Raise splits in the config."
        )
    return TEXTS[name].missing
