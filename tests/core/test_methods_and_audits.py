"""What a method assumes when it is not told, and how much an audit or a pilot draw lets pass."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer
from support import disc

from scbounds import PilotPipeline, SetCoveringMachine
from scbounds.core.comparison import input_differences
from scbounds.core.compression import Compression
from scbounds.core.model import fitted_model
from scbounds.core.own_rows import TrainingSet
from scbounds.core.scheme import Voter
from scbounds.core.subsets import Subsets
from scbounds.core.training import Inputs
from scbounds.learners.one_row.scheme import OneRowScheme
from scbounds.learners.rules.scheme import Rules
from scbounds.model_file.migrations.reading import RULES
from scbounds.tables import inputs
from scbounds.tables.column_types import ColumnTypes, Profile
from scbounds.tables.digest import Digest

X, Y = disc(40)


def test_a_method_has_no_pilot_rows_and_equal_costs_unless_it_says_so():
    shared, classes = {"kind": "single", "bound": "binomial_tail", "seed": 0}, np.array([-1, 1])
    scheme = {"scheme_type": OneRowScheme, "make_scheme": lambda pilot: OneRowScheme(1.0)}
    method, data = (
        Compression(**shared, **scheme, reader=inputs.read_numbers),
        TrainingSet(X, Y.clip(0)),
    )
    _, counter = method.build(data, classes, ColumnTypes(2), lambda _: [(Voter((0,)), 1)])
    assert counter.counts(data).m == 40
    method = Subsets(**shared, reader=inputs.read_for_menu, scheme=Rules(8))
    assert method.costs(classes) == (1, 1)
    assert replace(method, miss_cost=3, positive=-1).costs(classes) == (3, 1)


@pytest.mark.parametrize(
    ("version", "rows", "may_lack"), [(2, 9, True), (3, 10**6, False), (3, 10**6 + 1, True)]
)
def test_only_an_old_or_a_huge_table_may_lack_the_fields_for_warnings(version, rows, may_lack):
    bare = Inputs(ColumnTypes(2, rules=RULES[version]), Digest("rows"))
    full = Inputs(
        replace(bare.column_types, profile=Profile(9, *np.zeros((4, 2)))), Digest("rows", "a")
    )
    assert any(input_differences("learner", bare, full, rows)) != may_lack
    assert any(input_differences("learner", full._replace(digest=Digest("rows", "b")), full, rows))


def test_a_transformer_may_depend_on_its_batch_by_a_millionth_of_one_plus_its_scale():
    def fit(drift):
        transformer = FunctionTransformer(lambda rows: np.sign(rows) + drift * (len(rows) == 1))
        return PilotPipeline(transformer, SetCoveringMachine(), size=5, random_state=0).fit(X, Y)

    assert fitted_model(fit(1.9e-6)).preprocessors[0].row_by_row
    with pytest.raises(ValueError, match="depends on the other rows"):
        fit(2.1e-6)
