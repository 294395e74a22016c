"""What a plan assumes when it is not told, and how much an audit or a pilot draw lets pass."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer
from support import disc

from scbounds import PilotPipeline, SetCoveringMachine
from scbounds.core.audit import audit
from scbounds.core.model import fitted_model
from scbounds.core.own_rows import TrainingSet
from scbounds.core.scheme import Voter
from scbounds.core.training import Inputs
from scbounds.learners.one_row.scheme import OneRowScheme
from scbounds.tables import forms
from scbounds.tables.digest import Digest
from scbounds.tables.reading import Profile, Reading

X, Y = disc(40)


def test_a_plan_has_no_pilot_rows_and_equal_costs_unless_it_says_so():
    shared, classes = {"kind": "single", "bound": "binomial_tail", "seed": 0}, np.array([-1, 1])
    plan = SchemePlan(**shared, form=forms.NUMBERS, scheme=lambda pilot: OneRowScheme(1.0))
    data = TrainingSet(X, Y)
    posterior, _ = plan.rebuild(data, classes, Reading(2), lambda _: [(Voter((0,), ()), 1)])
    assert posterior.counts(data).m == 40
    plan = TablePlan(**shared, form=forms.FOR_MENU, voters=RuleFamily)
    assert plan.costs(classes) == (1, 1)
    assert replace(plan, miss_cost=3, positive=-1).costs(classes) == (3, 1)


@pytest.mark.parametrize(
    ("version", "rows", "may_lack"), [(2, 9, True), (3, 10**6, False), (3, 10**6 + 1, True)]
)
def test_only_an_old_or_a_huge_table_may_lack_the_fields_for_warnings(version, rows, may_lack):
    bare = Inputs(Reading(2, version=version), Digest("rows"))
    full = Inputs(replace(bare.reading, profile=Profile(9, *np.zeros((4, 2)))), Digest("rows", "a"))
    stored, rebuilt = audit._comparable(bare, full, rows)
    assert (stored == rebuilt) == may_lack
    stored, rebuilt = audit._comparable(full._replace(digest=Digest("rows", "b")), full, rows)
    assert stored != rebuilt


def test_a_transformer_may_depend_on_its_batch_by_a_millionth_of_one_plus_its_scale():
    def fit(drift):
        transformer = FunctionTransformer(lambda rows: np.sign(rows) + drift * (len(rows) == 1))
        return PilotPipeline(transformer, SetCoveringMachine(), size=5, random_state=0).fit(X, Y)

    assert fitted_model(fit(1.9e-6)).preprocessors[0].row_by_row
    with pytest.raises(ValueError, match="depends on the other rows"):
        fit(2.1e-6)


def test_other_weights_leave_the_pilot_rows_out_as_before():
    voters = [(Voter((row,), ()), 1) for row in range(2)]
    even = ListedPosterior.accept(OneRowScheme(1.0), voters, pilot=(3, 5), classes=2)
    posterior = even.reweighted([1, 3])
    assert posterior.weights == (0.25, 0.75)
    assert posterior.counts(TrainingSet(X, Y)).m == 38
