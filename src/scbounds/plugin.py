"""All that a learner may import from this package, besides `scbounds.bounds` and other learners.

Our own learners keep to it, so a learner in a folder of yours can do whatever they do. For most,
`Scheme`, `Voter` and `SchemeClassifier` are enough. docs/adding_a_learner.md explains the rest.
"""

from scbounds.core.compression import Sample, accepted, reconstruct
from scbounds.core.counter import Counter
from scbounds.core.counts import Counts, ExpectedCounts, check_paired
from scbounds.core.estimators import Estimators, FittedEstimator, Frozen, check_estimator
from scbounds.core.method import Kind, Method
from scbounds.core.model import FittedModel, fitted_model
from scbounds.core.own_rows import Rows, TrainingSet
from scbounds.core.picking import Picking
from scbounds.core.posterior import Proposal
from scbounds.core.scheme import ABSTAIN, Message, RandomScheme, Scheme, Voter
from scbounds.core.subsets import Candidates, Job, Subset, Subsets, SubsetScheme
from scbounds.core.target import WithTarget
from scbounds.guarantees.target import ThresholdCertificate, target_certificate
from scbounds.learners.base import options
from scbounds.learners.base.estimator import Certifiable, RuleKind
from scbounds.learners.base.on_schemes import CompressedClassifier, Learner, search_of
from scbounds.learners.base.on_subsets import SubsetClassifier, scorer_of
from scbounds.learners.base.options import check_rows
from scbounds.learners.base.search import Member, Search, merged, mixed
from scbounds.learners.base.selection import TRAINING_DELTA, contending_scores, tail_scores
from scbounds.learners.base.stored import (
    Part,
    Sign,
    Stored,
    check_constants,
    check_range,
    check_shape,
)
from scbounds.learners.base.vote_weights import vote_weights
from scbounds.learners.base.weights import heaviest, optimal_weights, optimised
from scbounds.learners.registry import TARGETS
from scbounds.tables.cells import FLAGS, exact_number
from scbounds.tables.column_types import SAME, Categories, ColumnTypes
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.inputs import read_for_estimator, read_for_menu, read_for_scorer
from scbounds.tables.packed import BLOCK, Packed, Words
from scbounds.tables.table import MOST_CATEGORIES, Constants, Table, feature_count
from scbounds.utils import progress
from scbounds.utils.arrays import Flags, Floats, Indices, Labels, Signs, signs_of
from scbounds.utils.compiled import compiled
from scbounds.utils.distance import METRICS, Kernel, Metric, distances, gram, paired_distances
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.randomness import lasting_key, lasting_numbers, lasting_shuffle, stream
from scbounds.utils.records import Record
from scbounds.utils.sharing import shared
from scbounds.utils.threads import Share, sharing

__all__ = [
    "ABSTAIN",
    "BLOCK",
    "FLAGS",
    "METRICS",
    "MOST_CATEGORIES",
    "SAME",
    "TARGETS",
    "TRAINING_DELTA",
    "Candidates",
    "Categories",
    "Certifiable",
    "ColumnTypes",
    "CompressedClassifier",
    "Constants",
    "Counter",
    "Counts",
    "Estimators",
    "ExpectedCounts",
    "FittedEstimator",
    "FittedModel",
    "Flags",
    "Floats",
    "Frozen",
    "HazardError",
    "Indices",
    "Job",
    "Kernel",
    "Kind",
    "Labels",
    "Learner",
    "Member",
    "Message",
    "Method",
    "Metric",
    "Packed",
    "Part",
    "Picking",
    "Proposal",
    "RandomScheme",
    "Record",
    "Rows",
    "RuleKind",
    "Sample",
    "Scheme",
    "Search",
    "Share",
    "Sign",
    "Signs",
    "Statements",
    "Stored",
    "Subset",
    "SubsetClassifier",
    "SubsetScheme",
    "Subsets",
    "Table",
    "ThresholdCertificate",
    "TrainingSet",
    "UnsuitableSampleError",
    "Voter",
    "WithTarget",
    "Words",
    "accepted",
    "check_constants",
    "check_estimator",
    "check_paired",
    "check_range",
    "check_rows",
    "check_shape",
    "compiled",
    "contending_scores",
    "distances",
    "exact_number",
    "feature_count",
    "fitted_model",
    "gram",
    "heaviest",
    "lasting_key",
    "lasting_numbers",
    "lasting_shuffle",
    "merged",
    "mixed",
    "optimal_weights",
    "optimised",
    "options",
    "paired_distances",
    "progress",
    "read_for_estimator",
    "read_for_menu",
    "read_for_scorer",
    "reconstruct",
    "scorer_of",
    "search_of",
    "shared",
    "sharing",
    "signs_of",
    "stream",
    "tail_scores",
    "target_certificate",
    "vote_weights",
]
