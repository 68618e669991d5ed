"""Why a fitted tree is wrong. Each rule looks at the faulty node, and some probe with another call."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from ....engine.checks import Wrong
from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.growth import Growth
from ....trees.tree import TRIMMED, Node
from ....trees.values import Array, as_numbers, is_close
from .. import mends
from ..repairs import IN_LOOP, via
from . import splits
from .cases import CHAIN, PICTURED
from .examples import Examples
from .result import FUNCTION, Fitted, fitted
from .rivals import GINI_CLOSE_CALLS, UNWEIGHTED_CLOSE_CALLS, Choice, close_calls

LOG_OF_ZERO = (
    "log-of-zero",
    "It takes the logarithm of 0 where all labels are equal. In NumPy, 0 * log2(0) is NaN, and math.log2(0) "
    "raises. Count that term as 0.",
)


class FitEvidence:
    """The failed call. `X` and `y` are those of the points at the faulty node."""

    def __init__(self, student: Student, function: str, case: Examples, fault: Fault) -> None:
        self.student, self.function, self.case, self.fault = student, function, case, fault
        self.result = self.run(case)
        self.node: Node | None = None
        self.rule, self.X, self.y = None, case.X, case.y
        if self.result:
            self.growth = Growth(self.result.tree, case, None)
            for node, each in self.result.findings(self.growth):
                if each.code == fault.code and each.params.get("node") == fault.params.get("node"):
                    self.node, self.rule = node, each.rule
        if self.node:
            self.X, self.y = self.points(self.node)
        self.options = splits.options(self.X, self.y)

    def run(self, case: Examples) -> Fitted | None:
        with suppress(Wrong):
            return fitted(self.student, self.function, case)
        return None

    def points(self, node: Node) -> tuple[Array, Array]:
        here = self.growth.reach[node.index]
        return self.case.X[here], self.case.y[here]

    def would_split(self, X: Array, y: Array) -> bool:
        result = self.run(Examples(X, y))
        return bool(result and result.tree.inner)

    def stops_anywhere(self) -> bool:
        """Whether it stops at the faulty node's points, even when they are the root's."""
        return self.rule == "growth" and not self.would_split(self.X, self.y)

    def labels_by(self, label: Callable[[Array, Array], float], is_inner: bool = False) -> bool:
        """Whether this gives each prediction of such nodes, from their labels and their parents'."""
        if self.rule != "predictions" or self.node is None or bool(self.node.children) != is_inner:
            return False
        rng = np.random.default_rng(0)
        for case in (self.case, PICTURED, Examples(rng.integers(2, size=(99, 3)), rng.integers(2, size=99))):
            if not (result := self.result if case is self.case else self.run(case)):
                return False
            tree, reach = result.tree, result.tree.reach(case.X)
            parents = {child: node for node in tree.inner for child in node.children}
            for node in tree.inner if is_inner else tree.leaves:
                own, above = (case.y[reach[each.index]] for each in (node, parents.get(node, node)))
                if own.size and abs(node.prediction - label(own, above)) > 0.5:
                    return False
        return True

    def decides(self, calls: Sequence[Choice]) -> bool:
        """Whether the fault is in a split, and it makes these close calls as their measure does."""
        if self.fault.code != "not-best-split":
            return False
        for number, (worse, better) in enumerate(calls):
            feature = number % 2  # Lest always taking the last feature pass for it.
            result = self.run(splits.offering(worse, better) if feature else splits.offering(better, worse))
            if not (result and result.tree.inner and result.tree.root.feature == feature):
                return False
        return True

    def takes_first(self) -> bool:
        """Whether every split is on the first feature that varies, here and in a larger tree."""
        for case in (self.case, PICTURED):
            if not (result := self.run(case)):
                return False
            reach = result.tree.reach(case.X)
            for node in result.tree.inner:
                if node.feature != min(
                    splits.options(*(a[reach[node.index]] for a in (case.X, case.y))), default=-1
                ):
                    return False
        return True

    def reports(self, slip: Callable[[float, int], float]) -> bool:
        """Whether `slip` of the training error and of m gives its result, here and on other data."""
        if self.rule != "error":
            return False
        probe = Examples([[0]] * 5 + [[1]] * 2, [0, 0, 0, 1, 1, 1, 1])
        return all(
            result and is_close(result.error, slip(result.training_error(case.X, case.y), len(case.y)))
            for case, result in ((self.case, self.result), (probe, self.run(probe)))
        )


RULES = DiagnosisRules[FitEvidence]()
rule = RULES.add


def explain_fit(student: Student, case: Examples | None, fault: Fault, function: str = FUNCTION) -> Fault:
    if case is None:
        return fault
    evidence = FitEvidence(student, function, case, fault)
    result = evidence.result
    figures = result.figures(case, "The tree that it returned", evidence.node) if result else ()
    return RULES.explain(evidence, fault, figures)


@rule(*LOG_OF_ZERO)
def log_of_zero(e: FitEvidence) -> bool:
    if e.result and e.rule not in ("growth", "splits"):
        return False
    with suppress(Wrong):
        value = e.student.call(e.function, e.case.X, e.case.y, via=via(mends.finite_logs, TRIMMED))
        tree = Fitted.read(value, e.case.X.shape[1]).tree
        again = e.run(e.case)  # With the same random numbers, so that only the logarithms differ.
        is_changed = not again or not np.array_equal(again.tree.write(), tree.write())
        return is_changed and all(
            each.rule not in ("growth", "splits") for each in Growth(tree, e.case, None).faults()
        )
    return False


@rule("returns-inside-loop", f"It grows only one side of a split, {IN_LOOP}")
def one_side_grown(e: FitEvidence) -> bool:
    if e.fault.code != "one-child":
        return False
    T, _ = e.student.call(e.function, np.array([[0], [1]]), np.arange(2), via=TRIMMED)
    return getattr(as_numbers(T), "shape", None) == (6, 2)


@rule("equal-rows", "Equal rows with different labels cannot be parted. Make a leaf of their majority.")
def equal_rows(e: FitEvidence) -> bool:
    is_stuck = e.result is None or e.rule == "leaves"
    return (
        is_stuck and not e.options and np.ptp(e.y) > 0 and e.would_split(np.array([[0], [1]]), np.arange(2))
    )


@rule("splits-pure-nodes", "Once a node's labels are all equal, there is nothing left to learn. Stop.")
def splits_pure_nodes(e: FitEvidence) -> bool:
    return e.rule == "leaves" and not np.ptp(e.y)


@rule("constant-feature", "That feature has one value here. Choose among those that vary at the node.")
def constant_feature(e: FitEvidence) -> bool:
    return e.rule == "splits" and e.node is not None and e.node.feature not in e.options


@rule("depth-limit", "The same points are split when they are at the root. Set no limit on depth.")
def depth_limit(e: FitEvidence) -> bool:
    if e.rule != "growth" or e.node is None or not e.would_split(e.X, e.y):
        return False
    chains = (e.run(Examples(X, CHAIN.y)) for X in (CHAIN.X, 1 - CHAIN.X))
    return all(each and each.tree.nodes[-1].depth == e.node.depth for each in chains)


@rule("size-limit", "With more copies of these points it goes on. Small nodes must be split too.")
def size_limit(e: FitEvidence) -> bool:
    return e.stops_anywhere() and e.would_split(np.repeat(e.X, 20, 0), np.repeat(e.y, 20))


@rule("stops-at-zero-gain", "No split gains anything here, but the next one can, as in XOR. Split anyway.")
def stops_at_zero_gain(e: FitEvidence) -> bool:
    is_gainless = e.stops_anywhere() and splits.gain([*e.options.values()]).max() < 1e-9
    return is_gainless and e.would_split(np.array([[0], [1]]), np.arange(2))


@rule("stops-when-nearly-pure", "Nearly all is not all. Go on until every label of the node is the same.")
def stops_when_nearly_pure(e: FitEvidence) -> bool:
    return e.stops_anywhere() and abs(e.y.mean() - 0.5) >= 0.25 and e.would_split(np.eye(2), np.arange(2))


@rule("largest-label", "That is the largest label, not the most common one. Count the labels.")
def largest_label(e: FitEvidence) -> bool:
    return e.labels_by(lambda own, above: own.max())


@rule("parents-majority", "That is its parent's majority. A node predicts from its own points.")
def parents_majority(e: FitEvidence) -> bool:
    return e.labels_by(lambda own, above: above.mean())


@rule("inner-predictions", "Inner nodes need a prediction too: the most common label of their points.")
def inner_predictions(e: FitEvidence) -> bool:
    if e.node is None or np.isnan(blank := e.node.prediction):
        return e.rule == "predictions" and e.node is not None and bool(e.node.children)
    return e.labels_by(lambda own, above: blank, is_inner=True)


@rule(
    "first-feature",
    "It always takes the first feature that varies. Compare them all, and `return` after the loop.",
)
def first_feature(e: FitEvidence) -> bool:
    return e.rule == "splits" and e.takes_first()


@rule("lowest-gain", "It takes the worst split. Gain should be high; it is entropy that should be low.")
def lowest_gain(e: FitEvidence) -> bool:
    return e.decides(close_calls(lambda offered: -splits.gain(offered)))


@rule("unweighted-sides", "Both sides count alike. Weigh each side's entropy by its share of the points.")
def unweighted_sides(e: FitEvidence) -> bool:
    return e.decides(UNWEIGHTED_CLOSE_CALLS)


@rule("other-measure", "These splits follow Gini impurity or gain ratio. Here, use information gain.")
def other_measure(e: FitEvidence) -> bool:
    return e.decides(GINI_CLOSE_CALLS) or e.decides(close_calls(splits.gain_ratio))


@rule("accuracy", "That is the share that is right. Return the share that is wrong.")
def accuracy(e: FitEvidence) -> bool:
    return e.reports(lambda error, m: 1 - error)


@rule("error-count", "That is the number of mistakes. Divide it by the number of points.")
def error_count(e: FitEvidence) -> bool:
    return e.reports(lambda error, m: error * m)


@rule("assumes-no-error", "A full tree still errs where equal rows have different labels. Count.")
def assumes_no_error(e: FitEvidence) -> bool:
    return e.reports(lambda error, m: 0)
