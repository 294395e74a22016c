"""The way to a tree's leaf in words, with one condition for each column."""

from collections.abc import Callable

from scbounds.learners.rules.tree import Path
from scbounds.plugin import FLAGS, ColumnTypes, exact_number

OR_GAP, MARK = " (or is missing)", "*"


def conditions(path: Path, column_types: ColumnTypes, as_numbers: tuple[int, ...]) -> str:
    """What a row must meet to follow this path, in words."""
    texts = []
    for c in dict.fromkeys(question.column for question, _ in path):
        own, name = [step for step in path if step[0].column == c], column_types.name(c)
        in_words = c in column_types.categorical and c not in as_numbers
        text = f"{name} {_among(own, column_types)}" if in_words else _between(own, name)
        is_retyped = c in column_types.categorical and c in as_numbers
        if is_retyped and column_types.categorical[c].spellings.keys() <= {"", *FLAGS}:
            text = _true_or_false(own, name, column_types.categorical[c].quoted) or text
        # Where training showed no gap, a mark keeps the rule short.
        whole = column_types.profile is not None and not column_types.profile.gaps[c]
        texts.append(text.removesuffix(OR_GAP) + MARK if whole and text.endswith(OR_GAP) else text)
    return " and ".join(texts)


def _among(path: Path, column_types: ColumnTypes) -> str:
    """Word the questions on a column of categories."""
    answers = {question.category: answer for question, answer in path}
    shown = column_types.categorical[path[0][0].column].quoted
    words = {name: shown(name) if name else "missing" for name in answers}
    if chosen := [words[name] for name in answers if answers[name]]:
        return f"is {chosen[0]}"
    others = " or ".join(word for name, word in words.items() if name)
    if "" in answers:
        return f"is present, and not {others}" if others else "is present"
    return f"is not {others}{OR_GAP}"


def _true_or_false(path: Path, name: str, quoted: Callable[[str], str]) -> str | None:
    """Word the questions on a column of true and false, which a voter takes as 1 and 0.

    None unless the path lets just one of the two through.
    """
    cuts = [(question, answer) for question, answer in path if question.category is None]
    met = [flag for flag in FLAGS if all((FLAGS[flag] > q.threshold) == a for q, a in cuts)]
    between = _between(path, name)
    if len(met) != 1 or between == f"{name} is missing":
        return None
    return f"{name} is {quoted(met[0])}{OR_GAP if between.endswith(OR_GAP) else ''}"


def _between(path: Path, name: str) -> str:
    """Word the questions on a column of numbers."""
    if any(answer for question, answer in path if question.category == ""):
        return f"{name} is missing"
    cuts = [(question, answer) for question, answer in path if question.category is None]
    low = max((question.threshold for question, answer in cuts if answer), default=None)
    high = min((question.threshold for question, answer in cuts if not answer), default=None)
    if high is None:
        text = f"{name} is present" if low is None else f"{name} > {exact_number(low)}"
    else:
        text = f"{name} ≤ {exact_number(high)}"
        if low is not None:
            text = f"{exact_number(low)} < {text}"
    gaps = len(cuts) == len(path) and all(
        question.gap_answer == answer for question, answer in cuts
    )
    return text + OR_GAP if gaps else text
