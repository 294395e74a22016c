"""A checksum of the arrays in a fitted model, which shows whether any was written to after `fit`.

A learner has all rows and can reach its fitted model, so it could otherwise move a voter.
"""

import zlib
from typing import Any

import msgspec
import numpy as np

from scbounds.core.counter import Counter
from scbounds.core.subsets import OnSubset
from scbounds.core.threshold import Thresholded
from scbounds.utils.records import Record


def checksum(counter: Counter, target_bounds: Record) -> int:
    parts = [
        list(map(_stored_part, counter.vote.classifiers)),
        [voter.message for voter in counter.voters],
        [counter.log_priors, counter.counted, counter.labels],
        target_bounds,
    ]
    return zlib.crc32(msgspec.json.encode(parts, enc_hook=_of_array))


def _stored_part(classifier: Any) -> msgspec.Struct | None:
    """None for a user's own classifier, whose labels the counter has held since `fit`."""
    if isinstance(classifier, Thresholded):
        classifier = classifier.scorer
    if isinstance(classifier, OnSubset):
        classifier = classifier.model
    return classifier if isinstance(classifier, msgspec.Struct) else None


def _of_array(array: Any) -> int:
    return zlib.crc32(np.asarray(array).tobytes())
