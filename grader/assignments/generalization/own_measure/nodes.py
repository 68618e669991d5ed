"""`fit_own` must split by the student's measure, on cases that are built from its scores."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from ....engine.checks import Wrong
from ....engine.feedback.display import show_call
from ....engine.limits import Stopped
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.growth import Growth
from ....trees.tree import Node, Tree
from ....trees.values import Array
from .. import harness
from ..fit import splits
from ..fit.examples import Examples
from ..fit.result import Fitted, fitted
from ..fit.splits import beats
from .cases import buried, separable
from .diagnoses import CALL_RULES, ScoreCalls
from .scores import ANY_CALL, contrast, scores

FUNCTION = "fit_own"


class ScoredGrowth(Growth):
    """Growth by the student's own measure."""

    def __init__(self, student: Student, tree: Tree, case: Examples) -> None:
        super().__init__(tree, case, None)
        self.student = student

    def split_faults(self, nodes: list[Node]) -> Iterator[tuple[Node, Fault]]:
        X, y = self.sample.X, self.sample.y
        offers = {
            node: splits.options(X[self.reach[node.index]], y[self.reach[node.index]]) for node in nodes
        }
        distinct = sorted({split for offered in offers.values() for split in offered.values()})
        scored = dict(zip(distinct, scores(self.student, distinct).tolist(), strict=True))
        needed = sum(len(offered) for offered in offers.values() if len(offered) > 1)
        for node, offered in offers.items():
            own = {feature: scored[split] for feature, split in offered.items()}
            best = max(own, key=own.__getitem__)
            if beats(own[best], own[node.feature]):
                got, expected = (f"x[{j}], with score {own[j]:.6g}" for j in (node.feature, best))
                message = "The split at {node:node} does not have the highest split_score."
                fault = node.fault("not-highest-score", message, "nodes", got, expected)
                yield node, CALL_RULES.explain(ScoreCalls(self._scored_sizes, needed, self, node), fault, ())

    @cached_property
    def _scored_sizes(self) -> list[int] | None:
        X, y = self.sample.X, self.sample.y
        with suppress(Wrong, Stopped):
            sizes = self.student.call(FUNCTION, X, y, via=f"{harness.__name__}:scored_sizes")
            self.student.changed = []
            return sizes if isinstance(sizes, list) else None
        return None


def own_faults(student: Student, case: Examples, result: Fitted) -> Iterator[Fault]:
    call = show_call(FUNCTION, (case.X, case.y))
    for node, fault in result.findings(ScoredGrowth(student, result.tree, case)):
        yield replace(fault, call=call, figures=result.figures(case, "The tree that it returned", node))


def own_tree(student: Student, case: Examples) -> Fitted:
    result = fitted(student, FUNCTION, case)
    student.changed = []  # That is one of the rules of `fit`, which are judged apart.
    return result


def _gain_past_single_points(offered: Sequence[splits.Split]) -> Array:
    """The split that gain prefers must beat those that `separable` adds, or both measures may take those."""
    gains = splits.gain(offered)
    return np.asarray(np.maximum(gains, gains[[a + b == 1 for a, b, _, _ in offered]].max()))


def judge_nodes(student: Student, place: tuple[int, int]) -> Iterator[Fault]:
    """Many measures agree with gain on nearly all random data, so this builds a node where they do not."""
    depth, side = place
    pair = contrast(student, _gain_past_single_points) or contrast(student, splits.gain)
    if not pair:
        yield Fault("Its scores change from one call to the next.", call=ANY_CALL, code="changing-scores")
        return
    planted = separable(splits.offering(*(pair[::-1] if side else pair)))
    case = buried(planted, depth, side)
    result = own_tree(student, case)
    reach = result.tree.reach(case.X)[:, : len(planted.y)]
    # A tree that stops at the planted node, or above it, has not shown what it would choose there.
    unsplit = [{"node": leaf.column} for leaf in result.tree.leaves if reach[leaf.index].all()]
    for fault in own_faults(student, case, result):
        if fault.rule == "nodes" or (fault.code == "must-split" and fault.params in unsplit):
            yield replace(fault, rule="nodes")
