"""All that a learner may import from this package, besides `scbounds.bounds` and other learners.

Our own learners keep to it, so a learner in a folder of yours can do whatever they do. For most,
`Scheme`, `Voter` and `SchemeClassifier` are enough. docs/adding_a_learner.md explains the rest.

Each name is imported on first use, so that a stored classifier can predict without scikit-learn.
"""

import ast
from pathlib import Path
from typing import TYPE_CHECKING, Any

# Type checkers, the keys of the workflow and `__getattr__` all read these statements.
if TYPE_CHECKING:
    from scbounds.core.compression import Sample, accepted, reconstruct
    from scbounds.core.counts import Counts, ExpectedCounts, check_paired
    from scbounds.core.estimators import Estimators, FittedEstimator, Frozen, check_estimator
    from scbounds.core.method import Kind, Method
    from scbounds.core.model import FittedModel, fitted_model
    from scbounds.core.own_rows import Rows, TrainingSet
    from scbounds.core.picking import Picking
    from scbounds.core.posterior import Proposal
    from scbounds.core.scheme import ABSTAIN, Message, RandomScheme, Scheme, Voter
    from scbounds.core.subsets import Candidates, Job, Subset, Subsets, SubsetScheme
    from scbounds.core.surrogates import HasSurrogates, Surrogates
    from scbounds.core.target import WithTarget
    from scbounds.guarantees.target import ThresholdCertificate, target_certificate
    from scbounds.learners.base import options
    from scbounds.learners.base.estimator import Certifiable, Estimator, refuse_others
    from scbounds.learners.base.learner_options import SubsetOptions
    from scbounds.learners.base.on_schemes import CompressedClassifier, Learner, search_of
    from scbounds.learners.base.on_subsets import SubsetClassifier
    from scbounds.learners.base.search import Member, Search, merged, mixed
    from scbounds.learners.base.selection import TRAINING_DELTA, least_tail_scores, tail_scores
    from scbounds.learners.base.stored import (
        Part,
        Sign,
        Stored,
        check_constants,
        check_range,
        check_shape,
    )
    from scbounds.learners.base.views import scorer_of
    from scbounds.learners.base.vote_weights import vote_weights
    from scbounds.learners.base.weights import heaviest, optimal_weights, optimised, reweighted
    from scbounds.learners.registry import TARGETS
    from scbounds.tables.cells import FLAGS, exact_number
    from scbounds.tables.column_types import SAME, ColumnTypes
    from scbounds.tables.hazards.checklist import HazardError
    from scbounds.tables.inputs import (
        read_for_estimator,
        read_for_menu,
        read_for_scorer,
        show_columns,
    )
    from scbounds.tables.packed import BLOCK, Packed
    from scbounds.tables.table import MOST_CATEGORIES, Constants, Table, feature_count
    from scbounds.utils import progress
    from scbounds.utils.arrays import Flags, Floats, Indices, Labels, Signs, signs_of
    from scbounds.utils.compiled import compiled
    from scbounds.utils.distance import Kernel, Metric, distances, gram, paired_distances
    from scbounds.utils.errors import UnsuitableSampleError
    from scbounds.utils.inner import inner
    from scbounds.utils.randomness import (
        lasting_key,
        lasting_numbers,
        lasting_shuffle,
        resolve_seed,
        stream,
    )
    from scbounds.utils.records import Record
    from scbounds.utils.sharing import shared
    from scbounds.utils.threads import Share, sharing
    from scbounds.utils.warning import quiet

__all__ = [  # noqa: RUF022
    # A scheme, whose voters are rebuilt from a few rows.
    "ABSTAIN",
    "Message",
    "RandomScheme",
    "Scheme",
    "Voter",
    # Its learner and its search.
    "CompressedClassifier",
    "Kind",
    "Learner",
    "Member",
    "Proposal",
    "Sample",
    "Search",
    "accepted",
    "merged",
    "mixed",
    "reconstruct",
    "search_of",
    # Models that are fitted on random subsets, and their learners.
    "Candidates",
    "Estimators",
    "FittedEstimator",
    "Frozen",
    "Job",
    "Subset",
    "SubsetClassifier",
    "SubsetOptions",
    "SubsetScheme",
    "TrainingSet",
    "check_estimator",
    "scorer_of",
    # The methods that the kernel offers, and how each may read X.
    "read_for_estimator",
    "read_for_menu",
    "read_for_scorer",
    "Method",
    "Picking",
    "Subsets",
    "WithTarget",
    # Any estimator: its options, its fitted model and its errors.
    "Certifiable",
    "FittedModel",
    "HazardError",
    "Record",
    "UnsuitableSampleError",
    "fitted_model",
    "options",
    # An estimator that wraps another, and is certified through surrogates.
    "Estimator",
    "HasSurrogates",
    "Surrogates",
    "quiet",
    "refuse_others",
    "resolve_seed",
    "show_columns",
    # Learners that meet a target.
    "TARGETS",
    "ThresholdCertificate",
    "target_certificate",
    # Choosing voters and weights by their bounds.
    "TRAINING_DELTA",
    "Counts",
    "ExpectedCounts",
    "check_paired",
    "heaviest",
    "least_tail_scores",
    "optimal_weights",
    "optimised",
    "reweighted",
    "tail_scores",
    "vote_weights",
    # Classifiers that a model file can hold.
    "Part",
    "Sign",
    "Stored",
    "check_constants",
    "check_range",
    "check_shape",
    # Tables with text and gaps.
    "BLOCK",
    "FLAGS",
    "MOST_CATEGORIES",
    "SAME",
    "Table",
    "Constants",
    "Packed",
    "ColumnTypes",
    "Rows",
    "exact_number",
    "feature_count",
    # Arrays.
    "Flags",
    "Floats",
    "Indices",
    "Labels",
    "Signs",
    "signs_of",
    # Distances and kernels that round alike on every call.
    "Kernel",
    "Metric",
    "distances",
    "gram",
    "paired_distances",
    # Random numbers from a seed.
    "lasting_key",
    "lasting_numbers",
    "lasting_shuffle",
    "stream",
    # Speed and progress.
    "Share",
    "compiled",
    "inner",
    "progress",
    "shared",
    "sharing",
]

if not TYPE_CHECKING:  # A type checker would otherwise accept any name.
    _HOMES = {
        alias.name: node.module
        for node in ast.walk(ast.parse(Path(__file__).read_bytes()))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # As an import statement does it, since a name may be that of a module.
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)

    def __dir__() -> list[str]:
        return __all__
