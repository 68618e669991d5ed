"""Misconceptions in `forest`, read from forests on data where each row has a label of its own."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ....engine.checks import Wrong
from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.bagging import MANY_ROWS, bags_of, is_halved, misfits, stray_leaves
from ....trees.depth_limits import FIRST_DEPTH, fair_depth
from ....trees.generate import line
from ....trees.tree import Tree
from ..hypotheses import filled_in
from .cases import ForestCase, alternating, call_forest, own_labels, separable, train

TREES = 24  # Fair draws miss a given row in all of them less than once in 10^10.
TINY_TREES = 500  # On three rows, the rules' limits are then five standard deviations from fair.
PROBE = own_labels(MANY_ROWS, TREES)
TOO_SMALL = "tree-too-shallow", "separable-points-missed"  # The faults that a limit on depth explains.


class ForestEvidence:
    def __init__(self, student: Student, case: ForestCase | None, fault: Fault) -> None:
        """Some checks have no case."""
        self.student, self.case, self.fault = student, case, fault
        self.trees = train(student, PROBE)
        self.bags = bags_of(self.trees)
        self.sizes, self.seen = set(map(len, self.bags)), frozenset().union(*self.bags)
        self.are_halved = all(map(is_halved, self.trees))
        strays = stray_leaves(self.trees, PROBE.X, PROBE.y)
        self.has_strays = any(stray.figures for stray in strays)  # Wrong parent entries have no figure.
        self.shows_bags = len(self.seen) > 1 and not self.has_strays

        # What the failing case tests, so that a mistake is not named for a failure that it cannot cause.
        self.tests_features = self.tests_repeats = self.tests_draws = False
        if self.shows_bags and case and not case.is_cut_down:
            self.tests_features = case.X.shape[1] > 1
            if not self.tests_features and len(set(case.y.tolist())) == len(case.y):
                self.tests_repeats = fault.rule == "repeats" and len(self.sizes) > 1
                self.tests_draws = not self.tests_repeats
        self.tests_draws |= self.shows_bags and fault.code == "no-bagging"

    @cached_property
    def depth_limits(self) -> tuple[int, set[int]]:
        """Where trees stop short with nt = 1, and with nt = 2. The set is empty if they do not."""
        case = alternating(FIRST_DEPTH, 1)
        trees = train(self.student, case)
        if self.fault.code == "tree-too-shallow" and not any(misfits(trees, case.X, case.y)):
            case = alternating(fair_depth(trees[0]), 1)
            trees = train(self.student, case)
        others = train(self.student, replace(case, nt=2)) if any(misfits(trees, case.X, case.y)) else []
        return _height(trees[0]), set(map(_height, others))

    @property
    def are_full(self) -> bool:
        """If not, a tree's leaves may show only part of its sample."""
        return max(self.sizes) > 1 and self.depth_cap > 4

    @property
    def depth_cap(self) -> int:
        return self.depth_limits[0]

    @property
    def missing_end(self) -> str | None:
        """Which end of the data holds the only row that no sample has."""
        missing = set(PROBE.y.tolist()) - self.seen
        return "first" if missing == {1} else "last" if missing == {MANY_ROWS} else None

    @cached_property
    def tiny_bags(self) -> list[frozenset[float]]:
        return bags_of(train(self.student, own_labels(3, TINY_TREES)))

    @cached_property
    def shares(self) -> list[float]:
        """For each of three rows, the share of the samples that hold it."""
        return [sum(label in bag for bag in self.tiny_bags) / TINY_TREES for label in (1, 2, 3)]

    @property
    def excess_rows(self) -> float:
        """How many more of those rows a sample has than is fair. It is 0 if one end is favoured."""
        first, _, last = self.shares
        return 0 if abs(first - last) > 0.2 else sum(self.shares) - 3 * (1 - (2 / 3) ** 3)


SHAPE_RULES: DiagnosisRules[list[Any]] = DiagnosisRules()  # The evidence is the results for nt = 3 and 5.
RULES: DiagnosisRules[ForestEvidence] = DiagnosisRules()  # Mistakes that spoil every kind of case come first.
rule = RULES.add


def explain(student: Student, case: ForestCase | None, fault: Fault) -> Fault:
    if fault.diagnosis or fault.place:
        return fault
    try:
        e = ForestEvidence(student, case, fault)
        return filled_in(RULES.explain(e, fault, fault.figures), e)
    except Wrong:
        values = [call_forest(student, own_labels(4, nt)) for nt in (3, 5)]
        return SHAPE_RULES.explain(values, fault, fault.figures)


@SHAPE_RULES.add("returns-argument", "It returns X as it came. A list of trees is due.")
def returns_argument(values: list[Any]) -> bool:
    return (
        isinstance(values[0], np.ndarray)
        and values[0].dtype.kind in "iuf"
        and np.array_equal(values[0], line(4))
    )


@SHAPE_RULES.add("nt-ignored", "The number of trees is the same whatever nt is.")
def nt_ignored(values: list[Any]) -> bool:
    return all(isinstance(value, list | tuple) for value in values) and len(set(map(len, values))) == 1


@rule("constant-result", "The trees predict the same whatever the labels are.")
def constant_result(e: ForestEvidence) -> bool:
    return len(e.seen) == 1 and bags_of(train(e.student, replace(PROBE, y=PROBE.y + MANY_ROWS))) == e.bags


@rule("labels-out-of-step", "Rows have other rows' labels. X and y need the same draws.")
def labels_out_of_step(e: ForestEvidence) -> bool:
    return len(e.seen) > 1 and e.has_strays and e.seen <= set(PROBE.y.tolist())


@rule("nt-as-sample-size", "Each tree sees nt rows. nt counts trees; a sample has n draws.")
def nt_as_sample_size(e: ForestEvidence) -> bool:
    """Trees that are cut down have few leaves too, but have them whatever nt is."""
    return (
        e.shows_bags
        and min(e.sizes) > 3
        and all(
            len(bag) <= nt for nt in (1, 2, 3) for bag in bags_of(train(e.student, replace(PROBE, nt=nt)))
        )
    )


@rule("samples-the-sample", "Each tree has only rows of the one before. Does the loop overwrite X and y?")
def samples_the_sample(e: ForestEvidence) -> bool:
    return (
        e.shows_bags
        and all(later <= earlier for earlier, later in pairwise(e.bags))
        and e.bags[-1] < e.bags[0]
    )


@rule("nt-as-depth", "The trees stop at depth nt. What is id3tree's third argument?")
def nt_as_depth(e: ForestEvidence) -> bool:
    is_small = e.shows_bags and e.fault.code in TOO_SMALL
    return is_small and e.depth_limits in ((1, {2}), (0, {1}))  # In MATLAB, maxdepth counts levels.


@rule("depth-capped", "Every tree stops at depth {depth_cap}. A forest's trees have no limit.")
def depth_capped(e: ForestEvidence) -> bool:
    could_explain = e.fault.code in TOO_SMALL
    return e.shows_bags and could_explain and e.depth_cap > 0 and e.depth_limits[1] == {e.depth_cap}


@rule("trees-pruned", "Leaves that fit the sample were taken away. A forest's trees are not pruned.")
def trees_pruned(e: ForestEvidence) -> bool:
    return e.fault.code == "outliers-lack-leaves"


@rule(
    "features-subsampled", "Only some trees find the best feature. Here rows are drawn, but features are not."
)
def features_subsampled(e: ForestEvidence) -> bool:
    return (
        e.tests_features
        and len({tree.root.feature == 2 for tree in train(e.student, separable(4, 2, TREES))}) == 2
    )


@rule("repeats-dropped", "Repeated draws are merged. Keep them, or pass their counts as weights.")
def repeats_dropped(e: ForestEvidence) -> bool:
    return e.tests_repeats and e.are_halved


@rule("undrawn-rows-kept", "The trees vary, but each has every row. Leave out rows not drawn.")
def undrawn_rows_kept(e: ForestEvidence) -> bool:
    vary = len({tree.write().tobytes() for tree in e.trees}) > 1
    return e.tests_draws and e.sizes == {MANY_ROWS} and vary and not e.are_halved


@rule("samples-within-labels", "No label is ever missed. Draw from all the rows at once.")
def samples_within_labels(e: ForestEvidence) -> bool:
    twice = ForestCase(line(MANY_ROWS), 1 + np.arange(MANY_ROWS) % (MANY_ROWS // 2), 3)
    has_all_labels = e.tests_draws and e.sizes == {MANY_ROWS}
    return has_all_labels and len({tree.predict(twice.X).tobytes() for tree in train(e.student, twice)}) > 1


@rule("one-sample-for-all", "All trees have the same rows. Is the draw before the loop, or a seed inside it?")
def one_sample_for_all(e: ForestEvidence) -> bool:
    return e.tests_draws and len(set(e.bags)) == 1 and e.sizes != {MANY_ROWS}


@rule(
    "draws-without-replacement",
    "Every tree has equally many different rows. Draws with replacement repeat some and miss others.",
)
def draws_without_replacement(e: ForestEvidence) -> bool:
    return e.tests_draws and len(e.sizes) == 1 and e.are_halved and e.are_full


@rule("draws-balanced", "A lone tree gets every row. Draw for each tree afresh, whatever the others drew.")
def draws_balanced(e: ForestEvidence) -> bool:
    is_lone = e.tests_draws and e.case is not None and e.case.nt == 1 and max(e.sizes) < MANY_ROWS
    return is_lone and len(train(e.student, replace(PROBE, nt=1))[0].leaves) == MANY_ROWS


@rule("row-never-drawn", "The {missing_end} row is never drawn. Check the bounds of your draw.")
def row_never_drawn(e: ForestEvidence) -> bool:
    return e.tests_draws and len(e.sizes) > 1 and e.missing_end is not None


@rule("uneven-draws", "The first and last row are drawn less often. Does it round a number?")
def uneven_draws(e: ForestEvidence) -> bool:
    return e.tests_draws and e.shares[1] - (e.shares[0] + e.shares[2]) / 2 > 0.15


@rule("too-many-draws", "The samples miss too few rows. Each takes exactly n draws.")
def too_many_draws(e: ForestEvidence) -> bool:
    return e.tests_draws and e.excess_rows >= 0.14


@rule("too-few-draws", "The samples miss too many rows. Each takes exactly n draws.")
def too_few_draws(e: ForestEvidence) -> bool:
    """Two draws cannot give all three rows."""
    return e.tests_draws and e.excess_rows <= -0.14 and max(map(len, e.tiny_bags)) < 3 and e.are_full


def _height(tree: Tree) -> int:
    return tree.nodes[-1].depth
