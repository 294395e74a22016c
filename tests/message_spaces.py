"""Candidate messages for each scheme, written apart from the schemes themselves.

A list may hold messages that the scheme refuses, but must hold every one that it accepts.
"""

from itertools import combinations, pairwise, product

from scbounds.core.scheme import Voter
from scbounds.utils.distance import METRICS


def bit_strings(longest):
    return [bits for length in range(longest + 1) for bits in product((0, 1), repeat=length)]


def scm_messages(scheme, y):
    return product(["conjunction", "disjunction"], METRICS, [*bit_strings(len(y) + 1), (2,)])


def rce_messages(scheme, y):
    return [*bit_strings(2), (2,), (-1,)]


def decision_list_messages(scheme, y):
    # With holes a list may be any length, so this is a partial sum. It reaches as far as
    # the learner can on these samples, and test_decision_list.py adds the tail.
    rules = list(product(range(len(y)), (0, 1) if scheme.holes else (0,)))
    longest = min(len(y) + 1, 4)
    lists = [listed for r in range(longest + 1) for listed in product(rules, repeat=r)]
    return product([*lists, ((len(y), 0),), ((0, 2),)], (-1, 0, 1))


def soft_scm_messages(scheme, y):
    # Disjoint intervals stand for disjoint sets of messages. The last lies beyond the prior.
    ends = [scheme.max_radius * share for share in (0, 0.25, 1, 2)]
    return product(["conjunction", "disjunction"], product(pairwise(ends), repeat=len(y)))


def numbered_messages(scheme, y):
    return [(), *((number,) for number in range(-1, 10))]


def stump_messages(scheme, y):
    return product(range(-1, 3), range(-1, 80 if not len(y) else 2), (-1, 0, 1))


def threshold_messages(scheme, y):
    # A partial sum, up to two rules. test_threshold_scm.py sums over each number of rules.
    tests = ["is 1", "above", "above or gap", "equals"]
    rules = sorted(product(range(scheme.features), tests, (0, 1), range(-1, len(y))))
    sets = [chosen for r in range(len(y), 3) for chosen in combinations(rules, r)]
    return product(["conjunction", "disjunction"], [*sets, (rules[0], rules[0])])


# Any other scheme is taken to have no message, or a small number.
MESSAGES = {
    "scm": scm_messages,
    "rce": rce_messages,
    "decision_list": decision_list_messages,
    "soft_scm": soft_scm_messages,
    "stump": stump_messages,
    "threshold_scm": threshold_messages,
}


def enumerate_prior(scheme, y):
    """ln P of every voter that the scheme accepts on a sample with these labels."""
    log_priors = {}
    for size in range(len(y) + 1):
        for indices in combinations(range(len(y)), size):
            labels = y[list(indices)]
            for message in MESSAGES.get(scheme.name, numbered_messages)(scheme, labels):
                try:
                    log_priors[Voter(indices, message)] = scheme.log_prior(len(y), labels, message)
                except ValueError:
                    continue
    return log_priors
