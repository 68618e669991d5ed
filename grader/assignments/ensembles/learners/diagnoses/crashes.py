"""Why a learner raises an exception."""

import math
import re

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import line
from ... import misconceptions
from ..cases import DEEP
from .evidence import EQUAL_ROWS, LearnerEvidence

# How NumPy and Octave describe arrays of different lengths.
MISMATCH = re.compile("boolean index did not match|length|could not be broadcast|nonconformant")

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


@rule(*misconceptions.NO_DEFAULT_WEIGHTS)
def default_weights_unhandled(e: LearnerEvidence) -> object:
    if not e.crashed or e.is_weighted or e.is_regression:
        return False
    given = e.retry(maxdepth=e.maxdepth, weights=np.ones(len(e.y)))
    return given.is_right and e.retry(maxdepth=e.maxdepth).crashed


@rule("maxdepth-required", "It works when maxdepth is given. Left off, there must be no limit.")
def maxdepth_required(e: LearnerEvidence) -> object:
    return e.crashed and e.case.maxdepth is None and e.retry(maxdepth=math.inf).is_right


@rule(
    "infinite-depth-unhandled",
    "It runs with a finite maxdepth. Infinity can be compared, but is no integer and cannot size an array.",
)
def infinite_depth_unhandled(e: LearnerEvidence) -> object:
    return (
        e.crashed
        and e.maxdepth == math.inf
        and e.retry(maxdepth=math.inf).crashed
        and not e.retry(maxdepth=DEEP).crashed
    )


@rule(*misconceptions.WHOLE_VECTOR)
def child_gets_whole_vector(e: LearnerEvidence) -> object:
    if not e.crashed or e.is_regression or not MISMATCH.search(e.fault.params.get("detail", "")):
        return False
    weights = [1, 2, 3, 4]
    return (
        e.probe([[0]] * 4, [1] * 4, DEEP, weights).is_right
        and e.probe(line(4), weights, DEEP, weights).crashed
    )


@rule(
    "no-split-unhandled",
    "Equal rows with different labels cannot be parted, so the search for a split gives None. Make a leaf.",
)
def no_split_unhandled(e: LearnerEvidence) -> object:
    rows, labelled = (len(np.unique(each, axis=0)) for each in (e.X, np.column_stack([e.X, e.y])))
    if not e.crashed or rows == labelled or e.run(e.case.distinct).crashed:
        return False
    return e.probe(EQUAL_ROWS, [1, 2, 2]).crashed and not e.pair.crashed
