"""Trees that grow to the wrong depth."""

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import line
from .evidence import LearnerEvidence

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


@rule(
    "splits-pure-nodes",
    "A node whose labels all agree has nothing left to learn. Test that before you split.",
)
def splits_pure_nodes(e: LearnerEvidence) -> object:
    return e.rule == "leaves" and not np.ptp(e.y) and e.probe(line(4), [2] * 4).inner


@rule(
    "depth-one-too-many", "The tree grows one level too far. The root has depth 0, so maxdepth=1 is a stump."
)
def depth_one_too_many(e: LearnerEvidence) -> object:
    return e.rule == "depth" and e.balanced(1).depths == {2} and e.balanced(2).depths == {3}


@rule("depth-one-too-few", "The tree stops one level early. The root has depth 0, so maxdepth=1 is a stump.")
def depth_one_too_few(e: LearnerEvidence) -> object:
    is_early = e.rule == "growth" and e.node.depth == e.maxdepth - 1
    return is_early and e.balanced(2).depths == {1} and e.balanced(3).depths == {2}


@rule("depth-counts-nodes", "maxdepth is limiting the number of nodes. It limits the steps from the root.")
def depth_counts_nodes(e: LearnerEvidence) -> object:
    if e.rule != "growth" or len(e.nodes) < e.maxdepth:
        return False
    return len(e.balanced(3).inner) in (1, 2, 3) and e.balanced(3).depths != {2} and e.balanced(99).is_right


@rule(
    "depth-uncounted-on-one-side", "One side stops in time and the other does not. Both children are deeper."
)
def depth_uncounted_on_one_side(e: LearnerEvidence) -> object:
    return e.rule == "depth" and len(depths := e.balanced(2).depths) > 1 and min(depths) == 2


@rule("depth-zero-is-unlimited", "maxdepth=0 was taken for no limit. It asks for a single leaf.")
def depth_zero_is_unlimited(e: LearnerEvidence) -> object:
    return e.rule == "depth" and e.maxdepth == 0 and e.balanced(0).depths == {4} and e.balanced(1).is_right


@rule("default-depth-finite", "It works when maxdepth is given. By default there must be no limit.")
def default_depth_finite(e: LearnerEvidence) -> object:
    return e.rule == "growth" and e.case.maxdepth is None and e.retry(maxdepth=len(e.case.sample.y)).is_right


@rule("feature-used-once", "No path cuts a feature twice. A numeric feature can be cut again further down.")
def feature_used_once(e: LearnerEvidence) -> object:
    if not e.is_about_a_split or not e.node.depth:
        return False
    paths = {e.nodes[0]: set[int]()}
    for node in e.inner:
        if node.feature in paths[node]:
            return False
        paths |= dict.fromkeys(node.children, paths[node] | {node.feature})
    X = [[0], [1], [1], [2], [2], [3], [3], [3]]
    if e.probe(X, [1, 2, 2, 3, 3, 4, 4, 4]).depths != {1}:
        return False
    return e.plain.is_right  # It can grow a second level on another feature, so depth is not the cause.
