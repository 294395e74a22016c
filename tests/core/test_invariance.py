"""Change any rows outside a voter's set, and the voter does not change. For the whole registry."""

import io
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.utils import get_tags
from support import disc, every_recipe

from scbounds import (
    PickToLearn,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    TableEncoder,
)
from scbounds.core.model import FittedModel, fitted_model
from scbounds.core.picking import Picking
from scbounds.core.pilot import Preprocessor
from scbounds.core.scheme import Voter
from scbounds.core.subsets import Builder, Subsets
from scbounds.core.target import WithTarget
from scbounds.core.training import Training
from scbounds.core.vote import Vote
from scbounds.learners.gibbs_scm.scheme import Factor, Product
from scbounds.learners.registry import LEARNERS
from scbounds.model_file.migrations.reading import RULES
from scbounds.tables.classes import several_classes
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.files.labelled_rows import read_table
from scbounds.tables.rules import fitting_inside
from scbounds.utils.errors import DataError

pytestmark = pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
M = 120


def table(seed, tags):
    """Seed 0 is the training table. In the others, the same columns come out with other types."""
    (X, y), rng = disc(M, seed), np.random.default_rng(seed)
    columns = {"u": X[:, 0], "v": X[:, 1]}
    if tags.allow_nan or tags.string:
        columns["u"] = np.where(rng.random(M) < 0.1, np.nan, X[:, 0])
        columns["never made"] = rng.normal(5, size=M) if seed else [None] * M
    if tags.string:
        columns["colour"] = rng.choice(["red", None, f"only in {seed}"], M)
        columns["never asked"] = rng.choice(["1", "7"], M) if seed else [np.nan] * M
        # One True or False among the numbers makes them all categories. New rows have some too.
        columns["count"] = [t % 3 > 0 if seed and t % 2 else t % 5 for t in range(M)]
    return pd.DataFrame(columns), y


def with_rows_kept(rows, X, y, tags):
    other_X, other_y = table(1, tags)
    cells = other_X.astype(object)
    cells.iloc[rows], other_y[rows] = X.astype(object).iloc[rows], y[rows]
    return cells.infer_objects(), other_y


def rebuilt(model, voter, X, y):
    """The one voter, by way of all that `fit` does: reading, pilot rows and reconstruction."""
    preprocessors, method = [], model.method
    for before in model.preprocessors:
        training = Training.read(before.draw.read, several_classes, X, y)
        preprocessor, X, y = Preprocessor.fit(before.draw, training)
        preprocessors.append(preprocessor)
    if isinstance(method, WithTarget):
        # A threshold reads the other rows by design, and pays for that. Its scorer may not.
        method = Subsets(**{each.name: getattr(method, each.name) for each in fields(Subsets)})
    training = Training.read(method.reader, method.classes, X, y)
    alone, data = FittedModel.fit(method, model.estimator, training, lambda _: [(voter, 1.0)])
    if isinstance(method, Picking):
        # Other rows give other picks, so the voter is that of the first picks, on these rows.
        builder = Builder.of(method, data, training.classes, training.column_types)
        classifier = builder.fit_on(0, np.array(voter.rows)).classifier
        alone = replace(alone, vote=Vote((classifier,), (1.0,), len(training.classes)))
    return replace(alone, preprocessors=tuple(preprocessors))


def likeliest(product):
    """One voter of the Gibbs SCM, as a product of point masses, and the rows of its pairs."""
    pairs = [(f.centres[f.q.argmax()], f.borders[f.q.argmax()]) for f in product.factors]
    factors = tuple(Factor(np.array([c]), np.array([b]), np.ones(1)) for c, b in pairs)
    return Voter((), Product(product.model_type, product.metric, factors)), np.ravel(pairs)


def voters_with_rows(model):
    """The first and the last, each with the rows that it may read."""
    posterior, proposal = model.posterior, model.method.proposal(model.posterior)
    for j in {0, len(posterior.voters) - 1}:
        voter, own = posterior.voters[j], posterior.voters[j].rows
        if not model.method.lists_rows:
            voter, own = likeliest(voter.message)
        elif not isinstance(model.method, Picking):
            voter = proposal[j][0]
        rows = model.given_rows([*own, *posterior.pilot])
        yield voter, [*rows, *(t for each in model.preprocessors for t in each.pilot)]


def behaviour(model, probes):
    rows = model.rows(probes)
    scores = model.vote.scores(rows) if model.method.kind == "single" else []
    return model.vote.ballots(rows).weights.tolist(), list(scores)


def is_invariant(estimator, tags=None):
    tags = tags or get_tags(estimator).input_tags
    (X, y), probes = table(0, tags), table(2, tags)[0]
    model, same = fitted_model(estimator.fit(X, y)), []
    for voter, rows in voters_with_rows(model):
        worlds = ((X, y), with_rows_kept(rows, X, y, tags))
        first, second = (rebuilt(model, voter, *world) for world in worlds)
        try:
            same.append(behaviour(first, probes) == behaviour(second, probes))
        except ValueError as error:
            # A threshold SCM's message names a test. On the other type, that is no voter at all.
            if "does not suit column" not in str(error):
                raise
    return bool(same) and all(same)


def for_any_table(name):
    learner = LEARNERS[name].build(members=3, seed=0)
    if LEARNERS[name].own_scaling:
        return learner
    return PilotPipeline(TableEncoder(), learner, size=15, random_state=0)


@every_recipe
def test_a_voter_reads_nothing_of_the_other_rows(name):
    assert is_invariant(for_any_table(name))


def by_dtype():
    return make_column_transformer(
        (SimpleImputer(keep_empty_features=True), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )


USERS = {
    "pilot rows": PilotPipeline(by_dtype(), SetCoveringMachine(prune=False), random_state=0),
    "subset": Subsampling(
        make_pipeline(by_dtype(), NearestCentroid()), n_estimators=1, voting="best", random_state=0
    ),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", USERS.values(), ids=USERS)
def test_nor_does_a_users_pipeline_that_picks_columns_by_dtype(estimator):
    assert is_invariant(estimator, replace(get_tags(estimator).input_tags, allow_nan=True))


def plain_table():
    """No column has a word beside numbers, a gap, or two spellings of a word."""
    (X, y), rng = disc(M, 0), np.random.default_rng(0)
    columns = {
        "u": X[:, 0],
        "flag": X[:, 1] > np.median(X[:, 1]),
        "count": y + rng.integers(0, 2, M),
    }
    words = np.where(y == (rng.random(M) < 0.8), "no", "yes")
    dose = rng.choice(["0.50", "2", "high"], M)
    return pd.DataFrame(columns | {"word": words, "dose": dose}).round(3), y


def through_csv(X):
    return pd.read_csv(io.StringIO(X.to_csv(index=False)))


# What the other rows come to hold, and how the frame is then typed.
RETYPED = {
    "gaps": ({"flag": None, "count": None}, through_csv),
    "words": ({"u": "lost", "flag": "maybe", "count": "many"}, through_csv),
    "numbers": ({"flag": 2, "count": 0.5}, pd.DataFrame.infer_objects),
    "objects": ({"count": True}, lambda X: X),
    "categories": ({"word": "No", "count": -1, "dose": "a"}, lambda X: X.astype("category")),
}


def codes(X):
    """A step that reads a column's list of categories, if it has one."""
    return X.apply(lambda c: c.cat.codes if isinstance(c.dtype, pd.CategoricalDtype) else c)


def users_pipeline():
    return make_pipeline(FunctionTransformer(codes), by_dtype(), LogisticRegression())


EVERY_PATH = {
    "menu": lambda: for_any_table("certified"),
    "rules": lambda: RuleClassifier(random_state=0),
    "encoder": lambda: for_any_table("scm"),
    "picks": lambda: PickToLearn(random_state=0),
    "user's subset": lambda: Subsampling(
        users_pipeline(), n_estimators=1, voting="best", random_state=0
    ),
    "user's picks": lambda: PickToLearn(users_pipeline(), max_picks=4, batch=2, random_state=0),
    "user's pilot rows": lambda: PilotPipeline(
        users_pipeline()[:-1], SetCoveringMachine(prune=False), random_state=0
    ),
}


def changes_of_type_that_matter(estimator):
    X, y = plain_table()
    model = fitted_model(estimator.fit(X, y))
    voter, rows = next(voters_with_rows(model))
    first = rebuilt(model, voter, X, y)
    on_own_rows = behaviour(first, X.iloc[rows])
    for name, (cells, typed) in RETYPED.items():
        other = X.astype(object)
        for column, cell in cells.items():
            other.loc[~X.index.isin(rows), column] = cell
        other = typed(other)
        second = rebuilt(model, voter, other, y)
        # It reads its rows alike too, in whichever frame they come.
        moved = behaviour(second, other.iloc[rows]) != on_own_rows
        if moved or behaviour(first, other) != behaviour(second, other):
            yield name


@pytest.mark.parametrize("make", EVERY_PATH.values(), ids=EVERY_PATH)
def test_nor_the_dtypes_and_categories_that_the_other_rows_give_a_frame(make):
    assert list(changes_of_type_that_matter(make())) == []


def test_the_rules_of_version_3_fail_that_test():
    with fitting_inside(RULES[3]):
        assert {"words", "categories"} <= set(changes_of_type_that_matter(EVERY_PATH["encoder"]()))


@pytest.mark.parametrize(("cell", "odd"), [("5.{:03}", "1,5"), ("5,{:03}", "1.5")])
def test_nor_the_decimal_mark_that_another_row_of_a_file_shows(tmp_path, cell, odd):
    def first_rows(last):
        cells = [*(cell.format(7 * t + 1) for t in range(59)), last]
        table = pd.DataFrame(
            {"dose": cells, "outcome": np.random.default_rng(0).integers(2, size=60)}
        )
        table.to_csv(tmp_path / "table.csv", index=False)
        try:
            return {tuple(read_table(tmp_path / "table.csv", label="outcome").X.values[:59, 0])}
        except DataError as error:
            if "--decimal" not in str(error):
                raise
            return set()

    readings = [
        first_rows(last) for last in (cell.format(999), odd, odd.translate({44: 46, 46: 44}))
    ]
    assert len(set().union(*readings)) <= 1


@pytest.mark.parametrize("name", ["scm", "certified"])
def test_the_older_rule_for_types_fails_this_test(name, monkeypatch):
    monkeypatch.setattr(ColumnTypes, "voters_type_columns", False)
    assert not is_invariant(for_any_table(name))
