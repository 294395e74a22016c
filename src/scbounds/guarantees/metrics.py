"""What can be bounded, as rows of a table. docs/adding_a_metric.md says how to add one."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np

from scbounds.utils.arrays import Flags, Indices

# Picks rows, given the true classes, the predicted ones and the class that the metric is about.
# It must judge each row by that row alone, or the picked rows would not be independent.
RowFilter = Callable[[Indices, Indices, int | None], Flags]


def every_row(y: Indices, predicted: Indices, label: int | None) -> Flags:
    return np.ones(len(y), bool)


def truly_of_class(y: Indices, predicted: Indices, label: int | None) -> Flags:
    return y == label


def predicted_as_class(y: Indices, predicted: Indices, label: int | None) -> Flags:
    return predicted == label


def wrong(y: Indices, predicted: Indices, label: int | None) -> Flags:
    return y != predicted


@dataclass(frozen=True)
class Metric:
    """A share of bad cases, which is bounded from above, or 1 less that, bounded from below."""

    # What users type, and what the terminal and the page call it.
    name: str
    words: str
    _: KW_ONLY
    bound: Literal["upper", "lower"]
    # The rows that count, and the rows that are bad.
    among: RowFilter = every_row
    bad: RowFilter = wrong
    # The class that those two are given. "positive" and "negative" need a model of two classes.
    about: Literal["positive", "negative", "each class", None] = None
    # When it is bounded without being named. Each metric in a table loosens the others.
    by_default: Literal["always", "unless two classes", "never"] = "never"
    # Every kind but a rate has a proof of its own, and does not read `bad`.
    kind: Literal["rate", "answered", "auc", "gibbs"] = "rate"
    # The position of the class, which `for_classes` fills in.
    label: int | None = None

    @property
    def is_upper(self) -> bool:
        return self.bound == "upper"

    @property
    def needs_positive_class(self) -> bool:
        return self.about in ("positive", "negative")

    @property
    def counts_errors_on_one_class(self) -> bool:
        return self.kind == "rate" and self.among is truly_of_class and self.bad is wrong


def _by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}


# What `metrics=` and --metrics take.
# fmt: off
METRICS = _by_name(
    Metric("error", "error",
           bound="upper", by_default="always"),
    Metric("sensitivity", "sensitivity",
           bound="lower", among=truly_of_class, about="positive", by_default="always"),
    Metric("specificity", "specificity",
           bound="lower", among=truly_of_class, about="negative", by_default="always"),
    Metric("ppv", "positive predictive value",
           bound="lower", among=predicted_as_class, about="positive", by_default="always"),
    Metric("npv", "negative predictive value",
           bound="lower", among=predicted_as_class, about="negative", by_default="always"),
    Metric("auc", "AUC",
           bound="lower", kind="auc", about="positive", by_default="always"),
    Metric("recall", "recall",
           bound="lower", among=truly_of_class, about="each class",
           by_default="unless two classes"),
    Metric("precision", "precision",
           bound="lower", among=predicted_as_class, about="each class",
           by_default="unless two classes"),
    Metric("answered", "share answered",
           bound="lower", kind="answered", among=truly_of_class, about="each class",
           by_default="always"),
)
# fmt: on

# What a certificate states in a sentence. Its guarantee names the class, if there is one.
HEADLINES = _by_name(
    Metric("error", "errors", bound="upper"),
    Metric("gibbs_error", "errors of the Gibbs classifier", bound="upper", kind="gibbs"),
    Metric("miss_rate", "misses", bound="upper", among=truly_of_class),
    Metric("false_alarm_rate", "false alarms", bound="upper", among=truly_of_class),
    Metric("error_rate", "errors among answers", bound="upper"),
    Metric("answered", "cases with an answer", bound="lower", kind="answered"),
)


def metric_named(name: str) -> Metric:
    """Look up the metric of a table's row, such as "ppv" or "recall of yes"."""
    own, of, label = name.partition(" of ")
    if own not in METRICS:
        raise ValueError(f"{name!r:.40} is not a known metric. It may be from a newer scbounds.")
    metric = METRICS[own]
    return replace(metric, name=name, words=f"{metric.words} of {label}") if of else metric


def for_classes(names: Sequence[str], classes: list[Any], positive: int | None) -> list[Metric]:
    """Give each named metric its class. A name such as "recall" becomes one for each class."""
    found = []
    for metric in (METRICS[name] for name in names):
        if metric.about is None:
            found.append(metric)
        elif metric.about == "each class":
            for position, label in enumerate(classes):
                found.append(replace(metric, name=f"{metric.name} of {label}", label=position))
        elif positive is not None:
            position = positive if metric.about == "positive" else 1 - positive
            found.append(replace(metric, label=position))
    return found


def chosen_metrics(
    metrics: str | Sequence[str] | None, classes: int, scored: bool, abstains: bool
) -> list[str]:
    """Check that the named metrics apply to such a model. None gives the default ones."""
    problems = {name: _problem(each, classes, scored, abstains) for name, each in METRICS.items()}
    allowed = [name for name, problem in problems.items() if problem is None]
    if metrics is None:
        wanted = ["always"] if classes == 2 else ["always", "unless two classes"]
        return [name for name in allowed if METRICS[name].by_default in wanted]
    names = list(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
    if not names:
        raise ValueError(f"metrics is empty. Choose from: {', '.join(allowed)}.")
    for name in names:
        if problem := problems.get(name, "is not a known metric"):
            raise ValueError(f"{name!r} {problem}. Choose from: {', '.join(allowed)}.")
    return names


def _problem(metric: Metric, classes: int, scored: bool, abstains: bool) -> str | None:
    if metric.needs_positive_class and classes != 2:
        return "is for two classes"
    if metric.kind == "auc" and not scored:
        return "needs scores"
    if metric.kind == "answered" and not abstains:
        return "is for a model that abstains"
    return None
