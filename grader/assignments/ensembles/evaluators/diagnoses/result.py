"""The result as a whole: its shape, and whether it depends on the input."""

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import line, split
from .....trees.tree import Node, Tree
from ... import misconceptions
from ...probing import same
from .evidence import EvaluatorEvidence

RULES = DiagnosisRules[EvaluatorEvidence]()
rule = RULES.add


@rule(*misconceptions.RETURNS_X)
def returns_argument(e: EvaluatorEvidence) -> object:
    X = np.array([[21.5], [-33]])
    return same(e.value, e.case.X) and same(e.probe([Tree(split(1, 0, 1, 2)).write()], X).value, X)


@rule(*misconceptions.CONSTANT)
def constant_result(e: EvaluatorEvidence) -> object:
    if len(set(e.predictions)) != 1 or e.has_right_values:
        return False
    probes = [
        e.probe([Tree(Node(label)).write()] * (1 if e.is_walk else 3), line(2)) for label in (-6, 8, 1, 2)
    ]
    if not e.is_walk:
        probes += e.ballots
    return all(set(probe.predictions) == set(e.predictions) for probe in probes)


@rule("column-vector", "The values are right, but they form a column. The result has one axis only.")
def column_vector(e: EvaluatorEvidence) -> object:
    return e.has_right_values and e.shape == (len(e.case.X), 1)


@rule(
    "longest-side-as-count",
    "It fails when there are more features than points. Count the points along their own axis.",
)
def longest_side_as_count(e: EvaluatorEvidence) -> object:
    n, d = e.case.X.shape
    if n >= d or not e.retry(X=np.vstack([e.case.X] * d)).is_right:
        return False
    stumps = [Tree(split(1, 0.5, 1, 2)).write()] * (1 if e.is_walk else 3)
    return e.probe(stumps, line(1)).is_right and not e.probe(stumps, np.eye(2, 3)).is_right


@rule(
    "axis-lost",
    "With just one point or one tree, an axis of length 1 went missing, or the vote ran along the wrong one.",
)
def axis_lost(e: EvaluatorEvidence) -> object:
    case = e.case
    if not (e.crashed or e.shape == ()) or (len(case.X) > 1 and (e.is_walk or len(case.matrices) > 1)):
        return False
    copies = 1 if e.is_walk else 2
    alphas = None if case.alphas is None else [*case.alphas] * 2
    return e.retry(matrices=[*case.matrices] * copies, X=np.vstack([case.X] * 2), alphas=alphas).is_right
